"""Tables with a shape in each row: gazediff's own CSV, and corners as people and other programs name them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis.importing.numbers import parse_numbers
from analysis.importing.roi_files.choices import RoiFileChoices
from analysis.importing.roi_files.drawn import (
    AREALESS_TYPES,
    CoordinateFrame,
    DrawnRoi,
    Found,
    PeriodMs,
    frame_of,
    no_area,
)
from analysis.importing.roi_files.options import as_role
from analysis.importing.roi_files.table_columns import (
    EDGES,
    LAYOUTS,
    NUMBERS,
    TEXTS,
    TIMES,
    WHERE,
    columns_of,
    corner_roles,
    header_for,
    is_in_seconds,
    occasions_in,
    opened,
)
from analysis.importing.roi_files.trial_columns import refuse_slips, with_trial_columns
from analysis.importing.tables import squeezed
from analysis.study.csv_text import to_csv
from analysis.study.rois.entries import BOX_NUMBERS
from analysis.study.rois.shapes import EVERY_IMAGE, Ellipse, Polygon, Rectangle, Roi, Shape

_OWN_COLUMNS = ("stimulus", "roi", "shape", *BOX_NUMBERS, "angle_deg", "points")
_KINDS: dict[str, type[Shape]] = {
    "ellipse": Ellipse,
    "circle": Ellipse,
    "oval": Ellipse,
    "rectangle": Rectangle,
    "rect": Rectangle,
    "box": Rectangle,
    "square": Rectangle,
    "polygon": Polygon,
}


def recognises(path: Path, choices: RoiFileChoices) -> bool:
    roles = columns_of(opened(path, choices.columns), choices.columns).keys()
    return "points" in roles or bool(corner_roles(roles)) or any(roles >= {*each} for each in LAYOUTS)


def not_recognised(path: Path, choices: RoiFileChoices) -> GazediffError:
    table = opened(path, choices.columns)
    roles = columns_of(table, choices.columns)
    nearest = max(LAYOUTS, key=lambda layout: len(roles.keys() & layout))
    if not roles.keys() & nearest:
        nearest = EDGES
    missing = [role for role in nearest if role not in roles]
    return GazediffError(
        f"{path.name} has no column {listed(missing)}, and is no other file of ROIs that gazediff reads. "
        f"{table.describe_columns()} Say which is which, with {as_role(missing[0])} and so on."
    )


def read(path: Path, choices: RoiFileChoices) -> Found:
    file = opened(path, choices.columns)
    all_cells, columns = file.read(), columns_of(file, choices.columns)
    # Data Viewer's reports have IA_LEFT and so on, and all of each trial's variables, which choose nothing.
    is_report = squeezed(columns.get("left", "")) == "ialeft"
    if choices.study and not is_report:
        columns = with_trial_columns(all_cells, columns, choices.study)
        refuse_slips(all_cells, columns, choices.study, path.name)
    of_trials = [role for role in columns if role.startswith(WHERE)]
    times = [columns[role] for role in TIMES if role in columns]
    if choices.ignore_times:
        columns = {role: name for role, name in columns.items() if role not in TIMES}
    unused = [name for name in all_cells if name not in columns.values()]
    if unused:
        yield f"{path.name}: column {listed(unused, most=20)} is not used."
    # Reports repeat each area for every trial.
    cells = all_cells[list(columns.values())].drop_duplicates()
    of_numbers = [name for role, name in columns.items() if role not in TEXTS and role not in of_trials]
    numbers = parse_numbers(cells[of_numbers], path.name)
    table = cells.assign(**numbers).set_axis(list(columns), axis="columns")
    _require_pixels(table, columns, path.name)
    occasions = occasions_in(unused) + times[:1]
    differs_with = _changing(all_cells, columns, occasions, is_report)
    usual: CoordinateFrame = "screen" if is_report else "image" if "rx" in columns else "unsaid"
    for line, cells_of_row in table.to_dict("index").items():
        place = f"{path.name}, line {line}"
        row = {role: value for role, value in cells_of_row.items() if not pd.isna(value)}
        where = tuple((role.removeprefix(WHERE), row[role]) for role in of_trials if row[role])
        if row.get("stimulus") == "" and where:
            row["stimulus"] = EVERY_IMAGE
        if row.get("stimulus") == "":
            raise GazediffError(f"{place} names no image. Fill in '{columns['stimulus']}' in every row.")
        image, name, shape = row.get("stimulus"), row.get("roi"), _shape(row, place)
        if line in differs_with:
            # One note is enough for all of its rows.
            place, shape = path.name, f"changes with '{differs_with[line]}'"
            if differs_with[line] not in times:
                shape += f". If that is a column of the trials, say which with {as_role(WHERE + 'NAME')}"
            if image is None:
                shape += f". If the rows are of several images, name that column with {as_role('stimulus')}"
        frame, contents = _frame(row, place) or usual, row.get("slot_contents", "")
        yield DrawnRoi(place, image, name, shape, frame, _shown_ms(row, columns), where, contents)


def _changing(
    cells: pd.DataFrame, columns: dict[str, str], occasions: list[str], is_report: bool
) -> dict[int, str]:
    """For each line of an ROI that is not the same in every trial, or at every moment, the column that says so."""

    def numbered(roles: Iterable[str]) -> pd.Series:
        names = [columns[role] for role in roles if role in columns]
        return cells.groupby(names).ngroup() if names else pd.Series(0, cells.index)

    trials = ["stimulus", *(role for role in columns if role.startswith(WHERE))]
    image, roi = numbered(trials), numbered([*trials, "roi"])
    shape = numbered(role for role in columns if role not in TIMES)
    changing: dict[int, str] = {}
    for name in occasions:
        differs = _distinct(shape, roi, cells[name]) < _distinct(shape, roi)
        # A report lists all the areas of each trial, so one that is missing was not there.
        if is_report and squeezed(name).startswith("trial"):
            differs |= _distinct(cells[name], roi) < _distinct(cells[name], image)
        changing |= dict.fromkeys(cells.index[roi.isin(roi[differs])], name)
    return changing


def _distinct(values: pd.Series, *groups: pd.Series) -> pd.Series:
    """For each row, how many different values its group has."""
    return values.groupby(list(groups)).transform("nunique")


def _shown_ms(row: dict[str, Any], columns: dict[str, str]) -> PeriodMs:
    times_ms = {
        role: row[role] * (1_000 if is_in_seconds(columns[role]) else 1) for role in TIMES if role in row
    }
    return times_ms.get("start", 0), times_ms.get("end", math.inf)


def _require_pixels(table: pd.DataFrame, columns: dict[str, str], source: str) -> None:
    cure = "Give pixels from the picture's top left."
    if percentages := [name for name in columns.values() if "%" in name]:
        raise GazediffError(f"{source} has percentages in {listed(percentages)}. {cure}")
    has_edges = columns.keys() >= {*EDGES} and "top" in columns["top"]
    if has_edges and ((table["top"] > table["bottom"]) & (table["left"] < table["right"])).all():
        raise GazediffError(f"{source} has each top greater than its bottom, as if y ran upwards. {cure}")


def _frame(row: dict[str, Any], place: str) -> CoordinateFrame | None:
    """The coordinates that a row's numbers are in, or None if the row does not say."""
    said = row.get("coordinates", "").lower()
    if said not in ("", "image", "screen"):
        raise GazediffError(f"{place}: 'coordinates' is image or screen, not '{said[:40]}'.")
    if said == "screen":
        return "screen"
    if {"image_width", "image_height"} <= row.keys():
        return frame_of(row["image_width"], row["image_height"])
    if {*EDGES, "width", "height"} <= row.keys():
        return _frame_beside_edges(row, place) or said or None
    return said or None


