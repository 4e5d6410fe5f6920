"""What a page was drawn from. It sends that back with each change, so that the library can refuse a stale one."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from analysis import GazediffError, Study
from analysis.interface.content import KINDS
from analysis.interface.reports import PINS, PLANNED
from analysis.interface.studies import CLEANINGS, EXCLUSIONS, MAPS, ROLES, SavedFile, Seen, folder_of

# An edit of an ROI names the shapes that it replaces, and needs no marks.
_FILES: tuple[SavedFile[Any], ...] = (EXCLUSIONS, CLEANINGS, ROLES, MAPS, KINDS, PINS, PLANNED)


def seen_by_page(study: Study) -> dict[str, Any]:
    """As JSON. Ask before drawing, so that it is never newer than what the page shows."""
    marks = {}
    for file in _FILES:
        with suppress(GazediffError):  # The page that shows a damaged file says so.
            is_held = file.is_part_of_study
            marks[file.name] = (
                file.marks_in(study.seen) if is_held else file.marks(file.read(folder_of(study)))
            )
    return {"data": study.seen.data, "marks": marks}


def as_seen(study: Study, seen: dict[str, Any] | None) -> Study:
    """The study for making a change from the page that sent `seen`."""
    return replace(study, seen=Seen(**seen or {}))
