"""The shapes of ROIs, in image pixels. A pixel belongs to a shape when its centre does."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from analysis._base.arrays import Bools, Floats
from analysis._base.errors import GazediffError


@dataclass(frozen=True)
class _Box:
    """A centre, half the width and height, and a clockwise turn."""

    cx: float
    cy: float
    rx: float
    ry: float
    angle_deg: float = 0.0

    def __post_init__(self) -> None:
        # NumPy's numbers cannot be saved as JSON.
        for number in ("cx", "cy", "rx", "ry", "angle_deg"):
            object.__setattr__(self, number, float(getattr(self, number)))

    @classmethod
    def around(cls, points: ArrayLike) -> Self:
        """Filling the upright box round some (x, y) points."""
        corners = np.asarray_chkfinite(points, float).reshape(-1, 2)
        low, high = corners.min(axis=0), corners.max(axis=0)
        (cx, cy), (rx, ry) = (low + high) / 2, (high - low) / 2
        return cls(cx, cy, rx, ry)

    @classmethod
    def from_corner(cls, numbers: ArrayLike) -> Self:
        """Filling the box with this left, top, width and height."""
        corner, size = np.array(numbers, float).reshape(2, 2)
        return cls.around([corner, corner + size])

    def moved(self, origin: Floats, zoom: Floats) -> Self:
        """The shape with each point p moved to (p - origin) * zoom. Both arguments are (x, y)."""
        if self.angle_deg % 180 and not math.isclose(zoom[0], zoom[1], rel_tol=0.01):
            raise GazediffError("A turned shape cannot be stretched. Give it as a polygon.")
        (cx, cy), (rx, ry) = ((self.cx, self.cy) - origin) * zoom, (self.rx, self.ry) * zoom
        return type(self)(cx, cy, rx, ry, self.angle_deg)

    @property
    def _axes(self) -> Floats:
        cos, sin = math.cos(math.radians(self.angle_deg)), math.sin(math.radians(self.angle_deg))
        return np.array([[cos, sin], [-sin, cos]]).round(15)

    @property
    def corners(self) -> Floats:
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        return (self.cx, self.cy) + (signs * (self.rx, self.ry)) @ self._axes

    def _by_strips(self, x_px: Floats, y_px: Floats, is_inside: Callable[[Floats, Floats], Bools]) -> Bools:
        """Apply `is_inside` to a grid, a few rows at a time, so that they stay in the processor's cache."""
        strips = np.array_split(y_px, 1 + len(x_px) * len(y_px) // 50_000)
        return np.vstack([is_inside(*self._in_radii(x_px, strip)) for strip in strips])

    def _in_radii(self, x_px: Floats, y_px: Floats) -> tuple[Floats, Floats]:
        """Each grid point's place along the shape's own axes, where 1 is its edge."""
        right, down = x_px - self.cx, y_px[:, None] - self.cy
        (cos, sin), _ = self._axes
        if sin == 0:
            return right[None] * cos / self.rx, down * cos / self.ry
        return (right * cos + down * sin) / self.rx, (down * cos - right * sin) / self.ry


@dataclass(frozen=True)
class Ellipse(_Box):
    """An ROI's shape, in the image's pixels from its top left corner.

    Parameters
    ----------
    cx, cy
        Its centre.
    rx, ry
        Half its width, and half its height.
    angle_deg
        How far it is turned clockwise.
    kind
        The shape's name in saved files. Leave it as it is.

    Examples
    --------
    >>> Roi("street", "face", Ellipse(cx=100, cy=80, rx=30, ry=40)).shape.ry
    40.0
    """

    kind: Literal["ellipse"] = "ellipse"

    def covers(self, x_px: Floats, y_px: Floats) -> Bools:
        """(rows, columns) for the grid with these rising coordinates."""
        return self._by_strips(x_px, y_px, lambda along, across: along**2 + across**2 <= 1)


@dataclass(frozen=True)
class Rectangle(_Box):
    """An ROI's shape, in the image's pixels from its top left corner.

    Parameters
    ----------
    cx, cy
        Its centre.
    rx, ry
        Half its width, and half its height.
    angle_deg
        How far it is turned clockwise.
    kind
        The shape's name in saved files. Leave it as it is.

    Examples
    --------
    >>> left_half = Rectangle(cx=100, cy=150, rx=100, ry=150)
    >>> Roi("street", "left", left_half).shape.kind
    'rectangle'
    """

    kind: Literal["rectangle"] = "rectangle"

    def covers(self, x_px: Floats, y_px: Floats) -> Bools:
        return self._by_strips(x_px, y_px, lambda along, across: (np.abs(along) <= 1) & (np.abs(across) <= 1))


@dataclass(frozen=True)
class Polygon:
    """An ROI's shape, in the image's pixels from its top left corner. Where its edges cross, the even-odd rule decides.

    Parameters
    ----------
    points
        The x and y of each corner, in order.
    kind
        The shape's name in saved files. Leave it as it is.

    Examples
    --------
    >>> roof = Polygon(((100, 100), (200, 40), (300, 100)))
    >>> len(Roi("street", "roof", roof).shape.points)
    3
    """

    points: tuple[tuple[float, float], ...]
    kind: Literal["polygon"] = "polygon"

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple((float(x), float(y)) for x, y in self.points))

    @property
    def corners(self) -> Floats:
        return np.array(self.points).reshape(-1, 2)

    @classmethod
    def through(cls, numbers: ArrayLike) -> Self:
        """The polygon through these points, given as x, y, x, y and so on, either flat or in pairs."""
        return cls(np.array(numbers, float).reshape(-1, 2).tolist())

    def moved(self, origin: Floats, zoom: Floats) -> Self:
        return self.through((self.corners - origin) * zoom)

    def covers(self, x_px: Floats, y_px: Floats) -> Bools:
        start, end = self.corners, np.roll(self.corners, -1, axis=0)
        row, edge = np.nonzero((start[:, 1] <= y_px[:, None]) != (end[:, 1] <= y_px[:, None]))
        run, rise = (end - start)[edge].T
        crossing_px = start[edge, 0] + (y_px[row] - start[edge, 1]) * run / rise
        switches = np.zeros((len(y_px), len(x_px) + 1), bool)
        np.logical_xor.at(switches, (row, np.searchsorted(x_px, crossing_px)), True)
        return np.logical_xor.accumulate(switches, axis=1)[:, :-1]


