"""The address that starts an ROI from examples.

`/roi?find=NAME&yes=X,Y,IMAGE&no=X,Y,IMAGE` opens the steps that find the ROI called NAME. `yes` and `no` may be
repeated or absent, and give points in an image's pixels that are and are not on the thing. They join the examples
that are saved under that name, and are saved at the user's first step. A saved kind links here with some of its
typical fixations as `yes`.
"""

from collections.abc import Iterable
from typing import Any

from analysis import Example, GazediffError
from analysis.interface.content import Point, examples_from, present_examples, search_for
from analysis.interface.words import RefusedValueError, listed
from dashboard.state.view import View, once


def finding_address(name: str, yes: Iterable[Point] = (), no: Iterable[Point] = ()) -> dict[str, Any]:
    """The query for `view.in_this_study("/roi", ...)`."""
    yes = list(yes)
    points = {"yes": yes, "no": no}
    query = {key: [f"{x:.1f},{y:.1f},{image}" for image, x, y in own] for key, own in points.items()}
    return {"find": name, "image": yes[0][0] if yes else None, **query}


@once
def offered_in(view: View) -> tuple[Example, ...]:
    """Those that the address gives."""
    offered: list[Example] = []
    for key in ("yes", "no"):
        for text in view.query.get(key, []):
            try:
                x, y, image = text.split(",", 2)
                offered += examples_from(view.study, [(image, float(x), float(y), key == "yes")])
            except GazediffError as error:
                raise RefusedValueError(str(error), key) from error
            except ValueError as error:
                raise RefusedValueError(f"An example is X,Y,IMAGE, not {listed([text])}.", key) from error
    return tuple(offered)


@once
def examples_in(view: View) -> tuple[Example, ...]:
    """The saved ones, and those that the address gives."""
    saved = present_examples(view.study, search_for(view.study, view.get("find")))
    return tuple({each[:3]: each for each in (*saved, *offered_in(view))}.values())
