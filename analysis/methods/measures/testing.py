"""Every standard measure tested under the same shuffles, and corrected together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pooled import (
    Values,
    estimates_of,
    people_means,
    shuffled_statistics,
)
from analysis.inference.pvalues import Null, largest
from analysis.inference.scopes import Scope
from analysis.inference.shuffles import DEFAULT_SHUFFLES, sign_flips
from analysis.inference.verdicts import FEWEST_PEOPLE
from analysis.inference.whom import Statistic, Whom, combined
from analysis.method.driver import TestRequest
from analysis.method.run import Run
from analysis.methods.measures.areas import Areas, Membership, OnRois
from analysis.methods.measures.definitions import roi_measures, trial_measures
from analysis.methods.measures.in_rois import InRois
from analysis.methods.measures.of_trials import of_trials
from analysis.methods.measures.result import Finding, Key, Measures, Preference, finding_of
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.waits import restricted_waits, watched_until
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.selection import Selection
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

_AMOUNTS = ("fixations", "fixation_share", "dwell_ms", "dwell_share")


def measures(
    study: Study,
    comparison: Comparison,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    only: Sequence[str] = (),
    versus: Sequence[str] = (),
    union: bool = False,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Measures:
    """Test the standard measures of whole trials and of each ROI.

    rois: by default the study's own, if it has any. names: only ROIs of these names.
    only: these measures, by their columns' names in `table`. Fewer measures need less correction.
    versus: ROIs whose mean each of the others is also compared with.
    union: takes an image's ROIs together.
    The other parameters are those of `compare`.
    """
    settings: dict[str, Any] = {"rois": rois, "names": names, "only": only, "versus": versus, "union": union}
    return MeasuresRequest(comparison=comparison, shuffles=shuffles, seed=seed, **settings).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class MeasuresRequest(OnRois[Measures], TestRequest[Measures]):
    only: Annotated[tuple[str, ...], Setting("only this measure", flag="--measure", value_name="NAME")] = ()
    versus: Annotated[
        tuple[str, ...],
        Setting("also test each other ROI against the mean of these", value_name="ROI", takes_several=True),
    ] = ()

    name = "measures"
    title = "Measures"
    result_type = Measures
    matches = "trials"
    needs_rois = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.names:
            object.__setattr__(self, "names", tuple(dict.fromkeys(self.names + self.versus)))

    def design(self, selection: Selection) -> Design:
        return work_out_design(selection, with_empty_trials=True)

    def tested(self, run: Run) -> Measures:
        design = run.whole
        columns, limits = self._columns(design)
        keys = list(columns)
        values = Values(design.trial_id, np.column_stack(list(columns.values())))
        main, *others = (
            shuffled_statistics(_general(run, each), values, run.report)
            for each in (run.design, *run.follow_ups)
        )
        people, means = people_means(design, values.values)
        return run.result(
            Measures,
            run.test(combined(largest, main)),
            findings=_findings(run, "measures", {design: main}, keys, values),
            follow_ups=run.followed_up([combined(largest, each) for each in others]),
            follow_up_findings=_findings(
                run, "follow-ups", dict(zip(run.follow_ups, others, strict=True)), keys, values
            ),
            preferences=_preferences(run, keys, means),
            participants=tuple(people),
            values=means,
            limits=tuple(limits.items()),
        )

    def _columns(self, design: Design) -> tuple[dict[Key, Floats], dict[Key, float]]:
        """(trials,) values of each measure, and the limits of those that wait."""
        study = design.selection.study
        known = [*dict.fromkeys([*trial_measures(study), *roi_measures(study)])]
        if unknown := [name for name in self.only if name not in known]:
            raise GazediffError(f"This study has no measure {listed(unknown)}. It has {listed(known, 20)}.")
        areas = self.areas(study)
        if unknown := [name for name in self.versus if name not in areas.names]:
            raise GazediffError(
                f"To compare ROIs, an image needs several. No image has {listed(unknown)} beside another."
            )
        scan = Scan.of_design(design)
        in_rois, limits = _in_rois(design, scan, areas)
        columns = {Key(name): values for name, values in of_trials(scan).items() if values.any()}
        columns |= in_rois | _less_others(in_rois, self.versus, areas.elsewhere)
        wanted = self.only or known
        columns = {
            key: own for key, own in columns.items() if key.measure in wanted and not np.isnan(own).all()
        }
        if not columns:
            raise GazediffError("No trial has any of these measures.")
        return columns, {key: limit for key, limit in limits.items() if key in columns}


def _in_rois(design: Design, scan: Scan, areas: Areas) -> tuple[dict[Key, Floats], dict[Key, float]]:
    """NaN on pictures without the ROI. Elsewhere has only amounts, and only on pictures with some ROI."""
    columns: dict[Key, Floats] = {}
    limits: dict[Key, float] = {}
    if not areas.names:
        return columns, limits
    members = Membership(scan, areas)
    measured = InRois(scan, members.is_inside)
    known = roi_measures(scan.study)
    by_slot = {name: getattr(measured, name) for name in known}
    has_any_roi = members.area[:, :1] >= 0
    for code, roi in enumerate(members.names):
        is_own = (members.area == code) & has_any_roi
        trial, slot = np.nonzero(is_own)
        for name in known:
            if roi == areas.elsewhere and name not in _AMOUNTS:
                continue
            key = Key(name, roi)
            columns[key] = np.full(len(scan.trial_id), np.nan)
            columns[key][trial] = by_slot[name][trial, slot]
            if known[name].is_wait:
                until = np.where(is_own.any(axis=1), watched_until(scan, name), np.nan)
                columns[key], limits[key] = restricted_waits(columns[key], until, design.cell, name)
    return columns, limits


def _less_others(in_rois: dict[Key, Floats], versus: Sequence[str], elsewhere: str) -> dict[Key, Floats]:
    """Each other ROI's amounts, less the mean of those of `versus`."""
    differences = {}
    for key, values in in_rois.items():
        if versus and key.measure in _AMOUNTS and key.roi not in (*versus, elsewhere):
            others = np.mean([in_rois[Key(key.measure, name)] for name in versus], axis=0)
            differences[Key(key.measure, key.roi, tuple(versus))] = values - others
    return differences


