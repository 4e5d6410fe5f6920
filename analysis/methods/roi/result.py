"""What an ROI sweep found. Arrays end in an axis with a value for each margin."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, StoredArray, for_json
from analysis.inference.anova import AnovaRow
from analysis.inference.verdicts import ByImage, Test
from analysis.methods.measures.definitions import Measure
from analysis.methods.roi import wording
from analysis.methods.roi.settings import MEASURES
from analysis.methods.roi.table import Anova
from analysis.pipeline.finding import Finding
from analysis.pipeline.tested import Tested

if TYPE_CHECKING:
    from analysis.methods.roi.sweep import RoiRequest  # noqa: F401

_ANOVA_NUMBERS = ("F", "p", "p_valid", "p_greenhouse_geisser", "epsilon", "partial_eta_squared")


@dataclass(frozen=True, kw_only=True, eq=False)
class ImageRoi(Test):
    """One image's own test, on its ROI as drawn."""

    stimulus: str
    means: tuple[float | None, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class AreaSweep(Test):
    """The sweep of one ROI, or of their union. Its p allows for all margins, and its adjusted p for all ROIs too."""

    name: str
    participants: tuple[str, ...]
    by_person: StoredArray  # (participants, cells, margins) each one's mean over their images, or NaN
    anova_means: StoredArray  # (cells, margins) plain means over people, of pooled shares as in the paper
    reached: StoredArray  # (cells, margins) the share of trials with a fixation inside
    findings: tuple[Finding, ...]  # at each margin, corrected over all margins and names
    main: AnovaRow  # the term's own row of an ANOVA, which the curve shows
    anova: Anova
    stimuli: tuple[ImageRoi, ...]
    cells: dict[str, list[Any]]  # what the ANOVA takes at a margin of 0
    depths_px: dict[str, float]  # by picture: eroding by this much leaves nothing
    limit: float | None  # of a wait

    @property
    def means(self) -> Floats:
        """(cells, margins) the mean of each level at each margin."""
        return np.array([each.means for each in self.findings], float).T

    def eroded_away(self, margin_px: float) -> list[str]:
        """Pictures whose region has nothing left at this margin, and so holds no fixation."""
        return [name for name, depth_px in self.depths_px.items() if -margin_px >= depth_px]

    def flips_px(self, margins_px: tuple[float, ...]) -> list[float]:
        """Midway between neighbouring margins at which the ANOVA's verdicts differ."""
        rising = np.sort(margins_px)
        return ((rising[1:] + rising[:-1]) / 2)[
            np.diff(self.main.is_significant[np.argsort(margins_px)])
        ].tolist()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RoiSweep(Tested["RoiRequest"], ByImage[ImageRoi]):
    """What `roi_sweep` returns. It has all that a `Result` has, and its `table` has a row for each margin.

    Attributes
    ----------
    headline
        One test that covers all the margins and names.
    margins_px
        The margins that were tested.
    areas
        One for each ROI, which `area(name)` finds. Its `findings` have the `means`, `difference` and `ci` at each
        margin.

    Examples
    --------
    >>> result = roi_sweep(study, comparison, names=["target"], margins_px=[-10, 0, 10])
    >>> [round(finding.difference, 2) for finding in result.area("target").findings]
    [0.41, 0.45, 0.46]
    """

    margins_px: tuple[float, ...]
    areas: tuple[AreaSweep, ...]
    meeting: tuple[str, str, float] | None  # the first two names to meet when dilated, and at what margin

    @property
    def measure(self) -> Measure:
        return MEASURES[self.request.measure]

    def area(self, name: str | None = None) -> AreaSweep:
        """The sweep of the ROI with this name, or else of the one with the strongest evidence."""
        return min(self.areas, key=lambda each: (each.name != name, not each.passes, each.rank))

    @property
    def stimuli(self) -> tuple[ImageRoi, ...]:  # type: ignore[override]
        return self.area().stimuli

    @property
    def drawn_index(self) -> int:
        """The index of the margin nearest 0, where the ROI is as it was drawn."""
        return int(np.abs(self.margins_px).argmin())

    @property
    def subject(self) -> str:
        return wording.subject(self)

    @property
    def claims(self) -> Mapping[str, AreaSweep]:
        return {wording.name_of(self, each): each for each in self.areas}

    @property
    def lead_claim(self) -> str | None:
        return self.subject if self.headline.passes or len(self.areas) == 1 else None

    def size_of(self, claim: str) -> float | None:
        return area.findings[self.drawn_index].difference if (area := self.claims.get(claim)) else None

    @property
    def reach(self) -> str:
        return self.area().findings[wording.telling_index(self, self.area())].reach

    @property
    def particulars(self) -> str:
        return wording.particulars(self)

    @property
    def leads(self) -> list[str]:
        return wording.leads(self)

    @property
    def particulars_in_full(self) -> list[str]:
        return wording.details(self)

    @property
    def account(self) -> list[str]:
        return [*wording.method_notes(self), *super().account]

    @property
    def description(self) -> str:
        return wording.method_text(self)

    def results(self) -> str:
        return wording.results_text(self)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each name and margin."""
        return pd.concat(map(self._rows, self.areas), ignore_index=True)

    def _rows(self, area: AreaSweep) -> pd.DataFrame:
        columns: dict[str, Any] = {"margin_px": self.margins_px}
        if self.study.px_per_degree:
            columns["margin_deg"] = np.array(self.margins_px) / self.study.px_per_degree
        names = ["mean_a", "mean_b"] if len(area.means) == 2 else [f"mean {cell}" for cell in self.term.cells]
        columns |= dict(zip(names, area.means, strict=True))
        sizes = pd.DataFrame(each.size_row for each in area.findings)
        if self.term.is_signed:
            columns["effect"] = sizes["slope" if self.term.is_slope else "difference"]
            columns |= {
                name: sizes[name] for name in ("ci_low", "ci_high", "adjusted_ci_low", "adjusted_ci_high")
            }
        columns |= dict(zip([f"anova_{name}" for name in names], area.anova_means, strict=True))
        columns |= {"F": area.main.F, "p": area.main.p, "p_valid": area.main.p_valid}
        columns |= {f"sweep_{name}": sizes[name] for name in ("p_adjusted", "p_population", "p_pictures")}
        return pd.DataFrame(columns | {"roi": area.name})

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        effects = [
            {"roi": area.name, "margin_px": margin_px} | _effect_json(area, effect, index)
            for area in self.areas
            for index, margin_px in enumerate(self.margins_px)
            for effect in area.anova.effects
        ]
        cells = pd.concat(
            (pd.DataFrame(area.cells).assign(roi=area.name) for area in self.areas), ignore_index=True
        )
        cells["cell"] = np.array(self.term.cells)[cells["cell"].astype(int)]
        return {
            "ROIs": pd.DataFrame({"roi": each.name} | each.adjusted_row for each in self.areas),
            "means": pd.DataFrame(
                {"roi": area.name, "margin_px": self.margins_px[index]} | row | {"share reaching": reached}
                for area in self.areas
                for index in [wording.telling_index(self, area)]
                for row, reached in zip(area.findings[index].mean_rows, area.reached[:, index], strict=True)
            ),
            "sizes": pd.DataFrame(
                {"roi": area.name, "margin_px": self.margins_px[index], "limit": area.limit}
                | area.findings[index].size_row
                for area in self.areas
                for index in [wording.telling_index(self, area)]
            ),
            **super().more_tables,
            "images": pd.DataFrame(
                {"roi": area.name, "stimulus": each.stimulus} | each.adjusted_row
                for area in self.areas
                for each in area.stimuli
            ),
            "anova": pd.DataFrame(effects),
            "cells": cells.rename(
                columns={"cell": "level", "image": "stimulus", "value": self.request.measure}
            ),
        }

    def numbers(self) -> dict[str, Any]:
        """The keys at the top are those of the name with the strongest evidence."""
        lead = self._area_json(self.area())
        sweep = {"p": self.p, "p_population": self.p_population, "p_pictures": self.headline.p_pictures}
        sweep["flips_px"] = lead["sweep"]["flips_px"]
        meeting = self.meeting and {"rois": self.meeting[:2], "margin_px": self.meeting[2]}
        return lead | {
            "measure": self.request.measure,
            "sweep": sweep,
            "meeting": meeting,
            "rois": list(map(self._area_json, self.areas)),
        }

    def _area_json(self, area: AreaSweep) -> dict[str, Any]:
        px_per_degree, means = self.study.px_per_degree, area.means
        margins = [
            {
                "margin_px": int(margin_px) if margin_px.is_integer() else margin_px,
                "margin_deg": margin_px / px_per_degree if px_per_degree else None,
                "means": for_json(means[:, index]),
                "trials_reaching": for_json(area.reached[:, index]),
                **{
                    name: getattr(area.findings[index], name)
                    for name in ("difference", "ci", "ci_adjusted", "p_population", "p_pictures")
                },
                "anova": [_effect_json(area, effect, index) for effect in area.anova.effects],
                "anova_means": for_json(area.anova_means[:, index]),
                "eroded_away": area.eroded_away(margin_px),
            }
            for index, margin_px in enumerate(self.margins_px)
        ]
        return {
            "roi": area.name,
            "limit_ms": area.limit if self.request.measure == "first" else None,
            "test": area.anova.description,
            "incomplete_participants": area.anova.incomplete,
            "margins": margins,
            "sweep": area.row | {"flips_px": area.flips_px(self.margins_px)},
            "stimuli": [{"stimulus": each.stimulus, "means": each.means} | each.row for each in area.stimuli],
        }


def _effect_json(area: AreaSweep, effect: AnovaRow, index: int) -> dict[str, Any]:
    arrays = {name: getattr(effect, name) for name in _ANOVA_NUMBERS}
    numbers = {name: None if values is None else for_json(values[index]) for name, values in arrays.items()}
    return {
        "effect": area.anova.name_of(effect),
        "df1": effect.df1,
        "df2": wording.df2_at(effect, index),
        **numbers,
    }
