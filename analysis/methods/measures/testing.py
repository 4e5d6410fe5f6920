"""Every standard measure tested under the same shuffles, and corrected together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Reporter
from analysis._base.setting import Setting
from analysis.inference.pvalues import Null, by_scope, largest
from analysis.inference.shuffles import DEFAULT_SHUFFLES, Shuffles, sign_flips
from analysis.inference.verdicts import FEWEST_PEOPLE, family_of, one_test
from analysis.method.tested import TestRequest, facts_of, follow_ups_of
from analysis.methods.features.pooled import (
    Values,
    estimates_of,
    general_scope,
    people_means,
    shuffled_nulls,
)
from analysis.methods.measures.areas import Areas, Membership, OnRois
from analysis.methods.measures.definitions import roi_measures, trial_measures
from analysis.methods.measures.in_rois import InRois, limit_of, restricted, watched_until
from analysis.methods.measures.of_trials import of_trials
from analysis.methods.measures.result import Finding, Key, Measures, Preference, finding_of
from analysis.methods.measures.scan import Scan
from analysis.question.comparison import Comparison
from analysis.question.design import Design, work_out_design
from analysis.question.matching import matched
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
    needs_rois = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.names:
            object.__setattr__(self, "names", tuple(dict.fromkeys(self.names + self.versus)))

    def test(self, selection: Selection, shuffles: Shuffles, report: Reporter) -> Measures:
        design = work_out_design(selection, with_empty_trials=True)
        columns, limits = self._columns(design)
        keys = list(columns)
        values = Values(design.trial_id, np.column_stack(list(columns.values())))
        designs = [design, *design.follow_ups()]
        nulls = [shuffled_nulls(general_scope(matched(each), shuffles), values, report) for each in designs]
        strongest = [by_scope(largest, each) for each in nulls]
        people, means = people_means(design, values.values)
        facts = facts_of(matched(design), shuffles)
        facts["shuffles_trials"] &= design.people < FEWEST_PEOPLE
        return Measures(
            **facts,
            headline=one_test(strongest[0], shuffles, design.generalises),
            findings=_findings(designs[:1], nulls[:1], keys, values, shuffles),
            follow_ups=follow_ups_of(designs[1:], strongest[1:], shuffles),
            follow_up_findings=_findings(designs[1:], nulls[1:], keys, values, shuffles),
            preferences=_preferences(design, keys, means, shuffles),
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
                limits[key] = limit_of(columns[key], until, design.cell)
                columns[key] = restricted(design, columns[key][:, None], until, limits[key])[:, 0]
    return columns, limits


def _less_others(in_rois: dict[Key, Floats], versus: Sequence[str], elsewhere: str) -> dict[Key, Floats]:
    """Each other ROI's amounts, less the mean of those of `versus`."""
    differences = {}
    for key, values in in_rois.items():
        if versus and key.measure in _AMOUNTS and key.roi not in (*versus, elsewhere):
            others = np.mean([in_rois[Key(key.measure, name)] for name in versus], axis=0)
            differences[Key(key.measure, key.roi, tuple(versus))] = values - others
    return differences


def _findings(
    designs: Sequence[Design],
    nulls: Sequence[Sequence[Sequence[Null]]],
    keys: Sequence[Key],
    values: Values,
    shuffles: Shuffles,
) -> tuple[Finding, ...]:
    """Corrected over all measures of all these designs."""
    ends = [[own[0], own[-1]] for each in nulls for own in each]
    tests = iter(family_of(ends, shuffles, all(each.generalises for each in designs)))
    findings = []
    for design in designs:
        estimate = estimates_of(design, values)
        _, means = people_means(design, values.on(design.trial_id))
        findings += [
            finding_of(key, design.term, next(tests), estimate, index, means[:, :, index])
            for index, key in enumerate(keys)
        ]
    return tuple(findings)


def _preferences(
    design: Design, keys: Sequence[Key], means: Floats, shuffles: Shuffles
) -> tuple[Preference, ...]:
    """Whether, within a level, an ROI gets more than those it is compared with. People's signs are flipped."""
    signs = sign_flips(len(means), shuffles)
    rows: list[dict[str, Any]] = []
    nulls = []
    for index, key in enumerate(keys):
        for level, own in zip(design.term.cells, means[:, :, index].T, strict=True):
            if key.versus and not np.isnan(own).all():
                rows.append({"key": key, "level": level, "mean": float(np.nanmean(own))})
                nulls.append([Null(np.abs(signs @ np.nan_to_num(own)))])
    tests = family_of(nulls, shuffles, design.people > 1)
    return tuple(Preference(**row, **test.values) for row, test in zip(rows, tests, strict=True))
