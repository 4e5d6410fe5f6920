"""Each column's role: the one that the user set, or else a guess."""

from dataclasses import dataclass
from functools import lru_cache

from analysis.study.model import Study
from analysis.study.role_guessing import guessed_role
from analysis.study.role_names import Role


@dataclass(frozen=True)
class ColumnRole:
    role: Role
    reason: str


@lru_cache(maxsize=4)
def roles_of(study: Study) -> dict[str, ColumnRole]:
    """For each column of people, pictures or trials: `design` if fixed before the trial, or else `outcome`."""
    names = [name for name in study.trials if name not in ("participant", "stimulus", "trial")]
    return {name: ColumnRole(*guessed_role(study, name)) for name in names}
