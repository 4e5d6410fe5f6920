"""The rows that a model is fitted to, with an account of those that it leaves out."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.errors import GazediffError, listed
from analysis._base.words import counted
from analysis.inference.mixed import Predictor
from analysis.inference.mixed.predictors import codes_of, some_row_of
from analysis.inference.verdicts import are_enough_people
from analysis.methods.measures.definitions import Measure, listed_names, trial_measures
from analysis.methods.measures.scan import Scan
from analysis.methods.measures.waits import restricted_waits
from analysis.methods.model.outcomes import ROI, Outcome, of_rois, of_whole_trials
from analysis.methods.similarity.sharing import SHARING_STEP, pseudo_observations, shares_its_reference
from analysis.question.covariates import MOST_LABELS, covariate, covariate_names
from analysis.question.selection import FixationCounts, select
from analysis.question.term import MOST_LEVELS
from analysis.study.model import Study

if TYPE_CHECKING:
    from analysis.methods.model.request import ModelRequest

MOST_FACTORS = 4
# A noisy group of 2 or 3 passes in about 10% of simulated studies without an effect, and one of 4 in 5%.


@dataclass(frozen=True, eq=False)
class Rows:
    """The data that a model is fitted to. Every array is (rows,), and has no missing value.

    `reached` and `limit` are given only for a waiting time.
    """

    measure: Measure
    values: Floats
    trial_id: Ints
    participant: Predictor
    picture: Predictor
    factors: list[Predictor]
    covariates: list[Predictor]
    rois: tuple[str, ...]
    reached: Bools | None
    limit: float | None
    fixations: FixationCounts
    notes: tuple[str, ...]
    steps: tuple[str, ...]


def rows_of(study: Study, request: "ModelRequest") -> Rows:
    _check_roles(request)
    selection = select(study, request.comparison, as_one_level=True)
    if request.measure not in study.trials:  # A response is known even where tracking failed.
        selection = selection.of_viewers()
    scan = Scan.of(study, request.comparison, selection.trials.index.to_numpy())
    scan = replace(
        scan, factors=request.crossed, areas=request.areas(study) if request.reads_rois(study) else None
    )
    notes = list(selection.notes)
    if request.is_in_rois(study):
        areas = request.areas(study)
        outcome = of_rois(scan, request.measure, areas, request.has_roi_factor(study))
        if without := len(scan.trial_id) - len(np.unique(outcome.trial)):
            lack = "no such ROI holds on them" if areas.vary_by_trial else "their image has no such ROI"
            notes.append(f"Left out, since {lack}: {counted(without, 'trial')}.")
    else:
        outcome = of_whole_trials(scan, request.measure)
        if request.has_roi_factor(study):
            raise GazediffError(
                f"'{request.measure}' belongs to the whole trial, so '{ROI}' cannot be a factor."
            )
        if (request.names or request.union) and not request.reads_rois(study):
            notes.append(f"'{request.measure}' belongs to the whole trial, so the ROIs play no part.")

    trial_id = scan.trial_id[outcome.trial]
    columns = {name: _factor(study, name, outcome, trial_id) for name in request.crossed}
    columns |= {name: _covariate(scan, name).iloc[outcome.trial] for name in request.covariates}
    # A wait that never ended is known, as long as it is known how long it was watched.
    known = pd.Series(outcome.values if outcome.until is None else outcome.until)
    is_kept = np.ones(len(trial_id), bool)
    for name, column in (columns | {request.measure: known}).items():
        is_missing = is_kept & column.isna().to_numpy()
        if is_missing.any():
            what = counted(int(is_missing.sum()), "value" if len(outcome.rois) > 1 else "trial")
            notes.append(f"Left out for having no '{name}': {what}.")
        is_kept &= ~is_missing
    if not is_kept.any():
        raise GazediffError(f"No trial has all of {listed([request.measure, *columns])}.")

    trial_id = trial_id[is_kept]
    factors = [_predictor(name, columns[name][is_kept]) for name in request.crossed]
    covariates = [_predictor(name, columns[name][is_kept]) for name in request.covariates]
    _check_levels(factors, covariates)
    values, reached, limit = outcome.values[is_kept], None, None
    if outcome.until is not None:
        reached, cell = ~np.isnan(values), codes_of(len(values), *(factor.values for factor in factors))
        values, limit = restricted_waits(values, outcome.until[is_kept], cell, request.measure)
    # A covariate alone is not swayed by the shared reference as levels and the mean are.
    if is_shared := shares_its_reference(scan, request.measure) and bool(factors or not covariates):
        cells = np.zeros(len(is_kept), int)
        cells[is_kept] = codes_of(len(values), *(factor.values for factor in factors))
        held = [columns[name] for name in request.covariates]
        values = pseudo_observations(
            scan, request.measure, np.where(is_kept, outcome.values, np.nan), cells, held
        )
        values = values[is_kept]
    used = int(selection.fixations["trial_id"].isin(trial_id).sum())
    return Rows(
        measure=outcome.measure,
        values=values,
        trial_id=trial_id,
        participant=_predictor("participant", study.trial_labels["participant"].iloc[trial_id]),
        picture=_predictor("stimulus", study.trial_labels["stimulus"].iloc[trial_id]),
        factors=factors,
        covariates=covariates,
        rois=tuple(outcome.rois[code] for code in np.unique(outcome.roi[is_kept])) if outcome.rois else (),
        reached=reached,
        limit=limit,
        fixations=selection.counts().of_which_tested(used),
        notes=tuple(notes),
        steps=(SHARING_STEP,) * is_shared,
    )


def has_enough_people(rows: Rows) -> bool:
    """Whether there are enough people, in all and in each group, to speak of people in general."""
    person = rows.participant.values
    between = [factor.values for factor in rows.factors if not factor.varies_within(person)]
    group_sizes = np.bincount(codes_of(len(person), *between)[some_row_of(person)])
    return are_enough_people(int(group_sizes.sum()), group_sizes.tolist())


def factor_names(study: Study) -> list[str]:
    return [name for name in study.factors if name in study.trials]


def _check_roles(request: "ModelRequest") -> None:
    names = [request.measure, *request.crossed, *request.covariates]
    if twice := [name for name in names if names.count(name) > 1]:
        raise GazediffError(f"'{twice[0]}' has two roles in the model. Give it one.")
    if len(request.crossed) > MOST_FACTORS:
        raise GazediffError(f"A model has at most {MOST_FACTORS} factors, not {listed(request.crossed)}.")


def _factor(study: Study, name: str, outcome: Outcome, trial_id: Ints) -> pd.Series:
    """A factor's labels in these trials, as they were imported, with NaN for an empty one."""
    if name in factor_names(study):
        labels = study.trial_labels[name]
        return labels.where((labels != "") & study.trials[name].notna()).iloc[trial_id]
    if name == ROI:
        return pd.Series(pd.Categorical.from_codes(outcome.roi, outcome.rois))
    raise GazediffError(f"There is no factor '{name}'. Use {listed([*factor_names(study), ROI], 20)}.")


