"""The kinds of thing that were looked at: their shares and tests, their crops, and their names."""

from dataclasses import replace
from functools import partial
from typing import Any

import dash_bootstrap_components as dbc
from dash import ALL, MATCH, Input, State, callback, ctx, html

from analysis import (
    Content,
    ContentRequest,
    GazediffError,
    MeanContent,
    MeanContentRequest,
    name_kind,
)
from analysis.interface.content import (
    FEWEST_KINDS,
    LONGEST_NAME,
    MOST_KINDS,
    USUAL_KINDS,
    chosen_kind,
    crops_picture,
    guard_lines,
    kind_on_picture,
    kind_title,
    lacking_features,
    model_problem,
    one_picture,
    pictured,
    unmapped,
)
from analysis.interface.figures import Exhibit, exhibit_of
from analysis.interface.words import counted, p_equals, unbroken
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, complain, entry, redraw
from dashboard.components.choices import setter
from dashboard.components.features import model_folder_in, reading_offer
from dashboard.components.figures import graph
from dashboard.components.frame import Page, add_page
from dashboard.components.job_card import job_card
from dashboard.components.parts import badge, button, caption, controls, link_button, marks, panel, section
from dashboard.components.results import NoResultYetError, exhibit_layout, how_tested, result_of
from dashboard.components.tables import result_tables
from dashboard.jobs.board import Board, Job
from dashboard.jobs.tasks import KindsTask
from dashboard.state.examples import finding_address
from dashboard.state.seen import as_seen
from dashboard.state.view import View, once

_COUNT = "number of kinds"


@action
def find(click: Click) -> None:
    typed = str(click.entries.get(_COUNT) or USUAL_KINDS).strip()
    if not (typed.isdecimal() and FEWEST_KINDS <= int(typed) <= MOST_KINDS):
        raise GazediffError(
            f"The number of kinds must be a whole number from {FEWEST_KINDS} to {MOST_KINDS}."
        )
    Board.of(click.view.study).start(click.view.study, KindsTask(int(typed), model_folder_in(click)))


@action
def map_new_pictures(click: Click) -> None:
    Board.of(click.view.study).start(click.view.study, KindsTask(None, model_folder_in(click)))


@once
def _last_job(view: View) -> Job | None:
    return next(
        (each for each in Board.of(view.study).jobs() if isinstance(each.order.task, KindsTask)), None
    )


def _offer(view: View, label: str, act: Any, *fields: Any) -> Any:
    """The button that starts a job, with the notice of what the model must first do, or why it cannot."""
    job = _last_job(view)
    if not lacking_features(view.study):
        failure = caption(f"The last try failed. {job.status.error}") if job and job.status.error else None
        return html.Div([controls(*fields, action_button(label, act, "primary")), failure])
    if problem := model_problem():
        return caption(problem)
    return reading_offer(label, act, job, *fields)


def _finding_offer(view: View, label: str) -> Any:
    count = len(view.study.kinds.names) if view.study.kinds else USUAL_KINDS
    return _offer(view, label, find, entry("Number of kinds", _COUNT, str(count), inputmode="numeric"))


@once
def _content(view: View) -> Content | MeanContent:
    if not any(each.picture for each in view.study.stimuli.values()):
        raise NoResultYetError(
            "This study has no pictures, so nothing in them can be recognised.",
            caption("To see what was looked at, import the study again with its folder of pictures."),
        )
    if (job := _last_job(view)) and job.is_running:
        raise NoResultYetError("The kinds are being found.", job_card(view, job))
    if view.study.kinds is None:
        pictures = counted(len(pictured(view.study)), "picture")
        how = caption(
            "A pretrained network describes each place that was looked at, and like places are grouped, whatever "
            "their condition. Each kind's share of the fixations is then a measure. Nothing has to be drawn."
        )
        raise NoResultYetError(
            f"The kinds of thing that were looked at in the {pictures} have yet to be found.",
            how,
            _finding_offer(view, "Find the kinds"),
        )
    try:
        lacking = unmapped(view.study)
    except GazediffError as error:  # The saved maps are damaged.
        raise NoResultYetError(str(error), _finding_offer(view, "Find the kinds again")) from error
    if len(lacking) == len(pictured(view.study)):
        raise NoResultYetError("The pictures are newer than the kinds.", _new_pictures(view))
    if view.has_term:
        return result_of(view, view.request(ContentRequest))
    return result_of(view, view.request(MeanContentRequest))


def _exhibit(view: View) -> Exhibit:
    return exhibit_of(_content(view), replace(view.look, kind_number=None), view.page)


def _new_pictures(view: View) -> Any:
    if not (lacking := unmapped(view.study)):
        return None
    return section(
        f"{counted(len(lacking), 'picture')} came after the kinds",
        caption(
            "The kinds and their names can be carried to new pictures. No other picture's shares change."
        ),
        _offer(view, "Carry the kinds over", map_new_pictures),
    )