def _frame_beside_edges(row: dict[str, Any], place: str) -> CoordinateFrame | None:
    """Beside all four edges, a size is the box's own or, as detection data sets have it, its picture's."""
    width, height = row["width"], row["height"]
    box_width, box_height = abs(row["right"] - row["left"]), abs(row["bottom"] - row["top"])
    if abs(width - box_width) <= 1 and abs(height - box_height) <= 1:
        return None
    if max(row["left"], row["right"]) <= width + 1 and max(row["top"], row["bottom"]) <= height + 1:
        return frame_of(width, height)
    raise GazediffError(
        f"{place}: by its edges the box is {box_width:g}x{box_height:g}, but its width and height say "
        f"{width:g}x{height:g}. Choose one, with {as_role('right')} or with {as_role('width')}. If that is the size "
        f"of the picture, use {as_role('image_width')} and {as_role('image_height')}."
    )


def _shape(row: dict[str, Any], place: str) -> Shape | str:
    named = row.get("shape", "").lower()
    if named in AREALESS_TYPES:
        return no_area(named)
    if named and named not in _KINDS:
        raise GazediffError(f"{place}: the shape is ellipse, rectangle or polygon, not '{named[:40]}'.")
    kind = _KINDS.get(named)
    corners = [row[role] for role in corner_roles(row)]
    if row.get("points") and kind in (Polygon, None):
        return _polygon(row["points"], place)
    if corners and len(corners) % 2 == 0:
        # Four corners of a rectangle may be turned, so only two make a box.
        if kind is Ellipse:
            return Ellipse.around(corners)
        return Rectangle.around(corners) if len(corners) == 4 else Polygon.through(corners)
    for layout, usual in LAYOUTS.items():
        if row.keys() >= {*layout} and kind is not Polygon:
            box = _box(Ellipse if (kind or usual) is Ellipse else Rectangle, layout, row)
            return replace(box, angle_deg=row.get("angle_deg", 0))
    if row.keys() & NUMBERS or corners or row.get("points"):
        raise GazediffError(f"{place} lacks a number for its position or size.")
    return "has no position"


