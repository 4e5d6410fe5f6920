"""A study's kinds in its folder: their names in one file, and their maps in another."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from annotated_types import Interval
from pydantic import Field

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.files import changing, write_atomically
from analysis._base.records import record_bytes, record_from
from analysis.study.changes import SavedFile, StaleChangeError, change, folder_of
from analysis.study.kinds import Kinds
from analysis.study.known_pictures import take_present_format
from analysis.study.model import Study
from analysis.study.seen import KINDS_FILE

LONGEST_NAME = 40


@dataclass(frozen=True)
class _Entry:
    names: tuple[str, ...]
    model: str
    fixations: int
    pictures: int
    seed: int
    file: Annotated[str, Field(pattern=r"^kinds-[0-9a-f]{12}\.npz$")]

    @classmethod
    def of(cls, kinds: Kinds) -> "_Entry":
        return cls(**{each.name: getattr(kinds, each.name) for each in fields(cls)})


def _each_kind(entry: _Entry | None) -> dict[str, object]:
    names = enumerate(entry.names, 1) if entry else ()
    return {f"kind {number}": (name, entry and entry.file) for number, name in names}


KINDS: SavedFile[_Entry | None] = SavedFile(
    name=KINDS_FILE,
    empty=None,
    parse=partial(record_from, kind=_Entry),
    to_bytes=lambda entry: record_bytes(entry) if entry else None,
    things=_each_kind,
    cure="Correct it, or delete it and find the kinds again.",
    needs_same_data=False,
    is_part_of_study=True,
)


def kinds_in(folder: Path) -> Kinds | None:
    if (entry := KINDS.read(folder)) is None:
        return None
    content = b""
    with suppress(OSError):  # Whatever needs the maps says so, and the rest of the study works.
        content = (folder / entry.file).read_bytes()
    return Kinds(**vars(entry), content=content)


def write_kinds(folder: Path, kinds: Kinds | None) -> None:
    """Into a new study."""
    if kinds:
        write_atomically(folder / kinds.file, kinds.content)
        KINDS.write(folder, _Entry.of(kinds))


def with_kinds(study: Study, changed: Callable[[Kinds | None], Kinds | None]) -> Study:
    """The study with what `changed` makes of its kinds, which are saved if it has a folder."""
    if study.folder is None:
        return replace(study, kinds=changed(study.kinds))
    folder = folder_of(study)

    def saved(_entry: _Entry | None) -> _Entry | None:
        if (kinds := changed(kinds_in(folder))) is None:
            return None
        if kinds.content:
            write_atomically(folder / kinds.file, kinds.content)
        take_present_format(folder)
        return _Entry.of(kinds)

    try:
        change(study, KINDS, saved)
    finally:
        _remove_unlisted(folder)
    return replace(study, kinds=kinds_in(folder))


def _remove_unlisted(folder: Path) -> None:
    with changing(folder):
        entry = KINDS.read(folder)
        for path in folder.glob(f"kinds-{'[0-9a-f]' * 12}.npz"):
            if not entry or path.name != entry.file:
                path.unlink(missing_ok=True)


def kinds_of(study: Study) -> Kinds:
    if study.kinds is None:
        raise GazediffError("The study's kinds have not been found yet. The Content page finds them.")
    return study.kinds


def name_kind(study: Study, kind: int, name: str) -> Study:
    """Give a kind the name by which sentences and figures call it. No number changes.

    Parameters
    ----------
    study
        A study that has its kinds. If it has a folder, the name is saved there.
    kind
        The kind's number, from 1.
    name
        Its name, of at most 40 characters. An empty one takes the name away.

    Returns
    -------
    Study
        The study with that name.

    Examples
    --------
    >>> name_kind(find_kinds(pictured, 3), 2, "discs").kinds.names
    ('', 'discs', '')
    """
    kind = checked("kind", kind, Annotated[int, Interval(ge=1, le=len(kinds_of(study).names))])
    name = " ".join(checked("name", name, str).split())
    if len(name) > LONGEST_NAME:
        raise GazediffError(f"A kind's name has at most {LONGEST_NAME} characters, so that it fits a figure.")
    if (numbered := re.fullmatch(r"kind ?(\d+)", name.casefold())) and int(numbered[1]) != kind:
        raise GazediffError(f"'{name}' would pass for another kind than kind {kind}. Choose another name.")

    def named(kinds: Kinds | None) -> Kinds:
        if kinds is None:
            raise StaleChangeError(f"kind {kind}")
        for number, other in enumerate(kinds.names, 1):
            if name and number != kind and other.casefold() == name.casefold():
                raise GazediffError(f"Kind {number} is already called '{other}'. Choose another name.")
        return replace(kinds, names=(*kinds.names[: kind - 1], name, *kinds.names[kind:]))

    return with_kinds(study, named)
