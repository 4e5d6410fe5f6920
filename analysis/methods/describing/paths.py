"""Scanpaths as they are, and the steps that they take between ROIs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis._base.words import counted
from analysis.inference.pooled import over_people, people_means
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.measures.transitions import direct_steps, transition_counts
from analysis.methods.scanpaths.states import state_areas, states_of
from analysis.pipeline.request import NoSeed, NoShuffles
from analysis.pipeline.result import Result
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Paths(Result["PathsRequest"]):
    """What `paths` returns. It has all that a `Result` has.

    Attributes
    ----------
    states
        The names of the ROIs, or of the picture's ninths.
    shares
        The share of a trial's steps that go from each state (row) to each state (column), averaged over participants.

    Examples
    --------
    >>> paths(study, Comparison()).shares.shape
    (3, 3)
    """

    states: tuple[str, ...]
    has_rois: bool  # else the states are the picture's ninths
    shares: StoredArray  # (from, to) of a trial's steps, averaged over participants; NaN if there is no step
    trials: int

    @property
    def _states(self) -> str:
        return "ROIs" if self.has_rois else "the picture's ninths"

    @property
    def answer(self) -> str:
        moves = np.nan_to_num(self.shares) * (1 - np.eye(len(self.states)))
        if not moves.any():
            return f"No scanpath steps between {self._states}."
        start, end = np.unravel_index(moves.argmax(), moves.shape)
        kind = "into or out of an ROI" if self.has_rois else f"between {self._states}"
        return (
            f"The commonest step {kind} is from ‘{self.states[start]}’ to ‘{self.states[end]}’, "
            f"with {moves.max():.1%} of all steps."
        )

    @property
    def detail(self) -> str:
        where = "one ROI, or outside them all" if self.has_rois else "one ninth"
        stays = f" {np.trace(self.shares):.1%} of the steps stay within {where}." * (
            not np.isnan(self.shares).any()
        )
        whose = " with an ROI" * self.has_rois
        return f"This describes {counted(self.trials, 'trial')}{whose}, and is no test.{stays}"

    @property
    def table(self) -> pd.DataFrame:
        steps = pd.DataFrame(product(self.states, repeat=2), columns=["from_roi", "to_roi"])
        return steps.assign(share=self.shares.ravel())

    def design(self) -> Design:
        return design_of(select(self.study, self.comparison), False)

    def methods(self) -> str:
        counting = (
            f"We counted the steps between successive fixations within and between {self._states}, as shares of each "
            "trial's steps, and averaged them with participants weighted equally. Steps over a gap in the data did not "
            "count."
        )
        return " ".join([counting, *self.preparation])


def paths(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
) -> Paths:
    """Describe how often gaze steps from each ROI to each other. Without ROIs, the picture's ninths stand in.

    Parameters
    ----------
    {PathsRequest}
    comparison
        Only its filters count, so `Comparison()` takes all the gaze.

    Returns
    -------
    Paths
        The shares of the steps.

    Examples
    --------
    >>> paths(study, Comparison()).states
    ('target', 'other', 'elsewhere')
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "margin_px": margin_px}
    return PathsRequest(comparison=comparison, **settings).run(study)


@dataclass(frozen=True, kw_only=True, repr=False)
class PathsRequest(OnRois[Paths]):
    """The settings of one run of `paths`.

    Parameters
    ----------
    {PathsRequest}

    Examples
    --------
    >>> PathsRequest(comparison=Comparison(), names=["target"]).run(study).states
    ('target', 'elsewhere')
    """

    shuffles: NoShuffles = DEFAULT_SHUFFLES
    seed: NoSeed = 0

    name = "paths"
    title = "Scanpaths"
    result_type = Paths
    takes_term = "never"
    needs_rois = False

    def compute(self, study: Study, report: Reporter) -> Paths:
        areas, notes = state_areas(self.areas(study))
        design = design_with_rois(design_of(select(study, self.comparison), False), areas)
        scan = Scan.of_design(design)
        states, state = states_of(scan, areas)
        counts = transition_counts(scan, state, len(states), direct_steps(scan)).reshape(
            len(design.trials), -1
        )
        shares = over_people(people_means(design, ratio(counts, counts.sum(axis=1, keepdims=True)))[1])
        return Paths(
            states=tuple(states),
            has_rois=bool(areas.names),
            shares=shares.reshape(len(states), -1).astype(float),
            trials=len(design.trials),
            fixations=design.selection.counts().of_which_tested(int(scan.on_picture.sum())),
            notes=(*design.selection.notes, *notes),
        )


def design_with_rois(design: Design, areas: Areas) -> Design:
    """The design with only the trials that have an ROI. If there are no ROIs, it keeps all trials."""
    if not areas.names:
        return design
    if not (has_roi := areas.display[design.trial_id] >= 0).any():
        raise GazediffError("None of the chosen trials has any of these ROIs.")
    return design.only(has_roi)
