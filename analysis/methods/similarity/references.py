"""Whose gaze a trial is set against, and which trials those are."""

from dataclasses import dataclass, replace

import numpy as np

from analysis._base.arrays import Bools, Ints
from analysis.methods.measures.scan import Scan
from analysis.question.selection import matching, select
from analysis.study.model import Study
from analysis.study.viewings import group_ids


@dataclass(frozen=True)
class Reference:
    """Other people, all or those at a factor's level; or else the same person at a factor's level."""

    factor: str = ""
    level: str = ""
    is_own: bool = False

    @property
    def suffix(self) -> str:
        """The end of a measure's name, which names this reference."""
        return ("_to" if self.is_own else "_to_others") + f":{self.factor}={self.level}" * bool(self.factor)

    @property
    def label(self) -> str:
        whom = "own gaze" if self.is_own else "other people"
        return f"{whom} with {self.factor} = {self.level}" if self.factor else whom

    def is_at_level(self, study: Study) -> Bools:
        """(the study's trials,) whether each is at the reference's level. Without a factor, all are."""
        return matching(study.trial_labels, [(self.factor, self.level)] if self.factor else [])


OTHERS = Reference()


def sole_grouping(study: Study) -> str:
    """The study's factor of people, if it has only one, and every level of it has several people."""
    people = study.trial_labels.drop_duplicates("participant")
    names = [
        name
        for name in study.factors
        if study.columns[name].belongs_to == "participant"
        and len(sizes := people[name].value_counts().loc[lambda each: each > 0]) > 1
        and sizes.min() > 1
    ]
    return names[0] if len(names) == 1 else ""


@dataclass(frozen=True, eq=False)
class Crowd:
    """The trials of other people that serve as a reference, in levels that weigh equally.

    Arrays are (the study's trials,).
    """

    cell: Ints  # among those that are compared, or -1
    is_reference: Bools
    level: Ints  # trials of one level share their cell and `is_reference`. -1 for those that play no part.

    @classmethod
    def of(cls, scan: Scan, reference: Reference) -> "Crowd":
        """The reference trials under the scan's filters.

        A filter that picks people, pictures or trials by name removes none of them. Nor may any filter leave a named
        level without trials.
        """
        study, labels = scan.study, scan.study.trial_labels
        where = [
            (name, value)
            for name, value in scan.comparison.where
            if name not in ("participant", "trial") and study.columns[name].belongs_to != "stimulus"
        ]
        cell, is_reference = _cells(scan, where), reference.is_at_level(study)
        if reference.factor:
            for column in dict.fromkeys(
                name for name, _ in where if study.columns[name].belongs_to == "trial"
            ):
                passes = is_reference & matching(labels, [each for each in where if each[0] == column])
                is_reference = passes if passes.any() else is_reference
        else:
            is_reference = cell >= 0
        grouping = "" if cell.max() > 0 else sole_grouping(study)
        group = group_ids(labels, [grouping] if grouping else [])
        kinds = np.where(
            (cell >= 0) | is_reference, ((cell + 1) * (group.max() + 1) + group) * 2 + is_reference, -1
        )
        return cls(cell, is_reference, kinds)


def _cells(scan: Scan, where: list[tuple[str, str]]) -> Ints:
    """(the study's trials,) by the comparison's term or the model's factors, under these filters."""
    study, labels = scan.study, scan.study.trial_labels
    comparison = replace(scan.comparison, where=tuple(where))
    trials = select(study, comparison if comparison.has_term else comparison.without_term).trials
    cell = np.full(len(labels), -1)
    cell[trials.index] = trials["cell"]
    if factors := [name for name in scan.factors if name in study.trials]:
        has_all = (cell >= 0) & ((labels[factors] != "") & study.trials[factors].notna()).all(
            axis=1
        ).to_numpy()
        cell = np.full(len(labels), -1)
        cell[has_all] = group_ids(labels[has_all], factors)
    return cell