def _covariate(scan: Scan, name: str) -> pd.Series:
    """A covariate's value in each of the scan's trials."""
    study = scan.study
    if name in trial_measures(study):
        return pd.Series(of_whole_trials(scan, name).values)
    if name != "trial" and name not in covariate_names(study):
        known = [*covariate_names(study), *listed_names(study, trial_measures(study))]
        raise GazediffError(f"There is no covariate '{name}'. Use {listed(known, 30)}.")
    return covariate(study, name).iloc[scan.trial_id]


def _predictor(name: str, column: pd.Series) -> Predictor:
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return Predictor(name, column.to_numpy(float))
    present = column.cat.remove_unused_categories().cat
    return Predictor(name, present.codes.to_numpy(int), tuple(present.categories))


def _check_levels(factors: list[Predictor], covariates: list[Predictor]) -> None:
    for factor in factors:
        if len(factor.levels) == 1:
            raise GazediffError(
                f"'{factor.name}' has only the level {listed(factor.levels)} in these trials."
            )
        if len(factor.levels) > MOST_LEVELS:
            raise GazediffError(
                f"'{factor.name}' has {len(factor.levels):,} levels, and a factor may have {MOST_LEVELS}. "
                "Keep only some of them or, if they are numbers, make it a covariate."
            )
    for each in covariates:
        if len(each.levels) > MOST_LABELS:
            raise GazediffError(
                f"'{each.name}' has {len(each.levels):,} labels, and a covariate may have {MOST_LABELS}."
            )
