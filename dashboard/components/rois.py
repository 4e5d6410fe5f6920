"""Choosing which ROIs are tested."""

from typing import Any

from analysis import saved_rois
from analysis._base.words import natural_order
from analysis.study.rois.names import spelt_alike
from dashboard.components.choices import menu_of_changes
from dashboard.state.view import View

_EACH, _TOGETHER = "Each apart", "All together"


def name_field(view: View) -> Any:
    names = sorted({roi.name for roi in spelt_alike(saved_rois(view.study))}, key=natural_order)
    if len(names) < 2:
        return None
    cleared = {"roi": None, "union": None, "area": None, "focus": None}
    choices: dict[str, Any] = {_EACH: cleared, _TOGETHER: cleared | {"union": True}}
    choices |= {f"Only {name}": cleared | {"roi": name} for name in names}
    chosen = (
        f"Only {view.get('roi')}" if view.get("roi") in names else _TOGETHER if view.get("union") else _EACH
    )
    return menu_of_changes("Tested ROIs", choices, chosen)
