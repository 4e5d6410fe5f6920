"""What decoding from grid maps found."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis.inference.verdicts import ByImage, Test
from analysis.methods.compare.wording import agreement_in_words, on_images
from analysis.pipeline.tested import Tested


@dataclass(frozen=True, kw_only=True, eq=False)
class ImageGrid(Test):
    """Grids are (rows, columns) from the top-left. `marked` is not 0 in cells that survive correction."""

    stimulus: str
    accuracy: float | None
    ci: tuple[float, float] | None
    means: StoredArray  # (the term's cells, rows, columns) means over participants, per trial
    difference: StoredArray  # the term's effect
    marked: StoredArray


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GridResult(Tested[Any], ByImage[ImageGrid]):
    """What `grid_maps` returns. It has all that a `Result` has, and `result["name"]` gives one image.

    Attributes
    ----------
    headline
        The test over all images.
    stimuli
        For each image, its test, its `accuracy`, the levels' `means`, their `difference`, and the cells that are
        `marked` as differing.
    unit
        "ms", or "fixations" in a study without durations.

    Examples
    --------
    >>> grid_maps(study, comparison, side_cells=5)["street"].difference.shape
    (5, 5)
    """

    side_cells: int
    unit: str  # "ms" or, in a study without durations, "fixations"
    stimuli: tuple[ImageGrid, ...]
    pooled: Test

    @property
    def ranked(self) -> list[ImageGrid]:
        return sorted(self.by_p, key=lambda each: -(each.accuracy or 0))

    @property
    def subject(self) -> str:
        return (
            f"the {self.side_cells}×{self.side_cells} grid of "
            f"{'dwell times' if self.unit == 'ms' else 'fixation counts'}"
        )

    @property
    def leads(self) -> list[str]:
        return self.found_on(self.headline)

    @property
    def particulars(self) -> str:
        return on_images(self.leads, len(self.stimuli))

    @property
    def names_images(self) -> bool:
        return bool(self.particulars)

    @property
    def deciding(self) -> list[Test]:
        return [self.headline, *self.few_images]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each tested image."""
        return pd.DataFrame(
            {"stimulus": each.stimulus, "accuracy": each.accuracy}
            | dict(zip(("ci_low", "ci_high"), each.ci or (None, None), strict=True))
            | {"chance": None if each.accuracy is None else 1 / len(self.term.levels)}
            | each.row
            | {"marked_cells": np.count_nonzero(each.marked)}
            for each in self.stimuli
        )

    @property
    def description(self) -> str:
        lines = [f"Following Lee et al. (2019), we formed {self.subject} for each image."]
        if self.stimuli[0].accuracy is not None:
            lines.append(
                "A linear support vector machine decoded the level from it, with one participant left out at a time."
            )
        lines.append(
            f"The test rested on {agreement_in_words(self, 'grids')}, and single cells were corrected by "
            "the maximum statistic."
        )
        return " ".join(lines)

    def numbers(self) -> dict[str, Any]:
        stimuli = [
            {name: getattr(image, name) for name in ("stimulus", "accuracy", "ci")}
            | image.row
            | {"difference_ms": None, "marked": image.marked.tolist(), "means": image.means.tolist()}
            | {f"difference_{self.unit}": image.difference.tolist() if self.term.is_signed else None}
            for image in self.stimuli
        ]
        return {"stimuli": stimuli, "pooled": {"p": self.pooled.p, "p_population": self.pooled.p_population}}
