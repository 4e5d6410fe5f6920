"""The ROI page's steps that find an ROI from examples. `state/examples.py` describes their address.

None of them draws gaze or names a level, so that an ROI cannot be shaped to suit a result.
"""

from collections.abc import Iterable
from typing import Any

from dash import MATCH, Input, State, callback, dcc, html

from analysis import (
    Example,
    FoundRoi,
    GazediffError,
    check_found_roi,
    find_roi,
    found_roi,
    points_to_ask,
    points_to_check,
    remove_rois,
)
from analysis.interface.content import (
    Point,
    change_examples,
    classifier_of,
    examples_figure,
    outlines_on,
    rois_overlay,
    saved_searches,
    search_for,
    usable_name,
)
from analysis.interface.figures import THUMBNAIL_PX, as_json, picture_url
from analysis.interface.words import counted
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, carry_out, entry, go
from dashboard.components.choices import setter, toggle
from dashboard.components.example_crops import answers_to, crop, screen_of
from dashboard.components.features import require_features
from dashboard.components.figures import GRAPH_CONFIG
from dashboard.components.parts import Children, answer, caption, controls, folded, marks, panel, section
from dashboard.components.results import NoResultYetError
from dashboard.state.examples import examples_in, offered_in
from dashboard.state.view import View, once

_STEPS = {
    "": "1 Click examples",
    "answer": "2 Answer crops",
    "outline": "3 Outline and correct",
    "check": "4 Check",
}
_LEAVE = dict.fromkeys(("find", "tab", "marks", "yes", "no"))
_ENOUGH_CLICKS, _ENOUGH_ANSWERS = 5, 60
_MOST_EXAMPLES_SHOWN, _MOST_PICTURES_SHOWN = 120, 12


def is_finding(view: View) -> bool:
    return bool(view.get("find").strip())


@once
def _name(view: View) -> str:
    return usable_name(view.study, view.get("find"))


def _keep(view: View, added: Iterable[Example] = (), removed: Iterable[Point] = ()) -> None:
    """The examples that came with the address move into the study."""
    change_examples(view.study, _name(view), [*offered_in(view), *added], removed)
    if offered_in(view):
        go(yes=None, no=None)


@action
def start(click: Click) -> None:
    go(**_LEAVE | {"find": usable_name(click.view.study, click.entries["thing"] or "")})


@action
def delete(click: Click, name: str) -> None:
    remove_rois(click.study, [name])


@action
def take_back(click: Click, point: list[Any]) -> None:
    _keep(click.view, removed=[tuple(point)])


@action
def save_answers(click: Click, points: list[Point]) -> None:
    answers = answers_to(click, points)
    _require_no_other(answers, examples_in(click.view))
    _keep(click.view, answers)


@action
def finish_answering(click: Click, points: list[Point]) -> None:
    """A screen without any tick was probably not looked at, and is not saved as a dozen noes."""
    if any(each.is_thing for each in answers_to(click, points)):
        save_answers(click, points)
        go(tab="outline", yes=None, no=None)
    else:
        go(tab="outline")


def _require_no_other(answers: list[Example], saved: Iterable[Example]) -> None:
    """Two tabs show the same screen, and the one that was not ticked would turn each yes into a no."""
    if {each._replace(is_thing=not each.is_thing) for each in answers} & set(saved):
        raise GazediffError(
            "This was not saved, because these crops got other answers in the meantime, perhaps in another tab."
        )


@action
def outline(click: Click) -> None:
    require_features(click.view)
    _keep(click.view)
    found = find_roi(click.study, _name(click.view))
    go(yes=None, no=None, image=next(iter(found.least_certain), None))


@action
def save_check(click: Click, points: list[Point], is_correction: bool = False) -> None:
    answers = answers_to(click, points)
    if not is_correction:
        _require_no_other(answers, _checked_as_it_is(found_roi(click.study, _name(click.view))))
    check_found_roi(click.study, _name(click.view), answers)


def _checked_as_it_is(found: FoundRoi) -> list[Example]:
    check = found.search.check
    return [*check.inside, *check.outside] if check and found.is_checked_as_it_is else []


@callback(Input({"example-picture": MATCH}, "clickData"), State("url", "search"), prevent_initial_call=True)
def _mark_example(clicked: dict[str, Any] | None, search: str | None) -> None:
    if not (clicked and clicked.get("xvals") and clicked.get("yvals")):
        return
    view, x, y = View.from_search(search, "/roi"), clicked["xvals"][0], clicked["yvals"][0]
    carry_out(lambda: _keep(view, [Example(view.stimulus.name, int(x), int(y), view.get("marks") != "no")]))


