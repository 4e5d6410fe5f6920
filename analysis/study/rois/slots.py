"""Slots: places whose contents change from trial to trial. Each stands for an ROI for every role that it takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from analysis._base.errors import GazediffError
from analysis.study.model import Study
from analysis.study.rois.displays import require_trial_column
from analysis.study.rois.names import name_key, spelt_alike
from analysis.study.rois.shapes import Roi

_FORM = "a column, as in 'left_emotion', or roles with their columns, as in 'threat=threat_side; neutral'"


@dataclass(frozen=True)
class SlotContents:
    """Either `column` names what is in the slot, or each role has a column that names the slot that it is in."""

    column: str = ""
    roles: tuple[tuple[str, str], ...] = ()
    otherwise: str = ""  # what is in the slot when none of the roles is

    @classmethod
    def of(cls, slot: Roi) -> "SlotContents":
        parts = [[each.strip() for each in part.split("=")] for part in slot.contents.split(";")]
        roles = tuple((part[0], part[1].lower()) for part in parts if len(part) == 2)
        others = [part[0] for part in parts if len(part) == 1]
        if len(others) > 1 or len(roles) + len(others) < len(parts) or not all(map(all, parts)):
            raise GazediffError(
                f"{slot.describe()}: its contents must be {_FORM}, not '{slot.contents[:80]}'."
            )
        return cls(roles=roles, otherwise="".join(others)) if roles else cls(others[0].lower())

    def __str__(self) -> str:
        return self.column or "; ".join(filter(None, [*map("=".join, self.roles), self.otherwise]))

    def describe(self) -> str:
        if self.column:
            return f"What '{self.column}' names."
        roles = [f"'{role}' if '{column}' names the slot" for role, column in self.roles]
        return ", ".join(roles) + (f", and otherwise '{self.otherwise}'." if self.otherwise else ".")

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,) if self.column else tuple(dict.fromkeys(column for _, column in self.roles))

    def names_in(self, slot_name: str, trial: dict[str, str]) -> list[str]:
        """What a slot of this name holds on a trial with these values. Where they are empty, that is unknown."""
        if self.column:
            return [trial[self.column]] if trial[self.column] else []
        here = [role for role, column in self.roles if names_slot(trial[column], slot_name)]
        return here or ([self.otherwise] if self.otherwise and any(trial.values()) else [])


def names_slot(value: str, slot_name: str) -> bool:
    return name_key(value) == name_key(slot_name)


def check_contents(study: Study, slot: Roi) -> None:
    for column in SlotContents.of(slot).columns:
        require_trial_column(study, column, slot.describe())


def by_role(study: Study, rois: Sequence[Roi]) -> tuple[Roi, ...]:
    """The ROIs, with each slot replaced by the ROIs that it stands for."""
    return _by_role(study, tuple(rois)) if any(roi.contents for roi in rois) else tuple(rois)


@lru_cache(maxsize=4)
def _by_role(study: Study, rois: tuple[Roi, ...]) -> tuple[Roi, ...]:
    others = [roi for roi in rois if not roi.contents]
    roles = [each for roi in rois if roi.contents for each in _roles_of(study, roi)]
    return (*spelt_alike(roles, others), *others)


def _roles_of(study: Study, slot: Roi) -> Iterator[Roi]:
    check_contents(study, slot)
    contents, own = SlotContents.of(slot), dict(slot.where)
    for trial in _distinct_trials(study, contents.columns):
        if all(own.get(column, value) == value for column, value in trial.items()):
            for name in contents.names_in(slot.name, trial):
                yield replace(slot, name=name, where=tuple((own | trial).items()), contents="")


@lru_cache(maxsize=4)
def _distinct_trials(study: Study, columns: tuple[str, ...]) -> list[dict[str, str]]:
    return study.trial_labels[list(columns)].drop_duplicates().sort_values(list(columns)).to_dict("records")
