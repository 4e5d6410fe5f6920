"""The pages, the frame around them, and the callbacks that keep both up with the address."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import dash
import dash_bootstrap_components as dbc
from dash import ALL, ClientsideFunction, Input, Output, State, callback, clientside_callback, ctx, dcc, html

from analysis import GazediffError
from dashboard.components import live
from dashboard.components.bar import bar_of, lapsed_in_bar, study_menu
from dashboard.components.choices import link_with
from dashboard.components.following import connection_notice, indicator
from dashboard.components.parts import Children, answer, button, marks
from dashboard.components.pin_list import note_stores
from dashboard.components.pinning import pin_dialog
from dashboard.components.results import explained, no_comparison
from dashboard.components.slides import slide
from dashboard.components.terms import terms
from dashboard.state.seen import seen_by_page
from dashboard.state.view import View

# The user's questions, which head the menu.
QUESTIONS = (
    "What is the answer?",
    "Where?",
    "At what?",
    "How and when?",
    "Who?",
    "Can I trust it?",
    "At hand",
)
# What a page's first drawing is told.
ADDRESS_INPUTS: Any = {"_search": State("url", "search"), "_redraw": State("redraw", "data")}


@dataclass(frozen=True)
class Page:
    """question, place: where it stands in the menu. Without a question it is not listed.

    layout: components, and the `live` parts that follow the address.
    needs_term: without a factor or a slope, it only points to the pages that apply.
    is_blind: whether a view must keep the question and its levels out of sight.
    lapsed: the changes that take choices which no longer apply out of a view.
    scripted_figures: for downloads, by name, the whole of each figure that a script draws in part.
    """

    path: str
    name: str
    layout: Children
    question: str = ""
    place: int = 0
    terms: tuple[str, ...] = ()
    with_image: bool = True
    with_question: bool = True
    needs_term: bool = False
    is_blind: Callable[[View], bool] = field(default=lambda _: False)
    lapsed: Callable[[View], Mapping[str, Any]] = field(default=lambda _: {})
    scripted_figures: Callable[[View], Mapping[str, Any]] = field(default=lambda _: {})

    @property
    def body(self) -> live.Part:
        return live.layout(self._body)

    def _body(self, view: View) -> Any:
        if view.is_presented:
            return live.result(slide)
        with suppress(GazediffError, OSError):  # The results say what is wrong.
            if self.needs_term and not view.has_term:
                return live.result(lambda view: explained(view, no_comparison(view), self.name))
        return [*self.layout, terms(self.terms)]

    def corrections(self, view: View) -> dict[str, Any]:
        """Also names the study, so that a bookmark does."""
        changes: dict[str, Any] = {} if "study" in view.query else {"study": view.study_key}
        with suppress(GazediffError, OSError):  # The results say what is wrong.
            if self.with_image and self.with_question and not self.is_blind(view):
                changes |= lapsed_in_bar(view)
        with suppress(GazediffError, OSError):
            changes |= self.lapsed(view.at(**changes))
        return changes


PAGES: dict[str, Page] = {}
NO_SUCH_PAGE = Page(
    "/404", "No such page", [answer("There is no such page.", "Choose one from the menu.")], with_image=False
)


def add_page(page: Page) -> None:
    PAGES[page.path] = page


def shell() -> html.Div:
    brand = html.Span([html.Img(src="/assets/icon.svg", alt=""), "gazediff"], className="brand")
    top = html.Div([brand, button("◐", id="theme", title="Light or dark")], className="side-top")
    opener = link_with("Open or import…", "/data", {"tab": "open"}, className="opener")
    notice = dbc.Alert(id="notice", is_open=False, dismissable=True, color="danger", fade=False)
    return html.Div(
        [
            dcc.Location(id="url", refresh=False),
            *(
                dcc.Store(id=name)
                for name in ("redraw", "controls-due", "results-due", "tables-due", "pending", "go")
            ),
            dcc.Download(id="download"),
            pin_dialog(),
            *note_stores(),
            html.Header(
                [top, _empty("study"), opener, connection_notice(), _menu(), indicator()], className="side"
            ),
            html.Main([_empty("bar"), notice, html.Div(dash.page_container, id="body")]),
        ],
        className="shell",
    )


def _empty(name: str) -> html.Div:
    return html.Div(id={"part": name, "stage": "controls"}, className="part", **marks(digest=""))


def _menu() -> html.Nav:
    groups = []
    for question in QUESTIONS:
        pages = sorted(
            (each for each in PAGES.values() if each.question == question), key=lambda each: each.place
        )
        links = [html.A(each.name, href=each.path, **marks(page=each.path)) for each in pages]
        groups.append(html.Div([html.Span(question), *links]))
    return html.Nav(groups)


def first_drawing(page: Page) -> Callable[..., Children]:
    """The page's layout for Dash, with its controls and results already in it."""

    def draw(_search: str | None = None, _redraw: Any = None, **_query: Any) -> Children:
        drawing, shown = _begin(page, {"page": page.path, "search": _search or "", "redraw": _redraw})
        body = drawing.whole(page.body, page.path)
        return [body, dcc.Store(id={"shown": page.path}, data=_finished(shown, drawing))]

    return draw


