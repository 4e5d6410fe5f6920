"""All that an import may be told. The study keeps it, so that more participants are added alike."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from analysis._base.errors import GazediffError, listed, require_range
from analysis._base.interface import in_its_words
from analysis._base.records import adapter_for
from analysis.importing.name_patterns import name_pattern
from analysis.importing.options import BEFORE_PICTURE, COORDINATES, EYES, OPTIONS, PLACEMENTS, TIME_UNITS_MS
from analysis.importing.tables import column_key
from analysis.study.columns import NUMBER_COLUMNS
from analysis.study.events.detector import DETECTORS, Detector
from analysis.study.model import MAX_SIDE_PX
from analysis.study.viewings import TRIAL_COLUMNS

PATTERNS = ("trial_start", "image_onset", "trial_end")
_NO_NAMES_OF_EVENTS = (*TRIAL_COLUMNS, *NUMBER_COLUMNS, "session", "time", "end")

_CHOICES: dict[str, Collection[str]] = {
    "coordinates": COORDINATES,
    "time_unit": TIME_UNITS_MS,
    "eye": EYES,
    "before_picture": BEFORE_PICTURE,
}
_ALLOWED = {
    "stimuli": "the path of a folder",
    "design": "the path of a table",
    "placement": f"one of {listed(PLACEMENTS)}, or (left, top, width, height) on the screen with sides above 0",
    "columns": "a dictionary from each role to its column's name or number",
    "target": "a selector, such as '#picture'",
    "r_object": "a name",
    "file_names": "a pattern, such as 'rec_{participant}_{stimulus}'",
    "split": "a dictionary from each column to a pattern, such as '{group}_*'",
    "events": "a dictionary from each new column to its message's pattern, such as {'word': 'TARGET_ONSET'}",
    "detector": f"a Detector, or one of {listed(DETECTORS)}",
    **dict.fromkeys(("size_px", "screen_px"), "(width, height) in whole pixels"),
    **dict.fromkeys(("px_per_degree", "screen_width_cm", "distance_cm"), "a number"),
    **dict.fromkeys(PATTERNS, "a regular expression, as text"),
    **dict.fromkeys(
        ("skip_unmatched", "skip_faulty", "skip_other_files", "allow_truncated"), "True or False"
    ),
    **{name: f"one of {listed(choices, 10)}" for name, choices in _CHOICES.items()},
}


@dataclass(frozen=True, kw_only=True)
class ImportSettings:
    """All that an import may be told. `import_study` and `study_from_table` take these as keywords.

    The study keeps them, so that more participants are added in the same way. The manual's page on importing has
    examples of each.

    Parameters
    ----------
    stimuli
        The folder of the pictures.
    design
        A table with further columns for the participants, images or trials.
    size_px
        The width and height of images that have no picture.
    screen_px
        The screen's width and height.
    px_per_degree
        The images' pixels in one degree of visual angle.
    screen_width_cm, distance_cm
        The screen's width and the viewing distance, from which that number can be worked out instead.
    placement
        Where the picture sat on the screen: "centre", "fill", "fit", or its left, top, width and height.
    coordinates
        What the positions count from, such as the "image" or the "screen".
    columns
        The files' own column for each role, as in {"x": "FIX_X"}.
    file_names
        The fields in the files' names, as in "rec_{participant}_{stimulus}".
    split
        For a column, the factors that its parts hold, as in {"participant": "{group}_*"}.
    time_unit
        The unit of a table's times.
    eye
        Which eye to use, if both were tracked.
    trial_start, image_onset, trial_end
        Regular expressions for the messages that mark those moments.
    events
        For each new column, the pattern of the message whose time it keeps.
    before_picture
        What happens to a fixation that began before the picture, or outlasted it.
    target
        The picture's selector among WebGazer's targets.
    r_object
        The name of the table with the gaze, in an R file that has several.
    detector
        How to find fixations in the samples. None takes the tracker's own fixations, where it gives any.
    skip_unmatched, skip_faulty, skip_other_files
        Whether to leave out, and not refuse, trials without a picture, faulty trials, and files whose names do not
        fit.
    allow_truncated
        Whether to keep the whole recordings of a file that is cut short.

    Examples
    --------
    >>> ImportSettings(size_px=[1024, 768], columns={"x": "FIX_X"}).columns
    (('x', 'FIX_X'),)
    """

    stimuli: Path | None = None
    design: Path | None = None
    size_px: tuple[int, int] | None = None
    screen_px: tuple[int, int] | None = None
    px_per_degree: float | None = None
    screen_width_cm: float | None = None
    distance_cm: float | None = None
    # A name, or left, top, width and height on the screen
    placement: str | tuple[float, float, float, float] = "auto"
    coordinates: str = "auto"
    columns: tuple[tuple[str, str], ...] = ()  # (role, the files' name for it)
    file_names: str = ""
    split: tuple[tuple[str, str], ...] = ()  # (column, pattern)
    time_unit: str = "ms"
    eye: str = "auto"
    trial_start: str = ""
    image_onset: str = ""
    trial_end: str = ""
    events: tuple[tuple[str, str], ...] = ()  # (new column, the pattern of the message whose time it keeps)
    before_picture: str = "clip"
    target: str = ""  # the picture's selector among WebGazer's targets
    r_object: str = ""  # the table with the gaze, in an R file that has several
    detector: Detector | None = None  # None takes the tracker's own fixations, where it gives any
    skip_unmatched: bool = False
    skip_faulty: bool = False
    skip_other_files: bool = False
    allow_truncated: bool = False

    def __post_init__(self) -> None:
        for each in fields(self):
            object.__setattr__(self, each.name, _checked(each.name, each.type, getattr(self, each.name)))
        for name in ("size_px", "screen_px"):
            for side_px in getattr(self, name) or ():
                require_range(f"Each side of {_called(name)}", side_px, 1, MAX_SIDE_PX)
        if (self.screen_width_cm is None) != (self.distance_cm is None):
            raise GazediffError("Give both the screen's width and the viewing distance, or neither.")
        for name in ("screen_width_cm", "distance_cm"):
            if getattr(self, name) is not None:
                require_range(_called(name), getattr(self, name), 1, 5_000)
        if len({role.lower() for role, _ in self.columns}) < len(self.columns):
            raise GazediffError("One role is mapped to two columns. Keep one.")
        if len({column.lower() for _, column in self.columns}) < len(self.columns):
            raise GazediffError("One column is mapped to two roles. Keep one.")
        if len({column.lower() for column, _ in self.split}) < len(self.split):
            raise GazediffError("One column is split by two patterns. Put all its fields into one.")
        if self.file_names:
            name_pattern(self.file_names)
        for _, pattern in self.split:
            name_pattern(pattern)
        _check_events(self.events)
        patterns = {name.replace("_", " "): getattr(self, name) for name in PATTERNS}
        for name, pattern in (patterns | {f"event '{name}'": each for name, each in self.events}).items():
            try:
                re.compile(pattern)
            except re.error as error:
                raise GazediffError(
                    f"The pattern for the {name} is no regular expression: {error}."
                ) from error


def _check_events(events: tuple[tuple[str, str], ...]) -> None:
    names = [column_key(name) for name, _ in events]
    if not all(names) or not all(pattern for _, pattern in events):
        raise GazediffError("An event needs a name and its message's pattern, as in word=TARGET_ONSET.")
    if taken := [name for name in names if names.count(name) > 1 or name in _NO_NAMES_OF_EVENTS]:
        raise GazediffError(f"The name '{taken[0]}' is taken. Give the event another.")


def settings_of(given: Mapping[str, Any]) -> ImportSettings:
    names = [each.name for each in fields(ImportSettings)]
    if unknown := [name for name in given if name not in names]:
        raise GazediffError(
            f"There is no setting {listed(unknown)}. The settings are {listed(names, len(names))}."
        )
    return ImportSettings(**given)


def _called(name: str) -> str:
    if option := OPTIONS.get(name):
        return in_its_words(python=name, command=option.flag, page=f"“{option.label}”")
    return name


def _checked(name: str, kind: Any, value: Any) -> Any:
    """The value as the field's own type, from NumPy's numbers, lists, dictionaries or paths as text."""
    refusal = GazediffError(f"{_called(name)} must be {_ALLOWED[name]}, not {str(value)[:80]!r}.")
    try:
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if name in ("columns", "split", "events"):
            pairs = value.items() if isinstance(value, Mapping) else value or ()
            value = [(role, str(column)) for role, column in pairs]
        elif name == "detector" and isinstance(value, str):
            value = DETECTORS[value]
        elif name in ("stimuli", "design") and value == "":
            value = None
        value = adapter_for(kind).validate_python(value)
    except (ValueError, TypeError, KeyError) as error:
        raise refusal from error
    if name == "placement" and not isinstance(value, str):
        is_allowed = np.isfinite(value).all() and min(value[2:]) > 0
    else:
        is_allowed = value in {**_CHOICES, "placement": PLACEMENTS}.get(name, [value])
    if not is_allowed:
        raise refusal
    return value
