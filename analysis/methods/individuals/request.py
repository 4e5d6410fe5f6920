"""Individuals, from a study to a stored result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Progress, Reporter
from analysis._base.setting import Setting
from analysis._base.words import joined
from analysis.inference.correlation import correlations
from analysis.inference.pvalues import holm
from analysis.inference.reliability import FEWEST_DF, split_half
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.individuals.people import People, Roles, people_among, roles_in, trait_names
from analysis.methods.individuals.result import Individuals
from analysis.methods.individuals.score import Score
from analysis.methods.individuals.scoring import PersonScorer
from analysis.methods.measures.asked import OnMeasures
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.own_columns import definition_of, own_columns
from analysis.methods.measures.participants import columns_of_people
from analysis.methods.measures.result import Key
from analysis.methods.model.outcomes import outcome_names
from analysis.question.comparison import Comparison
from analysis.question.design import Design, design_of
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

# Splits differ less among more people, so fewer give the same precision.
_MOST_SPLITS, _FEWEST_SPLITS, _SPLITS_TIMES_PEOPLE = 1_000, 100, 50_000


def individuals(
    study: Study,
    comparison: Comparison | None = None,
    rois: Sequence[Roi] | None = None,
    *,
    names: Sequence[str] = (),
    only: Sequence[str] = (),
    traits: Sequence[str] = (),
    versus: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Individuals:
    """Give each person a score on each measure, with the scores' reliabilities and their correlations with traits.

    A trait is a column of numbers that is constant within each person, such as age.

    Parameters
    ----------
    {IndividualsRequest}
    comparison
        Two levels that vary within people add scores of the first less the second. Groups of people are held equal,
        and so are columns of people under `adjust`.

    Returns
    -------
    Individuals
        The scores, their reliabilities and their correlations.

    Examples
    --------
    >>> len(individuals(study, only=["fixations"]).table)
    3
    """
    settings: dict[str, Any] = {
        "rois": rois,
        "names": names,
        "only": only,
        "traits": traits,
        "versus": versus,
        "margin_px": margin_px,
    }
    return IndividualsRequest(
        comparison=comparison or Comparison(), union=union, shuffles=shuffles, seed=seed, **settings
    ).run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class IndividualsRequest(OnMeasures[Individuals]):
    """The settings of one run of `individuals`.

    Parameters
    ----------
    {IndividualsRequest}

    Examples
    --------
    >>> IndividualsRequest(comparison=Comparison(), only=["fixations"]).run(study).values.shape
    (10, 3)
    """

    only: Annotated[
        tuple[str, ...],
        Setting(
            "score only the measures, or columns of the trials, that are named",
            flag="--measure",
            key="scored",
            value_name="NAME",
            label="Measures",
            unset="The standard ones",
        ),
    ] = ()
    traits: Annotated[
        tuple[str, ...],
        Setting(
            "correlate only with the columns of people that are named",
            flag="--trait",
            value_name="COLUMN",
            label="Only these traits",
            unset="All",
        ),
    ] = ()
    versus: Annotated[
        tuple[str, ...],
        Setting(
            "also score each other ROI less the mean of these",
            value_name="ROI",
            takes_several=True,
            label="Each ROI less the mean of",
        ),
    ] = ()

    name = "individuals"
    title = "Individuals"
    result_type = Individuals

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(traits=tuple(dict.fromkeys(name.lower() for name in self.traits)))

    def suits(self, study: Study) -> bool:
        return not self.comparison.has_term and len(study.levels("participant")) > FEWEST_DF

    def offered_traits(self, study: Study) -> list[str]:
        held = roles_in(study, self.comparison).held
        return [name for name in trait_names(study) if name not in held]

    def compute(self, study: Study, report: Reporter) -> Individuals:
        roles, traits = roles_in(study, self.comparison), self._traits(study)
        design = design_of(select(study, roles.within), True)
        people = people_among(study, design.trials["participant"].astype(str).unique().tolist(), roles)
        if (count := len(people.rows)) < (fewest := FEWEST_DF + people.held.shape[1]):
            holding = f", with {joined(list(roles.held))} held equal" if roles.held else ""
            raise GazediffError(f"Individuals take at least {fewest} participants{holding}, not {count}.")
        splits = int(np.clip(_SPLITS_TIMES_PEOPLE // count, _FEWEST_SPLITS, _MOST_SPLITS))
        for_splits, for_shuffles = np.random.default_rng(self.seed).spawn(2)
        scorer = PersonScorer(design, people, splits, for_splits)
        report(Progress("Scoring each person"))
        scores, by_person, halves = _scores(self._columns(design), scorer, people, design.term.levels)
        trait_values = people.rows[traits].to_numpy(float)
        found = correlations(by_person, trait_values, people.held, people.group, self.shuffles, for_shuffles)
        if not found and not any(each.reliability for each in scores):
            raise GazediffError(
                f"No reliability can be estimated. That takes at least {fewest} participants who have two or more "
                "pictures each, and whose scores are not all alike."
            )
        notes = [*design.selection.notes, *people.notes, *_notes(study, roles)]
        notes += self.absence_notes(study, [each.key for each in scores])
        if lacking := [
            name for place, name in enumerate(traits) if all(each.trait != place for each in found)
        ]:
            notes.append(
                f"Too few people have {joined(lacking)}, or it does not vary here, so it is not correlated."
            )
        used = design.selection.fixations["trial_id"].isin(design.trial_id[scorer.is_scored])
        return Individuals(
            fixations=design.selection.counts().of_which_tested(int(used.sum())),
            notes=tuple(notes),
            scores=scores,
            correlations=tuple(found),
            participants=tuple(people.rows.index),
            values=by_person,
            halves=halves,
            traits=tuple(traits),
            trait_values=trait_values,
            group=people.group,
            group_names=people.group_names,
            groups=roles.groups,
            covariates=roles.covariates,
            splits=splits,
            splits_viewings=scorer.splits_viewings,
            is_adjusted=scorer.is_adjusted,
        )

    def _traits(self, study: Study) -> list[str]:
        offered = self.offered_traits(study)
        if unknown := [name for name in self.traits if name not in offered]:
            known = f"Use {listed(offered)}." if offered else "There is none here."
            raise GazediffError(
                f"{listed(unknown)} is no trait: a column of numbers that differs between people, never changes "
                f"within one, and is not held equal. {known}"
            )
        return list(self.traits) or ([self.comparison.slope] if self.comparison.slope in offered else offered)

    def _columns(self, design: Design) -> dict[Key, tuple[Measure, Floats]]:
        """(trials,) values of each measure."""
        study = design.selection.study
        if traits := [
            name for name in self.only if name in own_columns(study) and name not in scorable(study)
        ]:
            raise GazediffError(
                f"{listed(traits)} is no number that varies within people, so it gives no score."
            )
        areas = self.areas(study)
        measured, _ = self.columns(design, areas, self.versus)
        self.require_differences(measured)
        return {
            key: (definition_of(study, key.measure, bool(key.roi)), values)
            for key, values in measured.items()
            if key.roi != areas.elsewhere
        }


def scorable(study: Study) -> dict[str, str]:
    """Every measure and column of the trials that people can be scored on, with its label."""
    of_people = {*columns_of_people(study)} & {*own_columns(study)}
    return {name: label for name, label in outcome_names(study).items() if name not in of_people}


def _scores(
    columns: dict[Key, tuple[Measure, Floats]], scorer: PersonScorer, people: People, levels: tuple[str, ...]
) -> tuple[tuple[Score, ...], Floats, Floats]:
    """The scores, their (people, scores) values, and their (2, people, scores) halves in the most typical split."""
    scores, values, halves = [], [], []
    for key, (measure, by_trial) in columns.items():
        if np.isnan(by_trial[scorer.is_scored]).all():
            continue
        both = scorer.scores(by_trial, with_difference=len(levels) == 2)
        for subtracted, scored in zip([(), levels], both, strict=True):
            if scored and not np.isnan(scored.values).all():
                reliability, typical = split_half(scored.halves, people.held, scored.pictures) or (None, 0)
                scores.append(Score(key, subtracted, measure, scored.pictures, reliability))
                values.append(scored.values)
                halves.append(scored.halves[:, :, typical].copy())
    if not scores:
        raise GazediffError("No trial has any of these measures.")
    return _corrected(scores), np.column_stack(values), np.dstack(halves)


def _corrected(scores: list[Score]) -> tuple[Score, ...]:
    adjusted = iter(holm(np.array([each.reliability.p for each in scores if each.reliability])).tolist())
    return tuple(replace(each, p_adjusted=next(adjusted)) if each.reliability else each for each in scores)


def _notes(study: Study, roles: Roles) -> list[str]:
    notes = []
    if roles.unused:
        notes.append(f"Not used, since a score cannot allow for it: {joined(list(roles.unused))}.")
    filtered = [name for name, _ in roles.within.where]
    pooled = [
        name
        for name in columns_of_people(study)
        if not study.columns[name].is_number
        and name not in roles.held
        and filtered.count(name) != 1
        and 1 < len(study.levels(name)) <= len(study.levels("participant")) / 2
    ]
    if pooled:
        notes.append(
            f"People of every {joined(pooled)} are taken together, so differences between those groups count as "
            "differences between people. Choose such a column as the factor to hold it equal."
        )
    return notes
