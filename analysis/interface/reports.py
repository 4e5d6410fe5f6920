"""Pins, the planned test, and a report's contents and files."""

from analysis.reporting.abstract import disagreement, name_of
from analysis.reporting.contents import Contents, contents_of, current_requests, identity_of
from analysis.reporting.folder import file_stem, table_bytes, write_export, written_files
from analysis.reporting.pins import (
    MAX_NOTE_CHARS,
    PINS,
    Pin,
    Pins,
    add_pin,
    pins_of,
    remove_pin,
    result_at_hand,
    set_note,
    swap_pins,
)
from analysis.reporting.planned import PLANNED, is_test
from analysis.reporting.report import usual_comparison

__all__ = [
    "MAX_NOTE_CHARS",
    "PINS",
    "PLANNED",
    "Contents",
    "Pin",
    "Pins",
    "add_pin",
    "contents_of",
    "current_requests",
    "disagreement",
    "file_stem",
    "identity_of",
    "is_test",
    "name_of",
    "pins_of",
    "remove_pin",
    "result_at_hand",
    "set_note",
    "swap_pins",
    "table_bytes",
    "usual_comparison",
    "write_export",
    "written_files",
]
