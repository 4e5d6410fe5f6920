"""Which column of a table of ROIs says what."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from analysis._base.errors import GazediffError, listed
from analysis.importing.tables import TableFile, column_key, squeezed
from analysis.study.rois.entries import BOX_NUMBERS
from analysis.study.rois.shapes import Ellipse, Rectangle

WHERE = "where:"  # before a column of the trials, as a role or in a header
EDGES = ("left", "top", "right", "bottom")
_AREA = "aoi|roi|ia|region|area|object"
_PICTURE = "stimulus|stimuli|stim|image|img|picture|pic|media|scene"
_TIME_UNIT = "(ms|s|secs?|seconds)"
# Columns that tell one showing of a picture, or one moment of it, from another.
_OCCASION = (
    "(trial|participant|subject|subj|session|recording|recordingsession|block|condition|(key)?frame)"
    f"(id|index|number|num|nr|no|name|label)?|(time|timestamp){_TIME_UNIT}?"
)

# Each role's spellings once squeezed, the likeliest first.
TEXTS = {
    "stimulus": (f"({_PICTURE})(name|file|filename|path)?", "file(name|path)?", f"({_PICTURE})id"),
    "roi": (
        f"({_AREA})(name|label)",
        "aoi|roi|ia|(areaof|regionof)interest|interestarea",
        "name",
        "label",
        "region|object|(class|category)(name)?|word",
        f"({_AREA})?id",
    ),
    "shape": (f"({_AREA})?shape(type)?",),
    "points": ("points|vertices|polygon",),
    "coordinates": ("coordinates",),
    "slot_contents": ("slotcontents?",),
}
NUMBERS = {
    "left": "left|leftx|xleft|xmin|minx|xstart|startx|xfrom|(top|upper)leftx|x(top|upper)left|xtl|tlx",
    "top": "top|topy|ytop|ymin|miny|ystart|starty|yfrom|(top|upper)lefty|y(top|upper)left|ytl|tly",
    "right": "right|rightx|xright|xmax|maxx|xend|endx|xto|(bottom|lower)rightx|x(bottom|lower)right|xbr|brx",
    "bottom": "bottom|bottomy|ybottom|ymax|maxy|yend|endy|yto|(bottom|lower)righty|y(bottom|lower)right|ybr|bry",
    "x": "x|xpos|posx",
    "y": "y|ypos|posy",
    "width": "width|w|xsize|sizex",
    "height": "height|h|ysize|sizey",
    "cx": "cx|xc|cent(re|er)x|xcent(re|er)",
    "cy": "cy|yc|cent(re|er)y|ycent(re|er)",
    "rx": "rx|radiusx|xradius",
    "ry": "ry|radiusy|yradius",
    "radius": "r|radius",
    "angle_deg": "(angle|rotation)(deg|degrees)?",
    "image_width": f"({_PICTURE})(width|w)",
    "image_height": f"({_PICTURE})(height|h)",
}
TIMES = {
    "start": (f"({_AREA})?((starttime|onset(time)?){_TIME_UNIT}?|start{_TIME_UNIT})",),
    "end": (f"({_AREA})?((endtime|offsettime){_TIME_UNIT}?|(end|offset){_TIME_UNIT})",),
}
ROLES = (
    TEXTS
    | TIMES
    | {
        role: (f"({_AREA}|bbox|box|rect)?({spellings})(px|pix|pixels?)?",)
        for role, spellings in NUMBERS.items()
    }
)
_NUMBERED = r"[xy]\d+"  # Two numbered corners are a box, and more a polygon.
_KNOWN = [*(pattern for patterns in ROLES.values() for pattern in patterns), _NUMBERED]

# The columns that can give a box, and its shape where the row names none. A row takes the first that it fills.
LAYOUTS: dict[tuple[str, ...], type[Ellipse | Rectangle]] = {
    BOX_NUMBERS: Ellipse,
    EDGES: Rectangle,
    ("left", "top", "width", "height"): Rectangle,
    ("cx", "cy", "width", "height"): Rectangle,
    ("x", "y", "width", "height"): Rectangle,
    ("cx", "cy", "radius"): Ellipse,
    ("x", "y", "radius"): Ellipse,
}


_POSITIONS = {"points", *(role for layout in LAYOUTS for role in layout)}
_OTHER_NAMES = {"image": "stimulus", "aoi": "roi", "name": "roi", "angle": "angle_deg"}

Mapped = Mapping[str, str | int]  # from a role to its column's name or number


def opened(path: Path, mapped: Mapped) -> TableFile:
    return TableFile.open(
        path, [*_KNOWN, *(squeezed(str(name)) for name in mapped.values() if not str(name).isdecimal())]
    )


def columns_of(table: TableFile, mapped: Mapped) -> dict[str, str]:
    """Each role's column. A polygon's corners come in their order, as x1, y1, x2 and so on."""
    given = {_role(role): _column(table, str(name)) for role, name in mapped.items()}
    if len({*given.values()}) < len(mapped):
        raise GazediffError("A role or a column is mapped twice. Keep one.")
    guessed = _guessed(name for name in table.header if name and name not in given.values())
    # Other columns may only complete the shape that the user has begun to describe.
    if positions := set(filter(_is_position, given)):
        complete = [each for each in LAYOUTS if positions <= {*each} <= {*given, *guessed}]
        wanted = complete[0] if complete else ()
        guessed = {role: name for role, name in guessed.items() if role in wanted or not _is_position(role)}
    columns = guessed | given
    corners = sorted(corner_roles(columns), key=lambda role: (int(role[1:]), role[0]))
    others = [role for role in columns if role not in corners]
    return {role: columns[role] for role in (*others, *corners)}


def holds_only_rois(header: Iterable[str]) -> bool:
    """Named shapes and nothing else. Gaze can also have an ROI's name, x, y and the picture's size."""
    names = {name for name in header if name}
    columns = _guessed(names)
    if "roi" not in columns or names != {*columns.values()} or ("x" in columns and "shape" not in columns):
        return False
    return "points" in columns or any(columns.keys() >= {*layout} for layout in LAYOUTS)


def _role(given: str) -> str:
    role = given.strip().lower()
    role = _OTHER_NAMES.get(role, role)
    if role.startswith(WHERE):
        return WHERE + column_key(role.removeprefix(WHERE))
    if role not in ROLES and not re.fullmatch(_NUMBERED, role):
        raise GazediffError(
            f"A table of ROIs has no role '{given[:40]}'. The roles are {listed(ROLES, len(ROLES))}, and x1, y1, "
            f"x2 and so on. {WHERE}NAME is the trials' column of that name."
        )
    return role


def _column(table: TableFile, name: str) -> str:
    if column_key(name) in table.header:
        return column_key(name)
    if name.isdecimal() and 1 <= int(name) <= len(table.header) and table.header[int(name) - 1]:
        return table.header[int(name) - 1]
    raise GazediffError(f"{table.name} has no column '{name[:80]}'. {table.describe_columns()}")


def _is_position(role: str) -> bool:
    return role in _POSITIONS or bool(re.fullmatch(_NUMBERED, role))


def _guessed(header: Iterable[str]) -> dict[str, str]:
    names = {squeezed(name): name for name in header}
    columns = {_role(name): name for name in names.values() if name.startswith(WHERE)}
    for role, patterns in ROLES.items():
        if fitting := [name for pattern in patterns for name in names if re.fullmatch(pattern, name)]:
            columns[role] = names[fitting[0]]
    numbers = sorted((name[1:] for name in corner_roles(names) if name[0] == "x"), key=int)
    corners = [axis + number for number in numbers for axis in "xy" if f"y{number}" in names]
    roles = {2: ("x", "y"), 4: EDGES}.get(len(corners), corners)
    return columns | {
        role: names[name] for role, name in zip(roles, corners, strict=True) if role not in columns
    }


def header_for(trial_column: str) -> str:
    """The header for a column of the trials. It is the column's own name, unless that would be read as a role."""
    is_taken = re.fullmatch("|".join(_KNOWN), squeezed(trial_column)) or trial_column.startswith(WHERE)
    return WHERE + trial_column if is_taken else trial_column


def corner_roles(roles: Iterable[str]) -> list[str]:
    return [role for role in roles if re.fullmatch(_NUMBERED, role)]


def occasions_in(header: Iterable[str]) -> list[str]:
    return [name for name in header if re.fullmatch(_OCCASION, squeezed(name))]


def is_in_seconds(column: str) -> bool:
    return bool(re.search(r"(time|start|end|onset|offset)(s|secs?|seconds)$", squeezed(column)))