def _general(run: Run, design: Design) -> dict[Whom, Scope]:
    scopes = run.scopes(design)
    return (
        {Whom.PEOPLE: scopes[Whom.PEOPLE]}
        if Whom.PEOPLE in scopes and design.people >= FEWEST_PEOPLE
        else scopes
    )


def _findings(
    run: Run, name: str, statistics: Mapping[Design, Sequence[Statistic]], keys: Sequence[Key], values: Values
) -> tuple[Finding, ...]:
    """Corrected over all measures of all these designs."""
    tests = run.family(
        name, {(design, index): each for design, own in statistics.items() for index, each in enumerate(own)}
    )
    findings = []
    for design in statistics:
        estimate = estimates_of(design, values)
        _, means = people_means(design, values.on(design.trial_id))
        findings += [
            finding_of(key, design.term, tests[design, index], estimate, index, means[:, :, index])
            for index, key in enumerate(keys)
        ]
    return tuple(findings)


def _preferences(run: Run, keys: Sequence[Key], means: Floats) -> tuple[Preference, ...]:
    """Whether, within a level, an ROI gets more than those it is compared with. People's signs are flipped."""
    signs = sign_flips(len(means), run.shuffles)
    whom = Whom.PEOPLE if len(means) > 1 else Whom.PARTICIPANTS
    statistics = {
        (key, level, float(np.nanmean(own))): {whom: Null(np.abs(signs @ np.nan_to_num(own)))}
        for index, key in enumerate(keys)
        for level, own in zip(run.design.term.cells, means[:, :, index].T, strict=True)
        if key.versus and not np.isnan(own).all()
    }
    tests = run.family("preferences", statistics)
    return tuple(
        Preference(key=key, level=level, mean=mean, **test.values)
        for (key, level, mean), test in tests.items()
    )