def finding_section(view: View) -> html.Section | None:
    """The way in, from the page's usual face."""
    if not any(each.picture for each in view.study.stimuli.values()):
        return None
    return section(
        "Find an ROI from examples",
        caption(
            "Click a few faces, or words, or any other kind of thing, and a model outlines it on every picture."
        ),
        controls(entry("What to find", "thing", placeholder="such as face"), action_button("Start", start)),
        html.Div(live.control(_saved_list), className="found-rois"),
    )


def _saved_list(view: View) -> Children:
    def row(name: str, is_outlined: bool) -> html.Div:
        warning = caption("This cannot be undone, and takes the shapes that you drew or corrected too.")
        return controls(
            setter(
                f"Go on with ‘{name}’", _LEAVE | {"find": name, "tab": "outline" if is_outlined else None}
            ),
            caption(found_roi(view.study, name).answer if is_outlined else "It is not outlined yet."),
            folded("Delete", warning, action_button("Delete its shapes and examples", delete, name=name)),
        )

    return [row(each.name, bool(each.marks)) for each in saved_searches(view.study)]


def finding_layout(editor: Any) -> html.Div:
    """editor: the page's ROI editor, without the fixations."""
    steps = {
        "answer": live.result(_answering),
        "outline": [
            html.Div(live.result(_outlining), className="roi-above"),
            html.Div([editor, live.tables(_least_certain)], className="roi-page"),
        ],
        "check": live.result(_checking),
    }
    head = controls(
        lambda view: toggle("", "tab", _STEPS, view.get("tab")), setter("Back to the tests", _LEAVE)
    )
    step = live.layout(lambda view: steps.get(view.get("tab"), live.result(_clicking)))
    return html.Div([head, step], className="finding")


def _counts(view: View) -> str:
    yes = sum(each.is_thing for each in examples_in(view))
    return f"Examples so far: {yes:,} on it, and {len(examples_in(view)) - yes:,} off it."


def _require_example(view: View) -> None:
    require_features(view)
    if not any(each.is_thing for each in examples_in(view)):
        raise NoResultYetError(
            f"There is no example of ‘{_name(view)}’ yet.", setter("Click some", {"tab": None})
        )


def _clicking(view: View) -> Children:
    require_features(view)
    name, is_thing = _name(view), {"": "it", "no": "something else"}
    return [
        answer(
            f"Click on ‘{name}’ in about {_ENOUGH_CLICKS} different pictures.",
            "The arrow keys turn the pictures. The yellow line shows what the examples would outline.",
        ),
        html.Div(
            [
                panel(live.result(_picture)),
                panel(
                    controls(
                        lambda view: toggle("A click is on", "marks", is_thing, view.get("marks")),
                        setter("Go on to the crops", {"tab": "answer"}, "primary"),
                    ),
                    live.result(_examples),
                ),
            ],
            className="example-clicking",
        ),
    ]


def _picture(view: View) -> Any:
    stimulus, examples = view.stimulus, examples_in(view)
    if stimulus.picture is None:
        return caption("This image has no picture.")
    has_example = any(each.is_thing for each in examples)
    rois = outlines_on(stimulus, _name(view), classifier_of(view.study, examples)) if has_example else []
    figure = examples_figure(view.study, stimulus, examples, rois)
    graph = dcc.Graph(
        id={"example-picture": "one"},
        figure=figure | {"layout": figure["layout"] | {"clickanywhere": True}},
        config=GRAPH_CONFIG,
        responsive=True,
        style={"height": "max(300px, 100vh - 275px)"},
    )
    named: dict[str, Any] = {"role": "img", "aria-label": "The picture to click on"}
    return html.Div(graph, **named)


def _examples(view: View) -> Children:
    def taken_back_by_click(example: Example) -> html.Button:
        label = "Yes" if example.is_thing else "No"
        button = action_button(label, take_back, label.lower(), "Take this example back", point=example[:3])
        button.children = [crop(view.study, example[:3]), label]
        return button

    if not (examples := examples_in(view)):
        return [caption("There is no example yet.")]
    newest = examples[::-1][:_MOST_EXAMPLES_SHOWN]
    return [
        caption(f"{_counts(view)} A click on one takes it back."),
        html.Div([taken_back_by_click(each) for each in newest], className="example-list"),
    ]


