"""Where each level looked, and the difference."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from annotated_types import Interval

from analysis._base.arrays import Floats, Ints, share
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis._base.words import image_called
from analysis.inference.contrast import Contrast
from analysis.inference.gaussians import Blobs
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of
from analysis.question.images import ImageData, picture_of
from analysis.question.selection import Selection, select
from analysis.question.term import Term
from analysis.study.model import Stimulus, Study

MapMeasure = Literal["count", "dwell"]
Weighting = Annotated[
    MapMeasure,
    Setting(
        "whether the map counts fixations, or dwell time",
        flag="--measure",
        key="heat",
        argument="measure",
        label="Of",
        choices={"count": "Fixations", "dwell": "Dwell time"},
    ),
]
SigmaDeg = Annotated[
    float,
    Interval(ge=0.1, le=30),
    Setting("the standard deviation of the smoothing, in degrees", key="sigma", label="Blur (°)"),
]
GRID_CELLS = 256
_FALLBACK_AREA_SIDE_PX = 100


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Heatmaps(Result["HeatmapsRequest"]):
    """What `heatmaps` returns. Each map is an array of rows by columns, which covers the picture from its top left.

    Attributes
    ----------
    maps
        One map for each level, or for each combination of levels.
    difference
        The map of the effect. It is None without a comparison, and where a level has no gaze.
    unit
        The unit of the maps' values.
    participants
        How many people each map rests on.

    Examples
    --------
    >>> result = heatmaps(study, comparison, "street")
    >>> result.difference.shape, result.participants
    ((192, 256), (10, 10))
    """

    stimulus: Stimulus
    measure: MapMeasure
    sigma_px: float
    unit: str
    term: Term
    maps: tuple[Floats, ...]  # one for each of the term's cells
    difference: Floats | None  # the term's effect; None without a term, or where a level has no gaze
    participants: tuple[int, ...]
    image: ImageData  # the fixations behind the maps

    @property
    def answer(self) -> str:
        whose = f"the gaze of {self.request.participant}" if self.request.participant else "gaze"
        by = " and ".join(filter(None, [self.term.column, self.term.other]))
        where = image_called(self.image.name) + (f", by {by}" if by else "")
        return f"Where {whose} fell on {where}."

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"level": self.term.cells, "participants": self.participants})

    def design(self) -> Design:
        return design_of(select(self.study, self.comparison), False)

    def results(self) -> str:
        return ""

    def methods(self) -> str:
        width = f"{self.request.sigma_deg:g}°" if self.study.px_per_degree else f"{self.sigma_px:.0f} px"
        who = (
            f"for {self.request.participant} alone"
            if self.request.participant
            else "with people weighted equally"
        )
        shown = f"Heatmaps show {self.unit}, smoothed by a Gaussian (σ = {width}), {who}."
        return " ".join([shown, *self.preparation])


def heatmaps(
    study: Study,
    comparison: Comparison,
    stimulus: str,
    *,
    measure: MapMeasure = "count",
    sigma_deg: float = 1.0,
    participant: str | None = None,
) -> Heatmaps:
    """Make a map of each level's gaze on one image, and of their difference. Nothing is tested.

    A map gives the share of gaze in each unit of area, and participants weigh equally in it.

    Parameters
    ----------
    {HeatmapsRequest}
    stimulus
        The image's name.

    Returns
    -------
    Heatmaps
        The maps, as arrays.

    Examples
    --------
    >>> result = heatmaps(study, comparison, "street", measure="dwell")
    >>> result.unit
    '% of dwell time per deg²'
    """
    request = HeatmapsRequest(
        comparison=comparison,
        stimulus=stimulus,
        weighting=measure,
        sigma_deg=sigma_deg,
        participant=participant,
    )
    return request.run(study)


@dataclass(frozen=True, kw_only=True, repr=False)
class HeatmapsRequest(Request[Heatmaps]):
    """The settings of one run of `heatmaps`.

    Parameters
    ----------
    {HeatmapsRequest}

    Examples
    --------
    >>> len(HeatmapsRequest(comparison=comparison, stimulus="street", end_ms=500).run(study).maps)
    2
    """

    stimulus: Annotated[str | None, Setting("the image (default: the first)", key="image")] = None
    weighting: Weighting = "count"
    sigma_deg: SigmaDeg = 1.0
    participant: Annotated[
        str | None, Setting("draw only this participant's gaze", key="who", label="Who", unset="Everyone")
    ] = None
    # A narrower window than the comparison's, for the picture alone.
    start_ms: Annotated[
        float | None,
        Setting(
            "draw gaze from this time", key="heat_from", argument=None, label="Draw from (ms)", unset="start"
        ),
    ] = None
    end_ms: Annotated[
        float | None,
        Setting("draw gaze up to this time", key="heat_to", argument=None, label="Draw to (ms)", unset="end"),
    ] = None

    name = "heatmaps"
    title = "Heatmaps"
    is_stored = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window_ms and not (
            math.isfinite(self.start_ms or 0) and self.window_ms[0] < self.window_ms[1]
        ):
            raise GazediffError("The time that is drawn must end after it starts, in finite milliseconds.")

    @property
    def window_ms(self) -> tuple[float, float] | None:
        if self.start_ms is None and self.end_ms is None:
            return None
        earliest_ms = -math.inf if self.comparison.time_from else 0.0
        return (
            earliest_ms if self.start_ms is None else self.start_ms,
            math.inf if self.end_ms is None else self.end_ms,
        )

    def suits(self, study: Study) -> bool:
        return not self.comparison.has_term  # Otherwise the map tests draw them.

    def compute(self, study: Study, report: Reporter) -> Heatmaps:
        selection = select(study, self.comparison)
        if self.window_ms and study.has("onset"):
            selection = selection.narrowed(*self.window_ms)
        name = self.stimulus or next(selection.images())
        return heatmaps_of(selection, name, self.weighting, self.sigma_deg, self.participant)


def heatmaps_of(
    selection: Selection, name: str, measure: MapMeasure, sigma_deg: float, participant: str | None = None
) -> Heatmaps:
    study, design = selection.study, design_of(selection, False)
    if participant is not None and participant not in study.levels("participant"):
        raise GazediffError(f"The study has no participant '{participant}'.")
    image, rows = picture_of(design, study.stimulus(name))
    if participant is not None:
        is_own = (design.trials["participant"].iloc[rows] == participant).to_numpy()
        image, rows = image.only(is_own), rows[is_own]
        selection = _of_one_person(selection, participant)
    term, sigma_px = design.term, sigma_deg * image.degree_px
    blobs = Blobs.on_picture(image.position_px, image.stimulus, sigma_px, GRID_CELLS)
    area_px = (study.px_per_degree or _FALLBACK_AREA_SIDE_PX) ** 2
    amounts, to_percent = amounts_of(image.fixations, measure), 100 * area_px / (2 * math.pi * sigma_px**2)

    def shares_within(group: Ints) -> Floats:
        return to_percent * share(amounts, np.bincount(group, amounts)[group])

    cell = image.cell[image.trial]
    own = image.person[image.trial] * image.cells + cell
    people = np.bincount(np.unique(own[amounts > 0]) % image.cells, minlength=image.cells)
    weights = shares_within(own) / np.maximum(people, 1)[cell]
    maps = np.array([blobs.total(weights * (cell == each)) for each in range(image.cells)])
    difference = term.effect_of(maps) if term.column and people.all() else None
    if people.all() and needs_fitting(term):
        difference = blobs.total(shares_within(image.trial) * effect_weights(design, rows)[image.trial])
    what = "fixations" if measure == "count" else "dwell time"
    return Heatmaps(
        stimulus=image.stimulus,
        measure=measure,
        sigma_px=sigma_px,
        unit=f"% of {what} per {'deg²' if study.px_per_degree else f'({_FALLBACK_AREA_SIDE_PX} px)²'}",
        term=term,
        maps=tuple(maps),
        difference=difference,
        participants=tuple(people.tolist()),
        image=image,
        fixations=selection.counts(*{name, *design.trials["stimulus"].iloc[rows].unique()}),
    )


def _of_one_person(selection: Selection, participant: str) -> Selection:
    """For counting that person's fixations, kept and left out."""
    is_own = (selection.study.trial_labels["participant"] == participant).to_numpy()
    kept, dropped = (each[is_own[each["trial_id"]]] for each in (selection.fixations, selection.dropped))
    return replace(selection, fixations=kept, dropped=dropped)


def needs_fitting(term: Term) -> bool:
    """Whether the term's effect must be fitted by regression, since it is not a plain difference of means."""
    return term.is_signed and bool(term.is_slope or term.adjust)


def effect_weights(design: Design, rows: Ints) -> Floats:
    """(rows,) weights for these trials, such that the weighted sum of their values is the term's effect."""
    coding = (design.by_pictures or design.by_people).of(rows)
    weights = Contrast(coding).trial_weights[:, 0]
    return share(weights, np.round(weights @ coding.term[:, 0], 12))


def amounts_of(fixations: pd.DataFrame, measure: MapMeasure) -> Floats:
    """What each fixation adds to a map."""
    if measure == "count":
        return np.ones(len(fixations))
    if "duration" not in fixations:
        raise GazediffError("Dwell time needs a 'duration' column, and this study has none.")
    return fixations["duration"].fillna(0).to_numpy()
