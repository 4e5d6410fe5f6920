"""Which column of a table of ROIs says what."""

import re
from collections.abc import Iterable

from analysis.importing.tables import squeezed
from analysis.study.rois.entries import BOX_NUMBERS
from analysis.study.rois.shapes import Ellipse, Rectangle

EDGES = ("left", "top", "right", "bottom")
_AREA = "aoi|roi|ia|region|area|object"
_PICTURE = "stimulus|stimuli|stim|image|img|picture|pic|media|scene"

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
_ROLES = TEXTS | {
    role: (f"({_AREA}|bbox|box|rect)?({spellings})(px|pix|pixels?)?",) for role, spellings in NUMBERS.items()
}
_NUMBERED = r"[xy]\d+"  # Two numbered corners are a box, and more a polygon.
KNOWN = [*(pattern for patterns in _ROLES.values() for pattern in patterns), _NUMBERED]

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


def columns_of(header: Iterable[str]) -> dict[str, str]:
    """Each role's column. A polygon's corners follow in their order, as x1, y1, x2 and so on."""
    names = {squeezed(name): name for name in header}
    columns = {}
    for role, patterns in _ROLES.items():
        if fitting := [name for pattern in patterns for name in names if re.fullmatch(pattern, name)]:
            columns[role] = names[fitting[0]]
    numbers = sorted((name[1:] for name in corner_roles(names) if name[0] == "x"), key=int)
    corners = [axis + number for number in numbers for axis in "xy" if f"y{number}" in names]
    roles = {2: ("x", "y"), 4: EDGES}.get(len(corners), corners)
    return columns | {
        role: names[name] for role, name in zip(roles, corners, strict=True) if role not in columns
    }


def corner_roles(roles: Iterable[str]) -> list[str]:
    return [role for role in roles if re.fullmatch(_NUMBERED, role)]
