"""A pin as a slide. `assets/present.js` fits it to the screen."""

import math
from typing import Any

from dash import html

from analysis import GazediffError
from analysis._base.words import unbroken
from analysis.figures.exhibit import Exhibit
from analysis.reporting.pins import pins_of
from dashboard.components.choices import setter
from dashboard.components.parts import Children, graph, widget
from dashboard.components.results import result_or_job
from dashboard.state.view import View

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
        result, cards = result_or_job(view, pin.request(study))
        exhibit = pin.exhibit(study) if result else Exhibit("This slide's result is being made.", "")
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
        html.Div(cards or _figures(exhibit, pin.id), className="slide-figures"),
        html.Div(foot, className="slide-foot"),
    ]
    return [html.Div(html.Div(parts, className="slide"), className="stage")]


def _figures(exhibit: Exhibit, name: str) -> Any:
    if exhibit.slider:
        return widget("margins", name, **exhibit.slider(), fills=True)
    per_row = len(exhibit.figures) if len(exhibit.figures) <= 4 else math.ceil(len(exhibit.figures) / 2)
    rows = [
        exhibit.figures[start : start + per_row] for start in range(0, len(exhibit.figures), per_row or 1)
    ]
    return [
        html.Div(
            [
                html.Div(graph(each.figure, f"{name}-{each.name}", fills=True), style={"flex": each.width})
                for each in row
            ],
            className="slide-row",
        )
        for row in rows
    ]