def _begin(page: Page, due: dict[str, Any]) -> tuple[live.Drawing, dict[str, Any]]:
    """The study is looked at first, so that what a page has seen is never newer than what it shows."""
    view = View.from_search(due["search"], page.path)
    corrections, seen = page.corrections(view), None
    with suppress(GazediffError, OSError):
        seen = seen_by_page(view.study)
    view = view.at(**corrections)
    return _drawing(page, view), due | {"corrections": corrections, "seen": seen, "at": time.time()}


def _drawing(page: Page, view: View) -> live.Drawing:
    return live.Drawing(view, lambda error, is_first: explained(view, error, page.name if is_first else ""))


def _finished(shown: dict[str, Any], drawing: live.Drawing) -> dict[str, Any]:
    return shown | {"problems": drawing.problems, "pending": drawing.view.pending}


def _parts_of(stage: live.Stage) -> list[Any]:
    """The outputs of a stage's callback, and the state that says what is on screen."""
    own = {"part": ALL, "stage": stage}
    return [
        Output(own, "children"),
        Output(own, "data-digest"),
        State(own, "data-digest"),
        State({"control": ALL}, "value"),
    ]


def _updates(drawing: live.Drawing, stage: live.Stage, roots: Mapping[str, live.Part]) -> list[list[Any]]:
    parts, controls = ctx.states_list[:2]
    digests = {each["id"]["part"]: each.get("value") for each in parts}
    values = {each["id"]["control"]: each.get("value") for each in controls}
    changes: dict[str, tuple[Any, str]] = {}
    for name, root in roots.items():
        changes |= drawing.changes(root, name, stage, digests, values)
    updates = [changes.get(name, (dash.no_update, dash.no_update)) for name in digests]
    return [[content for content, _ in updates], [digest for _, digest in updates]]


_CONTROLS, _RESULTS, _TABLES = _parts_of("controls"), _parts_of("results"), _parts_of("tables")


@callback(*_CONTROLS[:2], Input("controls-due", "data"), *_CONTROLS[2:], prevent_initial_call=True)
def _update_controls(due: dict[str, Any], *_: Any) -> Any:
    page = PAGES.get(due["page"], NO_SUCH_PAGE)
    view = View.from_search(due["search"], page.path)
    roots = {
        "study": live.control(study_menu),
        "bar": bar_of(page.with_image, page.with_question and not page.is_blind(view)),
        page.path: page.body,
    }
    return _updates(_drawing(page, view.at(**page.corrections(view))), "controls", roots)


@callback(
    *_RESULTS[:2],
    Output({"shown": ALL}, "data"),
    Input("results-due", "data"),
    *_RESULTS[2:],
    prevent_initial_call=True,
)
def _update_results(due: dict[str, Any], *_: Any) -> Any:
    page = PAGES.get(due["page"], NO_SUCH_PAGE)
    drawing, shown = _begin(page, due)
    return *_updates(drawing, "results", {page.path: page.body}), [_finished(shown, drawing)]


@callback(*_TABLES[:2], Input("tables-due", "data"), *_TABLES[2:], prevent_initial_call=True)
def _update_tables(shown: dict[str, Any], *_: Any) -> Any:
    page = PAGES[shown["page"]]
    drawing = _drawing(page, View.from_search(shown["search"], page.path).at(**shown["corrections"]))
    drawing.problems += shown["problems"]
    return _updates(drawing, "tables", {page.path: page.body})


clientside_callback(
    ClientsideFunction("address", "askForDrawing"),
    Output("controls-due", "data"),
    Output("results-due", "data"),
    Input("url", "pathname"),
    Input("url", "search"),
    Input("redraw", "data"),
)
clientside_callback(
    ClientsideFunction("address", "afterDrawing"),
    Output("pending", "data"),
    Input({"shown": ALL}, "data"),
    State("redraw", "data"),
)
