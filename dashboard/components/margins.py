"""The slider of an ROI's margins, which `assets/roi_margin.js` moves with no round trip."""

from typing import Any

from dash import html

from dashboard.components.figures import graph
from dashboard.components.parts import Children, marks, widget


def margin_slider(settings: dict[str, Any], name: str, *, fills: bool = False) -> html.Div:
    """settings: as `Exhibit.slider` gives them. fills: takes the height of its parent, as on a slide."""
    panel = margin_panel(*margin_figures(settings, name, fills=fills))
    return html.Div([html.Div(className="margin-picture"), panel], className="margins with-picture")


def margin_panel(*figures: Any) -> html.Div:
    """The script fills the two empty places. If only `figures` are drawn again, a drag of the slider goes on."""
    return html.Div(
        [html.Div(className="margin-control"), *figures, html.Div(className="margin-anova")],
        className="margin-panel",
    )


def margin_figures(settings: dict[str, Any], name: str, *, fills: bool = False) -> Children:
    """Each figure has a layer over it, for the marks that the slider moves."""
    height = "100%" if fills else "clamp(290px, 100vh - 520px, 420px)"
    figures = [
        html.Div(
            [graph(figure, f"{name}-{kind}", height=height), html.Div(className="marks", **marks(marks=kind))]
        )
        for kind, figure in settings["figures"].items()
    ]
    for_script = {key: value for key, value in settings.items() if key != "figures"}
    return [html.Div(figures, className="margin-figures"), widget("margins", name, **for_script)]
