"""The import's settings as text, the same on the command line and on the Data page."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from analysis import DETECTORS, GazediffError, ImportSettings
from analysis._base.cache import private_folder
from analysis.importing.geometry_columns import GEOMETRY_ROLES
from analysis.importing.roles import ROLES
from analysis.importing.settings import BEFORE_PICTURE, COORDINATES, EYES, PLACEMENTS, TIME_UNITS_MS
from dashboard.state.paths import typed_path


def _size(text: str) -> tuple[int, int]:
    width, height = text.lower().replace("×", "x").split("x")
    return int(width), int(height)


def _placement(text: str) -> Any:
    if text in PLACEMENTS:
        return text
    left, top, width, height = map(float, text.split(","))
    return left, top, width, height


def _assignments(text: str) -> list[tuple[str, str]]:
    """From text such as "a=b; c=d"."""
    pairs = (each.split("=", 1) for each in text.split(";") if each.strip())
    return [(name.strip(), value.strip()) for name, value in pairs]


@dataclass(frozen=True)
class Option:
    flag: str
    label: str
    hint: str  # the form of its value
    parse: Callable[[str], Any] = str
    choices: Collection[str] = ()


OPTIONS = {
    "stimuli": Option("--stimuli", "Folder of pictures", "DIR", typed_path),
    "design": Option("--design", "Design table", "TABLE", typed_path),
    "file_names": Option("--file-names", "Fields in the files' names", "NAMES"),
    "split": Option("--split", "Factors from parts of a column", "COLUMN=NAMES", _assignments),
    "size_px": Option("--size", "Size of images without a picture", "WxH", _size),
    "screen_px": Option("--screen", "Screen in pixels", "WxH", _size),
    "placement": Option(
        "--placement", "Where the picture sat", "centre|fill|fit|LEFT,TOP,WIDTH,HEIGHT", _placement
    ),
    "coordinates": Option("--coordinates", "Positions are", "", choices=COORDINATES),
    "px_per_degree": Option("--ppd", "Image pixels per degree", "N", float),
    "screen_width_cm": Option("--screen-width-cm", "Screen width (cm)", "N", float),
    "distance_cm": Option("--distance-cm", "Viewing distance (cm)", "N", float),
    "eye": Option("--eye", "Eye, if both were tracked", "", choices=EYES),
    "time_unit": Option("--time-unit", "A table's unit of time", "", choices=TIME_UNITS_MS),
    "before_picture": Option(
        "--before-picture", "A fixation across the picture's edges", "", choices=BEFORE_PICTURE
    ),
    "trial_start": Option("--trial-start", "Message at a trial's start", "PATTERN"),
    "image_onset": Option("--image-onset", "Message at the picture's onset", "PATTERN"),
    "trial_end": Option("--trial-end", "Message at a trial's end", "PATTERN"),
    "target": Option("--target", "The picture's WebGazer target", "SELECTOR"),
    "r_object": Option("--r-object", "The table in an R file", "NAME"),
    "detector": Option("--detector", "Detect fixations in the samples", "", choices=DETECTORS),
    "diameter_deg": Option("--diameter-deg", "Largest fixation (°)", "N", float),
    "least_ms": Option("--least-ms", "Shortest fixation (ms)", "N", float),
}
SWITCHES = {
    "skip_unmatched": Option("--skip-unmatched", "Leave out trials whose image has no picture", ""),
    "skip_faulty": Option(
        "--skip-faulty", "Leave out faulty trials, such as those whose fixations overlap", ""
    ),
    "skip_other_files": Option("--skip-other-files", "Pass over files whose names do not fit", ""),
    "allow_truncated": Option(
        "--allow-truncated", "Keep the whole recordings of a file that is cut short", ""
    ),
}
# The page has a field for each of these roles, and one for all that else `--map` can say.
COLUMN_ROLES = (*ROLES, "eye", *GEOMETRY_ROLES)
OTHER_NAMES = Option("--map", "Other names", "NAME=COLUMN", _assignments)
_MAPPING = re.compile(r'--map (?:"([^="]+)=([^"]+)"|(\w+)=(?:"([^"]+)"|(\w+)))')


def settings_from(texts: Mapping[str, Any], columns: Iterable[tuple[str, str]]) -> ImportSettings:
    """From each option's text. An empty or absent one takes its default."""
    values: dict[str, Any] = {name: True for name in SWITCHES if texts.get(name)}
    for name, option in (OPTIONS | {"other_names": OTHER_NAMES}).items():
        if text := (texts.get(name) or "").strip():
            try:
                values[name] = option.parse(text)
            except ValueError as error:
                form = {"N": "a number", "WxH": "a size in pixels, such as 1024x768"}.get(
                    option.hint, option.hint
                )
                raise GazediffError(f"{option.label} ({option.flag}): '{text}' is not {form}.") from error
    changes = {name: values.pop(name) for name in ("diameter_deg", "least_ms") if name in values}
    if changes or "detector" in values:
        values["detector"] = replace(DETECTORS[values.get("detector", "default")], **changes)
    columns = (*columns, *values.pop("other_names", ()))
    return ImportSettings(**values, columns=columns)


def for_the_page(message: str) -> str:
    """The library's advice names the command line's options, and the page has controls for them."""
    for option in (*OPTIONS.values(), *SWITCHES.values()):
        message = message.replace(f" ({option.flag}):", ":")
        if option.choices:
            choices = "|".join(map(re.escape, sorted(option.choices, key=len, reverse=True)))
            message = re.sub(rf"{option.flag} ({choices})\b", rf"“{option.label}” set to “\1”", message)
        message = re.sub(rf"{option.flag}( {re.escape(option.hint)})?(?![\w-])", f"“{option.label}”", message)
    message = re.sub(r" \(in Python, .*?\)", "", message)
    for name, label in COORDINATES.items():
        message = message.replace(f"“Positions are” set to “{name}”", f"“Positions are” set to “{label}”")
    message = _MAPPING.sub(_mapping_on_the_page, message.replace(" (--map):", ":"))
    # The folder that an upload is kept in means nothing to the user.
    message = re.sub(re.escape(str(private_folder("uploads"))) + r"[/\\][0-9a-f-]{36}[/\\]", "", message)
    return message.replace("with `gazediff rois STUDY --add FILE`", "on the ROI sensitivity page")


def _mapping_on_the_page(found: re.Match[str]) -> str:
    role, column = filter(None, found.groups())
    if role not in COLUMN_ROLES:
        return f"“{role}={column}” in “{OTHER_NAMES.label}” under Columns"
    return (
        f"“{role}” under Columns"
        if column in ("COLUMN", "NUMBER")
        else f"“{column}” as “{role}” under Columns"
    )


@contextmanager
def worded_for_the_page() -> Iterator[None]:
    try:
        yield
    except GazediffError as error:
        raise GazediffError(for_the_page(str(error))) from error
