"""The pages, and the one callback that draws whichever the address names."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import Input, Output, State, callback, clientside_callback, ctx, dcc, html, no_update, set_props

from analysis import GazediffError
from analysis.catalogue import method_at
from dashboard.components.bar import bar
from dashboard.components.parts import Children, answer, button, controls, link_button, marks, problem
from dashboard.components.planning import plan_button
from dashboard.components.slides import slide
from dashboard.components.terms import terms
from dashboard.state.seen import seen_by_page
from dashboard.state.view import View

Body = Callable[[View], Children]
# The user's questions, with the pages that answer each.
QUESTIONS = {
    "What is the answer?": ("/", "/accuracy"),
    "Where?": ("/heatmaps", "/classification", "/roi", "/groups"),
    "How and when?": ("/measures", "/model", "/scanpaths", "/time"),
    "Who?": ("/observers",),
    "Can I trust it?": ("/data", "/check"),
    "At hand": ("/jobs", "/export"),
}


@dataclass(frozen=True)
class Page:
    name: str
    body: Body
    with_image: bool = True
    needs_question: bool = True


PAGES: dict[str, Page] = {}
_NO_SUCH_PAGE = Page(
    "No such page", lambda _: [answer("There is no such page.", "Choose one from the top.")], False, False
)


def redraw() -> None:
    """Call from a callback that has changed what the page shows."""
    set_props("redraw", {"data": time.time()})


def shell() -> html.Div:
    groups = [
        html.Div(
            [
                html.Span(question),
                html.Div([html.A(PAGES[path].name, href=path, **marks(page=path)) for path in paths]),
            ]
        )
        for question, paths in QUESTIONS.items()
    ]
    brand = html.Span([html.Img(src="/assets/icon.svg", alt=""), "gazediff"], className="brand")
    theme = button("◐", id="theme", title="Light or dark")
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            *(dcc.Store(id=name) for name in ("redraw", "shown", "refusal", "noticed")),
            html.Header([brand, html.Nav(groups), theme], className="top"),
            html.Main([html.Div(id="bar"), html.Div(id="body")]),
        ]
    )


@callback(
    Output("bar", "children"),
    Output("body", "children"),
    Output("shown", "data"),
    Output("refusal", "data"),
    Input("url", "pathname"),
    Input("url", "search"),
    Input("redraw", "data"),
    State("shown", "data"),
)
def _draw(
    path: str | None, search: str | None, _redraw: Any, shown: dict[str, Any] | None
) -> tuple[Any, ...]:
    """A bad value leaves the last good view on screen, and comes back as a refusal."""
    path, view, shown = path or "/", View.from_search(search), shown or {}
    page = PAGES.get(path, _NO_SUCH_PAGE)
    now: dict[str, Any] = {"path": path, "search": view.search(study=view.study_key), "study": view.study_key}
    is_moved = now != {key: shown.get(key) for key in now}
    if not is_moved and "redraw.data" not in ctx.triggered_prop_ids:
        return (no_update,) * 4
    try:
        view.check(path, page.needs_question)
    except GazediffError as error:
        if is_moved and shown.get("is_good") and (shown["path"], shown["study"]) == (path, view.study_key):
            refusal = {"message": str(error), "search": shown["search"], "at": time.time()}
            return no_update, no_update, no_update, refusal
        return *_afresh(view, path, error), now | {"title": page.name}, no_update
    now |= {"title": page.name, "is_good": True, "at": time.time(), "seen": seen_by_page(view.study)}
    try:
        if view.is_presented:
            return None, slide(view), now, no_update
        body = page.body(view)
    except (GazediffError, OSError) as error:
        body = [answer(f"{page.name} cannot be shown.", str(error))]
    can_pin = method_at(path, view.query) is not None
    top = bar(view, page.with_image, page.needs_question, can_pin, plan_button(view, path))
    return top, [*body, terms(path)], now, no_update


def _afresh(view: View, path: str, error: GazediffError) -> tuple[Any, Children]:
    try:
        chooser = bar(view.at(image=None), with_image=False, with_question=True, can_pin=False)
        start = view.in_this_study(path, {})
    except GazediffError:
        chooser, start = None, "/"
    links = controls(link_button("Start afresh", start), link_button("Import data", "/data?tab=import"))
    return chooser, [answer("This view cannot be shown."), problem(str(error)), links]


clientside_callback(
    "(shown, refusal) => gazediff.address.noticed(shown, refusal)",
    Output("noticed", "data"),
    Input("shown", "data"),
    Input("refusal", "data"),
)