def _box(box: type[Ellipse | Rectangle], layout: tuple[str, ...], row: dict[str, Any]) -> Ellipse | Rectangle:
    numbers = [row[role] for role in layout]
    match layout:
        case ("cx", "cy", "rx", "ry"):
            return box(*numbers)
        case ("cx", "cy", "width", "height"):
            return box(row["cx"], row["cy"], row["width"] / 2, row["height"] / 2)
        case (_, _, "radius"):
            return box(numbers[0], numbers[1], row["radius"], row["radius"])
        case (_, _, "width", "height"):
            return box.from_corner(numbers)
    return box.around(numbers)


def _polygon(points: str, place: str) -> Polygon:
    # Without brackets, a comma may be a decimal mark.
    numbers = re.sub(r"[][(),;]", " ", points) if points[0] in "[(" else points
    try:
        return Polygon.through(numbers.split())
    except ValueError as error:
        raise GazediffError(f"{place}: 'points' must be x y x y ..., separated by spaces.") from error


def rois_to_csv(rois: Sequence[Roi]) -> str:
    rows = []
    for roi in rois:
        numbers = asdict(roi.shape)
        points = " ".join(str(value) for point in numbers.pop("points", ()) for value in point)
        own = {"stimulus": roi.stimulus, "roi": roi.name, "shape": roi.shape.kind, "points": points}
        where = {header_for(column): value for column, value in roi.where}
        rows.append(numbers | own | where | {"slot_contents": roi.contents})
    more = list(dict.fromkeys(header_for(column) for roi in rois for column, _ in roi.where))
    more += ["slot_contents"] if any(roi.contents for roi in rois) else []
    return to_csv(pd.DataFrame(rows, columns=[*_OWN_COLUMNS, *more]).fillna(dict.fromkeys(more, "")))
