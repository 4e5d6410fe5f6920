"""Crops round points of pictures, and screens of them to answer. They show nothing but the picture."""

from collections.abc import Collection, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from analysis import Example, Study
from analysis.interface.content import Point
from analysis.interface.figures import picture_url
from dashboard.components.actions import Click

_CROPS_ON_THE_LONGER_SIDE = 4


def crop(study: Study, point: Point) -> html.Span:
    """The browser cuts it out of the whole picture. Its ring, in the middle, is on the point."""
    name, x, y = point
    stimulus = study.stimulus(name)
    percent_a_pixel = 100 * _CROPS_ON_THE_LONGER_SIDE / stimulus.longer_side_px
    place = {
        "left": 50 - x * percent_a_pixel,
        "top": 50 - y * percent_a_pixel,
        "width": stimulus.width_px * percent_a_pixel,
        "height": stimulus.height_px * percent_a_pixel,
    }
    picture = html.Img(
        src=picture_url(study, stimulus),
        alt=f"A picture around {x:.0f}, {y:.0f}",
        style={key: f"{percent:.2f}%" for key, percent in place.items()},
    )
    return html.Span(picture, className="example-crop")


def screen_of(
    study: Study, points: Sequence[Point], kind: str = "", yes: Collection[Point] = ()
) -> dbc.Checklist:
    """A click ticks a crop. `answers_to` reads the ticks. Those of `yes` start with one."""
    options: Any = [{"label": crop(study, point), "value": str(place)} for place, point in enumerate(points)]
    ticked = [str(place) for place, point in enumerate(points) if point in yes]
    return dbc.Checklist(options, ticked, id={"entry": "crops"}, class_name=f"example-screen {kind}")


def answers_to(click: Click, points: Sequence[Point]) -> list[Example]:
    ticked = click.entries.get("crops") or []
    return [Example(*point, str(place) in ticked) for place, point in enumerate(points)]
