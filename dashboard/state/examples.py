"""The address that starts an ROI from examples.

`/roi?find=NAME&yes=X,Y,IMAGE&no=X,Y,IMAGE` opens the steps that find the ROI called NAME. `yes` and `no` may be
repeated or absent, and give points in an image's pixels that are and are not on the thing. They join the examples
that are saved under that name, and are saved at the user's first step. A saved kind links here with some of its
typical fixations as `yes`.
"""

from collections.abc import Iterable
from typing import Any

Point = tuple[str, float, float]  # image, x, y


def finding_address(name: str, yes: Iterable[Point] = (), no: Iterable[Point] = ()) -> dict[str, Any]:
    """The query for `view.in_this_study("/roi", ...)`."""
    yes = list(yes)
    points = {"yes": yes, "no": no}
    query = {key: [f"{x:.1f},{y:.1f},{image}" for image, x, y in own] for key, own in points.items()}
    return {"find": name, "image": yes[0][0] if yes else None, **query}
