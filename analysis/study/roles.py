"""Each column's role: the one that the user set, or else a guess."""

from dataclasses import dataclass, replace
from functools import lru_cache

from analysis._base.checked import checked
from analysis._base.errors import GazediffError, listed
from analysis.study.changes import change
from analysis.study.choices import ROLES, with_own_choices
from analysis.study.model import Study
from analysis.study.role_guessing import guessed_role
from analysis.study.role_names import Role


@dataclass(frozen=True)
class ColumnRole:
    role: Role
    reason: str


@lru_cache(maxsize=4)
def roles_of(study: Study) -> dict[str, ColumnRole]:
    """Say of each column whether it was fixed before the trial, or records how the trial went.

    Only the first kind is tried as a confound, since the effect itself may cause the second.

    Parameters
    ----------
    study
        The study.

    Returns
    -------
    dict
        For each column, its `role`, which is "design" or "outcome", and the `reason` for that.

    Examples
    --------
    >>> roles_of(study)["condition"].role
    'design'
    """
    return {
        name: ColumnRole(study.roles[name], "set by you") if name in study.roles else _guessed(study, name)
        for name in _names(study)
    }


def set_role(study: Study, column: str, role: Role | None) -> Study:
    """Correct the role that was guessed for a column, and save that with the study.

    Parameters
    ----------
    study
        The study.
    column
        The column's name.
    role
        "design" if it was fixed before the trial, or "outcome" if it was not. None goes back to the guess.

    Returns
    -------
    Study
        The study with that role.

    Examples
    --------
    >>> roles_of(set_role(save_study(study, "copy"), "condition", "design"))["condition"].reason
    'set by you'
    """
    column, role = checked("column", column, str).lower(), checked("role", role, Role | None)
    if column not in _names(study):
        known = f"Use {listed(_names(study))}." if _names(study) else "It has none."
        raise GazediffError(f"The study has no column '{column}' that can have a role. {known}")
    if study.folder is None:
        return replace(study, roles=_with(dict(study.roles), column, role))
    change(study, ROLES, lambda saved: _with(saved, column, role))
    return with_own_choices(study)


def _with(roles: dict[str, Role], column: str, role: Role | None) -> dict[str, Role]:
    others = {name: each for name, each in roles.items() if name != column}
    return others | {column: role} if role else others


def _names(study: Study) -> list[str]:
    return [name for name in study.trials if name not in ("participant", "stimulus", "trial")]


def _guessed(study: Study, name: str) -> ColumnRole:
    role, evidence = guessed_role(study, name)
    return ColumnRole(role, f"guessed: {evidence}")
