"""Figures on a page: their size, and what a click in one opens."""

from typing import Any

from dash import (
    MATCH,
    ClientsideFunction,
    Input,
    clientside_callback,
    dcc,
    html,
)

from analysis.interface.figures import Exhibit, Figure
from dashboard.components.parts import marks

GRAPH_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "doubleClick": "reset"}
_FORMATS = ("svg", "pdf", "png")


def graph(figure: Figure, name: str, *, picks_place: bool = False, height: str = "") -> html.Div:
    """picks_place: a click anywhere sets x and y in the address. height: in CSS, by default what suits the figure."""
    layout = figure["layout"] | {"clickanywhere": picks_place}
    drawn = dcc.Graph(
        id={"figure": name},
        figure=figure | {"layout": layout},
        config=GRAPH_CONFIG,
        responsive=True,
        style={"height": height or _height_of(layout)},
    )
    named: dict[str, Any] = {"role": "img", "aria-label": f"Figure: {name}"}
    return html.Div(
        [html.Div(drawn, **named), download_buttons(name)],
        className="figure-box downloadable",
        **marks(figure=name),
    )


def download_buttons(name: str) -> html.Div:
    buttons = [
        html.Button(kind.upper(), id={"download": kind, "figure": name}, title=f"Download as {kind.upper()}")
        for kind in _FORMATS
    ]
    return html.Div(buttons, className="downloads")


def _height_of(layout: dict[str, Any]) -> str:
    """Pictures are as large as the figure's width and the window's height allow."""
    meta = layout.get("meta", {})
    if "columns" not in meta:
        return f"{meta['height_px']}px" if "height_px" in meta else "clamp(300px, 100vh - 340px, 430px)"
    margins_px = layout["margin"]["t"] * meta["rows"] + layout["margin"]["b"]
    by_width = f"{100 * meta['aspect'] * meta['rows'] / meta['columns']:.2f}cqw"
    by_height = f"max({330 * meta['rows'] ** 0.8:.0f}px, 100vh - {290 + margins_px}px)"
    return f"calc(min({by_width}, {by_height}) + {margins_px}px)"


def figures_of(exhibit: Exhibit, *, picks_place: bool = False) -> html.Div:
    """Side by side, or in rows if there are many."""
    graphs = [
        html.Div(
            graph(each.figure, each.name, picks_place=picks_place),
            style={"flexGrow": each.width, "flexBasis": f"{17 * each.width}rem"},
        )
        for each in exhibit.figures
    ]
    return html.Div(graphs, className="figures")


clientside_callback(
    ClientsideFunction("address", "figureClicked"),
    Input({"figure": MATCH}, "clickData"),
    prevent_initial_call=True,
)
