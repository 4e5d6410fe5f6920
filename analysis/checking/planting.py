"""New studies drawn from a real one's trials, with a known effect planted in them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, share, stretches
from analysis._base.errors import require_range
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.images import ImageData, image_named
from analysis.question.selection import select
from analysis.study.columns import typed_table
from analysis.study.model import Stimulus, Study

# Keeps a trial that is drawn twice from matching itself exactly.
_JITTER_DEG = 0.4
# Redrawing from fewer trials than this would understate how much a person's trials vary.
_FEWEST_OWN_TRIALS = 6


@dataclass(frozen=True)
class PlantedEffect:
    """An effect for `power` to plant: in the first level, some fixations on one image move to one place.

    Parameters
    ----------
    stimulus
        The image's name.
    x_px, y_px
        The place, in the image's pixels.
    size
        The mean chance that a fixation moves.
    spread_deg
        The standard deviation of where it lands, in degrees.
    variation
        How much people differ. Their own chances range evenly over size × (1 ± variation), as far as that stays
        within 0 to 1.

    Examples
    --------
    >>> PlantedEffect("street", x_px=100, y_px=250).size
    0.15
    """

    stimulus: str
    x_px: float
    y_px: float
    size: float = 0.15
    spread_deg: float = 1.0
    variation: float = 1.0

    def __post_init__(self) -> None:
        require_range("The effect's size, a share of fixations,", self.size, 0, 1)
        require_range("The effect's spread in degrees", self.spread_deg, 0.1, 30)
        require_range("The effect's variation between people", self.variation, 0, 1)
        for name in ("x_px", "y_px", "size", "spread_deg", "variation"):
            object.__setattr__(self, name, float(getattr(self, name)))

    @property
    def reach(self) -> float:
        """How far a person's own chance of moving a fixation can lie from `size`."""
        return self.variation * min(self.size, 1 - self.size)

    def check_on(self, stimulus: Stimulus) -> None:
        require_range("The effect's x in pixels", self.x_px, 0, stimulus.width_px)
        require_range("The effect's y in pixels", self.y_px, 0, stimulus.height_px)

    def planted(
        self, position_px: Floats, dose: Floats, person: Ints, degree_px: float, rng: np.random.Generator
    ) -> Floats:
        """The fixations' positions, after some have moved to the effect's place.

        dose: (fixations,) the share of the effect that each gets, from 0 to 1.
        """
        own_size = rng.uniform(self.size - self.reach, self.size + self.reach, person.max() + 1)
        moves = rng.random(len(dose)) < own_size[person] * dose
        return np.where(
            moves[:, None],
            rng.normal((self.x_px, self.y_px), self.spread_deg * degree_px, position_px.shape),
            position_px,
        )


class Redrawn:
    """One image's design, with other numbers of people and repetitions.

    Each new participant has the levels of one real participant, and the trials of another.
    """

    def __init__(self, design: Design, image: ImageData, participants: int, repetitions: int) -> None:
        self._real = image
        self.design = _resized(design, image, participants, repetitions)
        self._new = image_named(self.design, image.stimulus.name)
        # How much of the effect each trial gets: all in the first cell or, for a slope, in proportion.
        cell = self._new.cell
        self._dose = np.where(cell == 0, 1.0, 0.0)
        if design.term.is_slope:
            values = self.design.trials["value"].loc[self._new.trial_id].to_numpy()
            self._dose = np.where(cell < 2, share(values - values.min(), np.ptp(values)), 0)

    def image(self, effect: PlantedEffect, rng: np.random.Generator) -> ImageData:
        real, new = self._real, self._new
        sizes = np.bincount(new.person)
        drawn = []
        sources = rng.permutation(np.resize(rng.permutation(len(real.participants)), len(sizes)))
        for person, size in zip(sources, sizes, strict=True):
            own = rng.permutation(np.flatnonzero(real.person == person))
            if len(own) < min(size, _FEWEST_OWN_TRIALS):
                own = np.r_[own, rng.permutation(np.flatnonzero(real.person != person))]
            drawn.append(rng.permutation(np.resize(own, size)))
        source = np.concatenate(drawn)
        starts = real.counts.cumsum() - real.counts
        rows, trial = stretches(starts[source], real.counts[source])
        position_px: Floats = rng.normal(real.position_px[rows], _JITTER_DEG * real.degree_px)
        position_px = effect.planted(position_px, self._dose[trial], new.person[trial], real.degree_px, rng)
        return replace(new, fixations=real.fixations.iloc[rows], trial=trial, position_px=position_px)


def _resized(design: Design, image: ImageData, participants: int, repetitions: int) -> Design:
    """The design of a study of this image alone, at the new size. Its trials have only a placeholder for their gaze."""
    term, stimulus = design.term, image.stimulus
    trials = design.trials.loc[image.trial_id].assign(person=image.person)
    label = ["cell", "value"] if term.is_slope else ["cell"]
    kinds = trials.drop_duplicates(["person", *label])
    in_order = kinds.sort_values(label)["person"].unique()
    models = in_order[((np.arange(participants) + 0.5) * len(in_order) / participants).astype(int)]
    new = pd.concat(
        kinds[kinds["person"] == model].assign(person=person) for person, model in enumerate(models)
    )
    new = new.iloc[np.repeat(np.arange(len(new)), repetitions)]
    other, level = np.divmod(new["cell"].to_numpy(), len(term.levels))
    table = pd.DataFrame(
        {
            "participant": new["person"].to_numpy(),
            "stimulus": stimulus.name,
            # In a random order, or else the levels would seem to come in blocks.
            "trial": np.random.default_rng(0).permutation(len(new)),
            "asked": new["value"].to_numpy() if term.is_slope else level,
            "other": other,
            "x": stimulus.width_px / 2,
            "y": stimulus.height_px / 2,
        }
    )
    study = Study(
        "Redrawn", typed_table(table), {stimulus.name: stimulus}, design.selection.study.px_per_degree
    )
    comparison = Comparison(slope="asked") if term.is_slope else Comparison("asked")
    return work_out_design(select(study, replace(comparison, interaction="other" if term.other else "")))