def _answering(view: View) -> Children:
    _require_example(view)
    examples, go_on = examples_in(view), {"tab": "outline"}
    if not (points := points_to_ask(view.study, examples)):
        return [answer("Every fixation has its answer."), setter("Go on to the outlines", go_on, "primary")]
    is_enough = len(examples) >= _ENOUGH_ANSWERS
    return [
        answer(
            f"Tick each crop whose ring is centred on ‘{_name(view)}’.",
            f"These are fixations that the model is unsure of. About {_ENOUGH_ANSWERS} answers will do. "
            + _counts(view),
        ),
        panel(
            screen_of(view.study, points),
            controls(
                action_button(
                    "Save these answers", save_answers, "" if is_enough else "primary", points=points
                ),
                action_button(
                    "Go on to the outlines", finish_answering, "primary" if is_enough else "", points=points
                ),
                caption(
                    "A crop without a tick is saved as a no. Going on saves the screen if it has a tick."
                ),
            ),
        ),
    ]


@once
def _found(view: View) -> FoundRoi | None:
    return found_roi(view.study, _name(view)) if search_for(view.study, _name(view)).marks else None


def _outlining(view: View) -> Children:
    found = _found(view)
    if found is None:
        _require_example(view)
        detail = (
            f"It is saved as an ordinary ROI. A picture with a shape of that name keeps it. {_counts(view)}"
        )
        heading = answer(f"‘{_name(view)}’ is ready to be outlined.", detail)
        return [heading, controls(action_button("Outline it on every picture", outline, "primary"))]
    by_hand = f" That holds for {counted(len(found.by_hand), 'picture')} so far." if found.by_hand else ""
    heading = answer(found.answer, f"Once you correct a picture, the model leaves it alone.{by_hand}")
    go_on = setter("Go on to the check", {"tab": "check"})
    has_new_pictures = any(view.study.stimuli[name].picture for name in found.not_searched)
    if examples_in(view) == found.examples and not has_new_pictures:
        return [heading, controls(go_on)]
    return [heading, live.result(_outline_again)]


def _outline_again(view: View) -> html.Div:
    _require_example(view)
    return controls(
        action_button("Outline it again", outline, "primary"),
        caption("The examples or the pictures have changed since these outlines were made."),
    )


def _least_certain(view: View) -> html.Section | None:
    if (found := _found(view)) is None:
        return None

    def thumbnail(name: str) -> html.Button:
        stimulus = view.study.stimuli[name]
        layers = (
            picture_url(view.study, stimulus, side_px=THUMBNAIL_PX),
            rois_overlay(stimulus, found.by_picture[name]),
        )
        return html.Button(
            [html.Img(src=layer, alt="") for layer in layers],
            title=f"Correct image {name}",
            className="chosen" if name == view.stimulus.name else "",
            **marks(set=as_json({"image": name})),
        )

    thumbnails = [thumbnail(name) for name in found.least_certain[:_MOST_PICTURES_SHOWN]]
    return section("The least certain pictures", html.Div(thumbnails, className="example-pictures"))


def _checking(view: View) -> Children:
    if (found := _found(view)) is None:
        raise NoResultYetError(
            f"‘{_name(view)}’ is not outlined yet.", setter("Outline it", {"tab": "outline"})
        )
    points = points_to_check(view.study, found.name)
    checked: Children = []
    if found.accuracy:
        heading = answer(found.check_in_words)
        checked = [heading, section("For the methods section", html.P(found.methods()))]
        if found.is_checked_as_it_is:
            yes = {each[:3] for each in _checked_as_it_is(found) if each.is_thing}
            save = action_button("Save the corrected answers", save_check, points=points, is_correction=True)
            screen = screen_of(view.study, points, "many", yes)
            return [*checked, folded("Correct your answers", screen, controls(save))]
    detail = (
        "These are random fixations from inside and outside the outlines. Your answers change no outline."
    )
    return [
        *(checked or [answer(f"Tick each crop whose ring is centred on ‘{found.name}’.", detail)]),
        panel(
            caption(f"To check it again, tick each crop whose ring is centred on ‘{found.name}’.")
            if checked
            else None,
            screen_of(view.study, points, "many"),
            controls(action_button("Estimate the accuracy", save_check, "primary", points=points)),
        ),
    ]
