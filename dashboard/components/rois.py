"""Choosing which ROIs are tested."""

from typing import Any

from analysis import MeasuresRequest, saved_rois
from analysis.interface import rois
from analysis.interface.words import natural_order
from dashboard.components.choices import menu_of_changes
from dashboard.components.settings import setting
from dashboard.state.view import View

_EACH, _TOGETHER = "Each apart", "All together"
margin_field = setting(MeasuresRequest, "margin_px", applies=lambda view: saved_rois(view.study))


def roi_names(view: View) -> list[str]:
    return sorted(rois.roi_names(view.study), key=natural_order)


def lapsed_rois(view: View) -> dict[str, Any]:
    """Names whose last shape was deleted or renamed."""
    chosen = view.query.get("roi", [])
    kept = [name for name in chosen if name in roi_names(view)]
    return {} if kept == chosen else {"roi": kept, "focus": None}


def comparable_rois(view: View) -> list[str]:
    """Those that can stand as the others' baseline. There are none where the ROIs are taken as one."""
    names = view.request(MeasuresRequest, names=(), versus=()).areas(view.study).names
    return names if len(names) > 1 else []


def name_field(view: View) -> Any:
    names = roi_names(view)
    if len(names) < 2:
        return None
    cleared = {"roi": None, "union": None, "area": None, "focus": None}
    choices: dict[str, Any] = {_EACH: cleared, _TOGETHER: cleared | {"union": True}}
    choices |= {f"Only {name}": cleared | {"roi": name} for name in names}
    named, is_union = view.query.get("roi", []), view.get("union").lower() not in ("", "false")
    chosen = _TOGETHER if is_union else _EACH
    if named:
        chosen = f"Only {', '.join(named)}" + (", together" if is_union and len(named) > 1 else "")
    return menu_of_changes("Tested ROIs", choices, chosen)
