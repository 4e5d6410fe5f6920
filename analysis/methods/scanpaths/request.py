"""Whether looks follow one another differently."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from typing import Annotated, Any

import numpy as np

from analysis._base.arrays import Bools, Floats
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pooled import (
    Values,
    over_people,
    people_means,
    pooled_agreement,
    shuffled_statistics,
)
from analysis.inference.pvalues import largest
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.inference.verdicts import FEWEST_PEOPLE
from analysis.inference.whom import combined, ranked
from analysis.methods.compare.result import PartTest
from analysis.methods.features.order import order_features
from analysis.methods.measures.areas import Areas, OnRois
from analysis.methods.measures.scan import Scan, ratio
from analysis.methods.measures.transitions import direct_steps, entropy_bits, first_steps, transition_counts
from analysis.methods.scanpaths.result import PARTS, Scanpaths, Transition
from analysis.methods.scanpaths.states import state_areas, states_of
from analysis.pipeline.driver import TestRequest
from analysis.pipeline.finding import Finding
from analysis.pipeline.modelled import modelled
from analysis.pipeline.numbers import Numbers
from analysis.pipeline.run import Run
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.selection import Selection
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

# With hard edges between states, a fixation that just misses its ROI is a stray one too.
_UNDIRECTED = 0.5


def scanpaths(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    stays: bool = True,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Scanpaths:
    """Test whether gaze moves between the ROIs differently in the levels. Without ROIs, the picture's ninths stand in.

    Parameters
    ----------
    {ScanpathsRequest}

    Returns
    -------
    Scanpaths
        Each level's transitions, and tests of them, of their entropy, and of order alone.

    Examples
    --------
    >>> print(scanpaths(study, comparison).headline.verdict)
    Differs
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "union": union, "stays": stays}
    settings["margin_px"] = margin_px
    return ScanpathsRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(
        study, report
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class ScanpathsRequest(OnRois[Scanpaths], TestRequest[Scanpaths]):
    """The settings of one run of `scanpaths`.

    Parameters
    ----------
    {ScanpathsRequest}

    Examples
    --------
    >>> ScanpathsRequest(comparison=comparison).run(study).states
    ('target', 'other', 'elsewhere')
    """

    stays: Annotated[
        bool,
        Setting(
            "whether steps within one ROI count as transitions",
            label="Steps within an ROI",
            choices={True: "Count", False: "Leave out"},
        ),
    ] = True

    name = "scanpaths"
    title = "Scanpaths"
    result_type = Scanpaths
    matches = "trials"
    needs_rois = False

    def design(self, selection: Selection) -> Design:
        areas, design = state_areas(self.areas(selection.study))[0], work_out_design(selection)
        return areas.where_any(design, "It has none of these ROIs.") if areas.names else design

    def tested(self, run: Run) -> Scanpaths:
        design = run.whole
        areas, notes = state_areas(self.areas(design.selection.study))
        paths, schemes = _Paths(design, areas, self.stays), run.schemes()
        statistics = [
            {whom: pooled_agreement(scheme, paths.shares, run.report) for whom, scheme in schemes.items()},
            shuffled_statistics(schemes, paths.entropy)[0],
            {whom: pooled_agreement(scheme, paths.order, run.report) for whom, scheme in schemes.items()},
        ]
        parts = dict(zip(PARTS, map(ranked, statistics), strict=True))
        tests = run.family("tests", parts)
        states = len(paths.states)
        (entropy_model,) = modelled(design, paths.entropy.values)
        entropy = entropy_model.size(design.term)
        # Its test is that of the other parts' shuffles, so the model's own would be a second p.
        entropy = replace(entropy, t=None, F=None, df1=None, df=None, p_model=None)
        return run.result(
            Scanpaths,
            run.test(combined(largest, parts.values())),
            notes,
            parts=tuple(PartTest(name=name, **test.values) for name, test in tests.items()),
            states=tuple(paths.states),
            has_rois=bool(areas.names),
            counts=over_people(people_means(design, paths.counts)[1]).reshape(-1, states, states),
            transitions=_each_transition(run, paths) if run.in_full else (),
            entropy=Finding.of(entropy, tests["entropy"], term=design.term),
            entropies=people_means(design, paths.entropy.values)[1][:, :, 0],
            entropy_steps=paths.entropy_steps,
            steps_over_gaps=paths.steps_over_gaps,
        )


class _Paths:
    """The design's trials as sequences of states, and what is measured in them."""

    def __init__(self, design: Design, areas: Areas, stays: bool) -> None:
        self._design = design
        self._stays = stays
        self._scan = Scan.of_design(design)
        self.states, self._state = states_of(self._scan, areas)
        self._is_step = direct_steps(self._scan)
        self.steps_over_gaps = int((self._scan.follows & ~self._is_step).sum())
        self._is_early_step, self._has_enough_steps, self.entropy_steps = first_steps(
            self._scan, self._is_step, design.cell
        )

    def _transitions(self, ends_a_step: Bools) -> Floats:
        """(trials, from, to) counts of the steps that end at the marked fixations."""
        counts = transition_counts(self._scan, self._state, len(self.states), ends_a_step)
        return counts if self._stays else np.where(np.eye(len(self.states), dtype=bool), 0, counts)

    @cached_property
    def counts(self) -> Floats:
        """(trials, from × to) each trial's counts of steps, in one row."""
        return self._transitions(self._is_step).reshape(len(self._design.trials), -1)

    @cached_property
    def shares(self) -> Values:
        return Values(self._design.trial_id, ratio(self.counts, self.counts.sum(axis=1, keepdims=True)))

    @cached_property
    def entropy(self) -> Values:
        bits = np.where(self._has_enough_steps, entropy_bits(self._transitions(self._is_early_step)), np.nan)
        return Values(self._design.trial_id, bits[:, None])

    @cached_property
    def order(self) -> Values:
        states = len(self.states)
        is_state = np.eye(states, dtype=np.float32)
        features = np.zeros((len(self._design.trials), states * (states + 1)), np.float32)
        for rows in self._design.rows.values():
            fixations, trial = self._scan.places_of(rows)
            features[rows] = order_features(is_state[self._state[fixations]], trial, len(rows), _UNDIRECTED)
        return Values(self._design.trial_id, features)


def _each_transition(run: Run, paths: _Paths) -> tuple[Transition, ...]:
    occurs = paths.counts.sum(axis=0) > 0
    ends = list(compress(product(paths.states, repeat=2), occurs))
    numbers = Numbers(run, paths.shares.values[:, occurs].astype(float), run.whole.people < FEWEST_PEOPLE)
    findings = numbers.findings("transitions") if numbers.estimated else {}
    return tuple(
        Transition(start=ends[column][0], end=ends[column][1], **vars(each))
        for column, each in findings.items()
    )
