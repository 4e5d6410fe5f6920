"""Tables with a shape in each row: gazediff's own CSV, and corners as people and other programs name them."""

import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis.importing.numbers import parse_numbers
from analysis.importing.roi_files.drawn import AREALESS_TYPES, Drawn, Found, Frame, frame_of, no_area
from analysis.importing.roi_files.table_columns import (
    EDGES,
    KNOWN,
    LAYOUTS,
    NUMBERS,
    TEXTS,
    columns_of,
    corner_roles,
)
from analysis.importing.tables import Table, squeezed
from analysis.study.csv_text import to_csv
from analysis.study.rois.entries import BOX_NUMBERS
from analysis.study.rois.shapes import Ellipse, Polygon, Rectangle, Roi, Shape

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


def recognises(path: Path) -> bool:
    roles = columns_of(Table.open(path, KNOWN).header).keys()
    return "points" in roles or bool(corner_roles(roles)) or any(roles >= {*each} for each in LAYOUTS)


def not_recognised(path: Path) -> GazediffError:
    table = Table.open(path, KNOWN)
    roles = columns_of(table.header)
    nearest = max(LAYOUTS, key=lambda layout: len(roles.keys() & layout))
    return GazediffError(
        f"{path.name} has no column {listed(role for role in nearest if role not in roles)}, and is no other "
        f"file of ROIs that gazediff reads. {table.describe_columns()}"
    )


def read(path: Path) -> Found:
    cells = Table.open(path, KNOWN).read()
    columns = columns_of(cells.columns)
    if unused := [name for name in cells if name not in columns.values()]:
        yield f"{path.name}: column {listed(unused, most=20)} is not used."
    # Reports repeat each area for every trial.
    cells = cells[list(columns.values())].drop_duplicates()
    numbers = parse_numbers(cells[[name for role, name in columns.items() if role not in TEXTS]], path.name)
    table = cells.assign(**numbers).set_axis(list(columns), axis="columns")
    _require_pixels(table, columns, path.name)
    # Data Viewer's reports have IA_LEFT and so on.
    is_report = squeezed(columns.get("left", "")) == "ialeft"
    usual: Frame = "screen" if is_report else "image" if "rx" in columns else "unsaid"
    for line, cells_of_row in table.to_dict("index").items():
        place = f"{path.name}, line {line}"
        row = {role: value for role, value in cells_of_row.items() if not pd.isna(value)}
        if row.get("stimulus") == "":
            raise GazediffError(f"{place} names no image. Fill in '{columns['stimulus']}' in every row.")
        shape = _shape(row, place)
        yield Drawn(place, row.get("stimulus"), row.get("roi"), shape, _frame(row, place) or usual)


def _require_pixels(table: pd.DataFrame, columns: dict[str, str], source: str) -> None:
    cure = "Give pixels from the picture's top left."
    if percentages := [name for name in columns.values() if "%" in name]:
        raise GazediffError(f"{source} has percentages in {listed(percentages)}. {cure}")
    has_edges = columns.keys() >= {*EDGES} and "top" in columns["top"]
    if has_edges and ((table["top"] > table["bottom"]) & (table["left"] < table["right"])).all():
        raise GazediffError(f"{source} has each top greater than its bottom, as if y ran upwards. {cure}")


def _frame(row: dict[str, Any], place: str) -> Frame | None:
    """None where the row does not say."""
    said = row.get("coordinates", "").lower()
    if said not in ("", "image", "screen"):
        raise GazediffError(f"{place}: 'coordinates' is image or screen, not '{said[:40]}'.")
    if said == "screen":
        return "screen"
    if {"image_width", "image_height"} <= row.keys():
        return frame_of(row["image_width"], row["image_height"])
    # Beside all four edges, a width that is not the box's own is the picture's, as detection data sets have it.
    if {"left", "right", "width", "height"} <= row.keys():
        box_width = abs(row["right"] - row["left"])
        if row["width"] > box_width + 1:
            return frame_of(row["width"], row["height"])
    return said or None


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
        rows.append(
            numbers | {"stimulus": roi.stimulus, "roi": roi.name, "shape": roi.shape.kind, "points": points}
        )
    return to_csv(pd.DataFrame(rows, columns=_OWN_COLUMNS))
