"""A pin as a slide. `assets/present.js` fits it to the screen."""

import math
from typing import Any

from dash import html

from analysis import GazediffError
from analysis.interface.figures import Exhibit
from analysis.interface.reports import Pin, pins_of
from analysis.interface.words import unbroken
from dashboard.components.choices import setter
from dashboard.components.figures import graph
from dashboard.components.margins import margin_slider
from dashboard.components.parts import Children, marks
from dashboard.components.results import NoResultYetError, result_of
from dashboard.state.view import View

_TYPE_SCALE = 1.2
_DATA_KEYS = ("x", "y", "z", "images", "customdata")
_MARGINS = "The margin shrinks (erodes) or grows (dilates) the ROI. The title's p covers all margins."


def slide(view: View) -> Children:
    study = view.study
    pins = [each for each in pins_of(study) if not each.lack(study)]
    if not pins:
        raise GazediffError("No pin has a result to present.")
    number = min(max(int(view.get("pin")), 1), len(pins))
    pin = pins[number - 1]
    cards: Children = []
    try:
        result_of(view, pin.request(study))
        exhibit = pin.exhibit(study)
    except NoResultYetError as error:
        exhibit, cards = Exhibit(str(error), ""), list(error.shown)
    except GazediffError as error:
        exhibit = Exhibit("This pinned view cannot be shown.", str(error))
    head = [
        html.H1(unbroken(exhibit.title)),
        html.P(unbroken(pin.note), className="note") if pin.note else None,
        html.P(unbroken(exhibit.detail)),
    ]
    steps = [
        setter(
            "←", {"pin": number - 1}, kind="present-previous", title="Previous slide", disabled=number == 1
        ),
        html.Span(f"{number} of {len(pins)}"),
        setter(
            "→", {"pin": number + 1}, kind="present-next", title="Next slide", disabled=number == len(pins)
        ),
        setter("End", {"pin": None}, kind="present-exit"),
    ]
    caption = _MARGINS if exhibit.slider else exhibit.caption
    foot = [html.P(unbroken(f"{caption} {pin.scope(study)}".strip())), html.Div(steps, className="steps")]
    parts = [
        html.Div(head, className="slide-head"),
        html.Div(cards or _figures(exhibit, pin), className="slide-figures"),
        html.Div(foot, className="slide-foot"),
    ]
    return [html.Div(html.Div(parts, className="slide", **marks(slides=str(len(pins)))), className="stage")]


def _figures(exhibit: Exhibit, pin: Pin) -> Any:
    if exhibit.slider:
        settings = exhibit.slider()
        return margin_slider(settings | {"figures": _enlarged(settings["figures"])}, pin.id, fills=True)
    is_crowded = pin.page == "/" and len(exhibit.figures) > 2  # Larger type would cut its titles off.
    per_row = len(exhibit.figures) if len(exhibit.figures) <= 4 else math.ceil(len(exhibit.figures) / 2)
    rows = [
        exhibit.figures[start : start + per_row] for start in range(0, len(exhibit.figures), per_row or 1)
    ]
    return [
        html.Div(
            [
                html.Div(
                    graph(
                        each.figure if is_crowded else _enlarged(each.figure),
                        f"{pin.id}-{each.name}",
                        height="100%",
                    ),
                    style={"flex": each.width},
                )
                for each in row
            ],
            className="slide-row",
        )
        for row in rows
    ]


def _enlarged(part: Any, key: str = "") -> Any:
    """A copy of a figure, or of a part of one, with type that reads from the back of a room."""
    if key in _DATA_KEYS:
        return part
    if isinstance(part, list | tuple):
        return [_enlarged(each) for each in part]
    if not isinstance(part, dict):
        return part
    if key == "font" and "size" in part:
        return part | {"size": part["size"] * _TYPE_SCALE}
    return {name: _enlarged(value, name) for name, value in part.items()}
