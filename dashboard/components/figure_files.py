"""A figure's download. It is drawn again from the address, since plotly alters the copy in the browser."""

from typing import Any

from dash import ALL, MATCH, Input, State, callback, ctx, dcc, set_props

from analysis import GazediffError
from dashboard.components import live
from dashboard.components.actions import complain
from dashboard.components.frame import PAGES
from dashboard.state.view import View


@callback(
    Input({"download": ALL, "figure": MATCH}, "n_clicks"),
    State("url", "pathname"),
    State("url", "search"),
    prevent_initial_call=True,
)
def _download(clicks: list[int | None], page: str, search: str | None) -> None:
    if not any(clicks):
        return
    kind, name = ctx.triggered_id["download"], ctx.triggered_id["figure"]
    try:
        content = figure_file(View.from_search(search, page), name, kind)
    except GazediffError as error:
        complain(str(error))
    else:
        set_props("download", {"data": dcc.send_bytes(content, f"{name}.{kind}")})


def figure_file(view: View, name: str, kind: Any) -> bytes:
    from analysis.interface.printing import column_for, printed

    page = PAGES[view.page]
    figure = page.scripted_figures(view).get(name) or live.Drawing(view, lambda *_: None).figures(
        page.body
    ).get(name)
    if not figure or not figure["data"]:
        raise GazediffError("The page has changed, and no longer has this figure.")
    layout = {key: value for key, value in figure["layout"].items() if key != "clickanywhere"}
    figure = figure | {"layout": layout}
    return printed(figure, view.study, column_for(figure), kind)[0]
