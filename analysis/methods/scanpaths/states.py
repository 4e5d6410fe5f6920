"""The states that a scanpath passes through: its ROIs or, without any, the picture's ninths."""

import numpy as np

from analysis._base.arrays import Ints
from analysis.methods.measures.areas import Areas, Membership
from analysis.methods.measures.scan import Scan

_MOST_STATES = 11
_NINTHS = [
    f"{row} {column}".replace("middle centre", "centre")
    for row in ("top", "middle", "bottom")
    for column in ("left", "centre", "right")
]


def state_areas(areas: Areas) -> tuple[Areas, list[str]]:
    """The areas that count as states, and a note if there are too many for all to count."""
    if len(areas.names) <= _MOST_STATES:
        return areas, []
    note = (
        f"Of {len(areas.names)} ROIs, the {_MOST_STATES} on the most pictures are states. "
        "The rest are elsewhere."
    )
    return areas.commonest(_MOST_STATES), [note]


def states_of(scan: Scan, areas: Areas) -> tuple[list[str], Ints]:
    """The names of the states, and (fixations,) the state of each fixation."""
    if areas.names:
        members = Membership(scan, areas)
        return members.names, members.state
    column, row = (
        np.clip(3 * scan.position_px // scan.study.sizes_px[scan.picture[scan.trial]], 0, 2).astype(int).T
    )
    return _NINTHS, 3 * row + column
