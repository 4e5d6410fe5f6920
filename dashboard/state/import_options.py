"""The import's settings from text, and which of them the Data page's tabs have."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from analysis import DETECTORS, GazediffError, ImportSettings
from analysis.interface.addresses import with_decimal_point
from analysis.interface.importing import (
    ADD_COMMAND,
    COLUMNS,
    GEOMETRY_ROLES,
    OPTIONS,
    PLACEMENTS,
    ROLES,
    SWITCHES,
)
from analysis.interface.storage import private_folder
from analysis.interface.words import OTHER_NAMES, Interface, Option, in_its_words, worded_for
from dashboard.state.paths import typed_path

# The page has a field for each of these roles, and one for all others.
COLUMN_ROLES = (*ROLES, "eye", *GEOMETRY_ROLES)
_OTHER_NAMES = Option("columns", COLUMNS.flag, OTHER_NAMES, "NAME=COLUMN")
_ON_THE_ADD_TAB = [
    each for each in (*OPTIONS.values(), *SWITCHES.values(), COLUMNS) if each.home == ADD_COMMAND
]


def on_the_import_tab() -> AbstractContextManager[None]:
    return worded_for(Interface("page", role_fields=COLUMN_ROLES, uploads=private_folder("uploads")))


def on_the_add_tab() -> AbstractContextManager[None]:
    return worded_for(Interface("page", _ON_THE_ADD_TAB, role_fields=(), uploads=private_folder("uploads")))


def _number(text: str) -> float:
    return float(with_decimal_point(text))


def _size(text: str) -> tuple[int, int]:
    width, height = text.lower().replace("×", "x").split("x")
    return int(width), int(height)


def _placement(text: str) -> Any:
    if text in PLACEMENTS:
        return text
    left, top, width, height = map(_number, text.split(";" if ";" in text else ","))
    return left, top, width, height


def _assignments(text: str) -> list[tuple[str, str]]:
    """From text such as "a=b; c=d"."""
    pairs = (each.split("=", 1) for each in text.split(";") if each.strip())
    return [(name.strip(), value.strip()) for name, value in pairs]


# By the form of an option's value. Any other stays text.
_PARSERS: dict[str, Callable[[str], Any]] = {
    "DIR": typed_path,
    "TABLE": typed_path,
    "COLUMN=NAMES": _assignments,
    "NAME=COLUMN": _assignments,
    "NAME=PATTERN": _assignments,
    "WxH": _size,
    "N": _number,
    OPTIONS["placement"].hint: _placement,
}
_FORMS = {"N": "a number", "WxH": "a size in pixels, such as 1024x768"}


def _parsed(option: Option, text: str) -> Any:
    try:
        return _PARSERS.get(option.hint, str)(text)
    except ValueError as error:
        name = in_its_words(
            python=option.argument, command=f"{option.label} ({option.flag})", page=option.label
        )
        raise GazediffError(f"{name}: '{text}' is not {_FORMS.get(option.hint, option.hint)}.") from error


def other_names_in(text: str | None) -> tuple[tuple[str, str], ...]:
    return tuple(_parsed(_OTHER_NAMES, text or ""))


def settings_from(texts: Mapping[str, Any], columns: Iterable[tuple[str, str]]) -> ImportSettings:
    """From each option's text. An empty or absent one takes its default."""
    values: dict[str, Any] = {name: True for name in SWITCHES if texts.get(name)}
    for name, option in (OPTIONS | {"other_names": _OTHER_NAMES}).items():
        if text := (texts.get(name) or "").strip():
            values[name] = _parsed(option, text)
    changes = {name: values.pop(name) for name in ("diameter_deg", "least_ms") if name in values}
    if changes or "detector" in values:
        values["detector"] = replace(DETECTORS[values.get("detector", "default")], **changes)
    columns = (*columns, *values.pop("other_names", ()))
    return ImportSettings(**values, columns=columns)