Shape = Ellipse | Rectangle | Polygon
EVERY_IMAGE = "*"


@dataclass(frozen=True)
class Roi:
    """One shape of a region of interest. All the shapes of one name that hold on a trial make up one region.

    Parameters
    ----------
    stimulus
        Its image, or '*' for the same pixels of every image.
    name
        The region's name.
    shape
        An `Ellipse`, a `Rectangle` or a `Polygon`.
    where
        Makes it hold only on the trials with these values, as in {"task": "find the cup"}.
    contents
        Makes it a slot, which is measured under the name of what is in it on each trial. `fill_slots` sets this. It
        is a column that names the contents, or else roles with the columns that name their slots and then what is
        there otherwise, as in 'target=place; distractor'.

    Examples
    --------
    >>> sky = Roi("street", "sky", Rectangle(200, 40, 200, 40))
    >>> table(study, "roi", [sky], only=["dwell_ms"])["roi"].unique().tolist()
    ['elsewhere', 'sky']
    """

    stimulus: str
    name: str
    shape: Shape
    where: tuple[tuple[str, str], ...] = ()
    contents: str = ""

    def __post_init__(self) -> None:
        for text in ("stimulus", "name"):
            if isinstance(value := getattr(self, text), np.generic):
                object.__setattr__(self, text, str(value))
        pairs = self.where.items() if isinstance(self.where, Mapping) else self.where
        object.__setattr__(self, "where", tuple(sorted((name.lower(), str(value)) for name, value in pairs)))

    @property
    def is_plain(self) -> bool:
        """Whether it holds on every trial of one image, under its own name."""
        return self.stimulus != EVERY_IMAGE and not self.where and not self.contents

    def describe(self) -> str:
        image = "every image" if self.stimulus == EVERY_IMAGE else f"image '{self.stimulus[:80]}'"
        return f"ROI '{self.name[:80]}' on {image}"
