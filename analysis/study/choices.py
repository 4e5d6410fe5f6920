"""The files of what the user has decided about the data: exclusions, cleaning rules and roles."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from analysis._base.records import record_bytes, record_from
from analysis.study.changes import SavedFile
from analysis.study.cleaning_rules import NO_CLEANING, Cleaning
from analysis.study.exclusions import Exclusion
from analysis.study.model import Study
from analysis.study.role_names import Role
from analysis.study.saved_kinds import KINDS, kinds_in
from analysis.study.saved_maps import MAPS, maps_in
from analysis.study.seen import CLEANING_FILE, EXCLUSIONS_FILE, ROLES_FILE

Content = TypeVar("Content")
Exclusions = tuple[Exclusion, ...]
# Every set of rules that was applied and not undone. The last is in force.
Cleanings = tuple[Cleaning, ...]


def _file(
    name: str, kind: Any, empty: Content, noun: str, things: Callable[[Content], Mapping[str, object]]
) -> SavedFile[Content]:
    return SavedFile(
        name=name,
        empty=empty,
        parse=partial(record_from, kind=kind),
        to_bytes=partial(record_bytes, kind=kind),
        things=things,
        cure=f"Correct it, or delete it to take back every {noun}.",
        is_part_of_study=True,
    )


def _each_exclusion(exclusions: Exclusions) -> dict[str, object]:
    return {f"the exclusion of {each.describe()}": True for each in exclusions}


def _all_rules(cleanings: Cleanings) -> dict[str, object]:
    return {"the cleaning rules": record_bytes(cleanings, Cleanings)} if cleanings else {}


def _each_role(roles: dict[str, Role]) -> dict[str, object]:
    return {f"the role of '{column}'": role for column, role in roles.items()}


EXCLUSIONS: SavedFile[Exclusions] = _file(EXCLUSIONS_FILE, Exclusions, (), "exclusion", _each_exclusion)
CLEANINGS: SavedFile[Cleanings] = _file(CLEANING_FILE, Cleanings, (), "rule", _all_rules)
ROLES: SavedFile[dict[str, Role]] = _file(ROLES_FILE, dict[str, Role], {}, "role that was set", _each_role)


def with_own_choices(study: Study) -> Study:
    """The study with every choice that was saved through it, even if the caller did not keep the returned study."""
    if (folder := study.folder) is None:
        return study
    if EXCLUSIONS.name in study.seen.marks:
        study = replace(study, exclusions=EXCLUSIONS.read(folder))
    if CLEANINGS.name in study.seen.marks:
        study = replace(study, cleaning=(NO_CLEANING, *CLEANINGS.read(folder))[-1])
    if ROLES.name in study.seen.marks:
        study = replace(study, roles=ROLES.read(folder))
    if MAPS.name in study.seen.marks:
        study = replace(study, maps=maps_in(folder))
    if KINDS.name in study.seen.marks:
        study = replace(study, kinds=kinds_in(folder))
    return study
