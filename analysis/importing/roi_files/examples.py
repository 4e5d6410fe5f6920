"""A table of points that are, or are not, on a kind of thing."""

import math
import re
from pathlib import Path

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis.importing.numbers import parse_numbers
from analysis.importing.roi_files.images import Images
from analysis.importing.tables import TableFile
from analysis.study.csv_text import unescaped
from analysis.study.model import Study
from analysis.study.rois.searches import Example

_COLUMNS = {
    "stimulus": "(stimulus|stim|image|img|picture)(name|file|filename)?",
    "x": "x(px|pixels)?",
    "y": "y(px|pixels)?",
    "is": "is|isthing",
}
_LABELS = "label|class|category|answer|kind|type"
_ANSWERS = dict.fromkeys(("1", "yes", "y", "true"), True) | dict.fromkeys(("0", "no", "n", "false"), False)


def read_examples(source: Path | pd.DataFrame, study: Study) -> tuple[Example, ...]:
    """Without a column `is`, every point is on the thing."""
    is_file = isinstance(source, Path)
    table = (
        TableFile.open(source, _COLUMNS.values())
        if is_file
        else TableFile.of_frame("The table of examples", source)
    )
    cells = table.read()
    columns = {role: name for role, pattern in _COLUMNS.items() if (name := table.column(pattern))}
    if missing := [role for role in ("stimulus", "x", "y") if role not in columns]:
        raise GazediffError(
            f"{table.name} has no column {listed(missing)}. {table.describe_columns()} Examples need 'stimulus', "
            "'x' and 'y', and may have 'is'."
        )
    if "is" not in columns:
        _refuse_answers_elsewhere(cells.drop(columns=list(columns.values())), table.name)
    points_px = parse_numbers(cells[[columns["x"], columns["y"]]], table.name, table.is_typed)
    if len(points_px) > 1 and (points_px.abs() <= 1).all(axis=None):
        raise GazediffError(
            f"{table.name} seems to give x and y as fractions. Give them in the image's pixels."
        )
    images = Images(study.stimuli)
    examples: dict[object, Example] = {}
    for line, x, y in points_px.itertuples():
        place = f"{table.name}, {cells.index.name or 'line'} {line}"
        image = unescaped(cells.at[line, columns["stimulus"]])
        is_thing = _answer_in(cells.at[line, columns["is"]], place) if "is" in columns else True
        example = Example(images.find(image) or image, x, y, is_thing)
        check_example(study, example, place)
        if examples.setdefault(example[:3], example) != example:
            raise GazediffError(f"{place} gives an earlier point again, with the other answer. Keep one.")
    return tuple(examples.values())


def _as_answer(cell: str) -> bool | None:
    """A spreadsheet may have written 1 as 1.0 or 1,00."""
    whole, _, decimals = cell.lower().replace(",", ".").partition(".")
    return None if decimals.strip("0") else _ANSWERS.get(whole)


def _answer_in(cell: str, place: str) -> bool:
    if (answer := _as_answer(cell)) is None:
        raise GazediffError(
            f"{place} has {listed([cell])} in 'is'. Write 1 for the thing, and 0 for anything else."
        )
    return answer


def _refuse_answers_elsewhere(others: pd.DataFrame, source: str) -> None:
    """Under another heading, each no would silently count as a yes."""
    for name, cells in others.items():
        answers = {_as_answer(cell) for cell in cells if cell}
        has_labels = re.search(_LABELS, str(name), re.IGNORECASE) and cells.nunique() > 1
        if has_labels or (False in answers and None not in answers):
            raise GazediffError(
                f"{source}: if '{name}' says which points are on the thing, name it 'is'. "
                "It takes 1 and 0. If not, delete it."
            )


def check_example(study: Study, example: Example, place: str) -> None:
    if example.stimulus not in study.stimuli:
        raise GazediffError(
            f"{place} names the image {listed([example.stimulus])}, but the study has only {listed(study.stimuli)}."
        )
    stimulus = study.stimuli[example.stimulus]
    if stimulus.picture is None:
        raise GazediffError(f"{place} is on image '{stimulus.name}', which has no picture.")
    if math.isnan(example.x + example.y):
        raise GazediffError(f"{place} lacks x or y.")
    if not (0 <= example.x < stimulus.width_px and 0 <= example.y < stimulus.height_px):
        raise GazediffError(
            f"{place} is at {example.x:g}, {example.y:g}, which is off the {stimulus.width_px}x{stimulus.height_px} "
            f"picture '{stimulus.name}'. Give it in image pixels from the top-left."
        )