def _name_field(number: int, view: View) -> dbc.Input:
    """A part of its own, so that saving one name leaves alone the next that is being typed."""
    return dbc.Input(
        id={"kind-name": number},
        value=_content(view).kinds.names[number - 1],
        placeholder=f"Name kind {number}",
        maxlength=LONGEST_NAME,
        debounce=True,
        size="sm",
        autocomplete="off",
    )


@callback(
    Input({"kind-name": MATCH}, "value"),
    State("url", "search"),
    State({"shown": ALL}, "data"),
    prevent_initial_call=True,
)
def _rename(name: str | None, search: str | None, shown: list[dict[str, Any]]) -> None:
    try:
        study, number = View.from_search(search).study, ctx.triggered_id["kind-name"]
        if study.kinds and study.kinds.names[number - 1 : number] == (name or "",):
            return
        name_kind(as_seen(study, shown[0]["seen"] if shown else None), number, name or "")
    except (GazediffError, OSError) as error:
        complain(str(error))
    else:
        complain("")
    redraw()


def _buttons(number: int, view: View) -> html.Div:
    result = _content(view)
    examples = result.examples[number - 1]
    points = [(each.stimulus, each.x, each.y) for each in examples.typical]
    image = examples.typical[0].stimulus if points else examples.main_picture
    is_shown = chosen_kind(result, view.look) == number
    address = view.in_this_study("/roi", finding_address(kind_title(result.kinds, number), points))
    return controls(
        setter("Show on a picture", {"kind": number, "image": image}, "primary" * is_shown),
        link_button(
            "Start an ROI",
            address,
            title="With its typical fixations as the first examples",
            **marks(unnamed=f"Kind {number}"),
        ),
    )


def _numbers(result: Content | MeanContent, index: int) -> list[Any]:
    """Its shares, its verdict and its guards."""
    if isinstance(result, Content):
        finding = result.findings[index]
        names, means, cis = result.term.cells, list(finding.means), list(finding.mean_cis)
        verdict = [html.P([badge(finding), unbroken(f" adjusted {p_equals(finding.verdict_p)}")])]
        guards = guard_lines(finding) if finding.passes else []
    else:
        names, means, cis = ["All trials"], [result.estimates[index].value], [result.intervals[index]]
        verdict, guards = [], []
    if (examples := result.examples[index]).is_one_picture:
        guards.append((False, one_picture(examples)))
    shares = [
        html.Tr(
            [html.Td(name), html.Td(f"{mean:.1%}"), html.Td(ci and f"[{100 * ci[0]:.1f}, {100 * ci[1]:.1f}]")]
        )
        for name, mean, ci in zip(names, means, cis, strict=True)
    ]
    lines = [html.Li(unbroken(text), className="holds" if holds else "fails") for holds, text in guards]
    headings = html.Thead(html.Tr([html.Td(), html.Th("Share"), html.Th("95% CI")]))
    return [
        html.Table([headings, html.Tbody(shares)]),
        html.Div([*verdict, html.Ul(lines, className="guards")]),
    ]


def _card(result: Content | MeanContent, number: int) -> html.Div:
    examples = result.examples[number - 1]
    crops = [
        part
        for title, places in (("Typical", examples.typical), ("Random", examples.random))
        for part in (
            html.Span(title),
            html.Img(
                src=crops_picture(result.study, places, columns=6), alt=f"{title} crops of kind {number}"
            ),
        )
    ]
    name = html.Label([html.Strong(f"Kind {number}"), live.tables(partial(_name_field, number))])
    return html.Div(
        [
            html.Div([name, live.tables(partial(_buttons, number))], className="head"),
            html.Div(crops, className="crops"),
            html.Div(_numbers(result, number - 1), className="numbers"),
        ],
        className="panel kind",
    )


def _on_picture(view: View) -> list[Any]:
    shown = kind_on_picture(_content(view), view.look)
    steps = (("← Previous picture", "-1"), ("Next picture →", "1"))
    return [
        graph(shown.figure, shown.name) if shown else caption("The kinds are not mapped on this image."),
        controls(*(button(label, **marks(image_step=step)) for label, step in steps)),
    ]


def _each_kind(view: View) -> html.Div:
    result = _content(view)
    cards = html.Div([_card(result, number) for number in result.kinds.numbers])
    return html.Div([cards, panel(live.tables(_on_picture))], className="kinds")


def _tables(view: View) -> list[Any]:
    result = _content(view)
    return [result_tables(view, result, "Every kind"), how_tested(result)]


def _other_kinds(view: View) -> Any:
    _content(view)
    return section(
        "Other kinds",
        caption(
            "New kinds take the place of these, and of their names. Choose their number by the crops: trying "
            "several until a test passes would find effects in noise."
        ),
        _finding_offer(view, "Find the kinds again"),
    )


def _lacking(view: View) -> Any:
    _content(view)
    return _new_pictures(view)


add_page(
    Page(
        "/content",
        "Content",
        [
            *exhibit_layout(_exhibit),
            live.tables(_lacking),
            live.tables(_each_kind),
            live.tables(_tables),
            live.tables(_other_kinds),
        ],
        question="At what?",
        place=1,
        terms=("Kind", "Guard", "Adjusted p", "Mixed model"),
    )
)
