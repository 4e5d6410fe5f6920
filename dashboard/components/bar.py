"""The bar that builds the question from the study's own columns, and says it back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from dash import html

from analysis import GazediffError, Request
from analysis.interface.addresses import LIMIT_LABELS, NOTHING, filter_text
from analysis.interface.figures import LEVEL_COLOURS
from analysis.interface.questions import MOST_LEVELS, TRIAL_END, adjustable_names, event_columns
from dashboard.components import live
from dashboard.components.choices import menu, menu_of_changes, several, switches, typed
from dashboard.components.parts import Children, button, controls, group, marks
from dashboard.components.pinning import pin_button
from dashboard.components.planning import plan_button
from dashboard.components.settings import setting
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View

_MORE_KEYS = (
    "interaction",
    "adjust",
    "item",
    "aligned",
    "where",
    "time_from",
    *LIMIT_LABELS,
    "shuffles",
    "seed",
)
_UNSET_LIMITS = {"from_ms": "start", "to_ms": "end", "first": "1", "last": "last"}
# A column with more levels than this is a measurement, not something to pick from a list.
_MOST_FILTER_LEVELS = 1_000
_OWNERS = {"participant": "people", "stimulus": "pictures", "trial": "trials"}


def study_menu(view: View) -> html.Label:
    return menu("Study", "study", current_catalog().names, view.study_key, clears="all")


def bar_of(with_image: bool, with_question: bool) -> live.Part:
    """Every page's bar has the same parts, some of them empty, so that its fields outlast a change of page."""

    def asked(draw: live.Draw) -> Any:
        return live.control(lambda view: draw(view) if with_question else None)

    image = live.control(lambda view: _image(view, with_question) if with_image else None)
    first_row = controls(
        asked(_term), asked(_levels), asked(_more_switch), html.Div(image, className="bar-end")
    )
    last_row = html.Div(
        [
            live.control(partial(_sentence, with_question)),
            live.control(plan_button),
            live.control(pin_button),
        ],
        className="bar-foot",
    )
    return live.control(lambda _: html.Div([first_row, asked(_more), last_row], className="bar"))


def _factor(view: View) -> str:
    return "" if view.get("slope") else view.get("by", [*view.factors, NOTHING][0])


def _term(view: View) -> html.Label | None:
    if not view.factors:
        return None
    columns, choices, chosen = view.study.columns, {}, _factor(view) or f"slope on {view.get('slope')}"
    for name in view.factors:
        cleared = {"a": None, "b": None, "focus": None} | {
            key: {"without": name} for key in ("interaction", "adjust", "item", "where")
        }
        levels = len(view.study.levels(name))
        if not (columns[name].is_number and levels > MOST_LEVELS) or name == _factor(view):
            label = f"{name} (of {_OWNERS[columns[name].belongs_to]})"
            choices[label] = cleared | {"by": name, "slope": None}
            chosen = label if name == _factor(view) else chosen
        if columns[name].is_number and (levels > 2 or name == view.get("slope")):
            choices[f"slope on {name}"] = cleared | {"by": None, "slope": name}
    choices[NOTHING] = dict.fromkeys(("slope", "a", "b", "focus", "interaction", "adjust")) | {"by": NOTHING}
    return menu_of_changes("Compare", choices, chosen)


def _sides(view: View) -> tuple[list[str], list[str]]:
    """The levels that are compared, and those that they are taken against. Two levels are the first side."""
    known, own, against = view.study.levels(_factor(view)), view.query.get("a", []), view.query.get("b", [])
    if len(own) == len(against) == 1:
        return own + against, []
    if len(own + against) == 1:
        spare = [level for level in known if level not in own + against][:1]
        return (own or spare) + (against or spare), []
    if not own + against:
        return list(known if len(known) <= MOST_LEVELS else known[:2]), []
    return (own, against) if own else (against, [])


def _levels(view: View) -> Any:
    """A button for each level, in its colour. The levels keep the study's order, so that a stored result is found."""
    if (factor := _factor(view)) not in view.factors:
        return None
    known, (own, against) = view.study.levels(factor), _sides(view)
    rule: dict[str, Any] = {"clears": ["b", "focus"], "least": 2}
    if len(known) > MOST_LEVELS:
        return several("Levels", "a", known[:_MOST_FILTER_LEVELS], own + against, **rule)
    labels = {
        level: html.Span(level, className="level", style={"borderColor": colour})
        for level, colour in zip(known, LEVEL_COLOURS, strict=False)
    }
    if len(known) == 2:
        return group("Levels", *labels.values(), kind="two-levels")
    return switches("Levels", "a", labels, own + against, order=known, **rule)


def _contrast(view: View) -> html.Label | None:
    """Which way two levels are subtracted, or one level against the others that are chosen, taken together."""
    if _factor(view) not in view.factors:
        return None
    own, against = _sides(view)
    order = {level: place for place, level in enumerate(view.study.levels(_factor(view)))}
    levels = sorted(own + against, key=lambda level: order.get(level, 0))

    def side(names: Sequence[str]) -> str:
        return names[0] if len(names) == 1 else f"({' + '.join(names)})"

    if len(levels) == 2:
        ways = [(levels[:1], levels[1:]), (levels[1:], levels[:1])]
        own, against = own[:1], own[1:]
    else:
        ways = [([level], [each for each in levels if each != level]) for level in levels]
        ways += [(own, against), (against, own)] if against else []
    choices: dict[str, Any] = {"each level apart": {"a": levels, "b": None}} if len(levels) > 2 else {}
    choices |= {f"{side(one)} − {side(other)}": {"a": one, "b": other} for one, other in ways}
    return menu_of_changes(
        "Contrast", choices, f"{side(own)} − {side(against)}" if against else "each level apart"
    )


def _more_switch(view: View) -> html.Div:
    """The count is a part of its own, so that the switch is not sent again with it."""

    def count(view: View) -> str:
        in_use = sum(key in view.query for key in _MORE_KEYS)
        return f"{in_use} set" if in_use else ""

    switch = switches("", "more", {"1": "More"}, ["1"] if view.get("more") else [])
    return html.Div([switch, html.Span(live.control(count), className="caption")], className="more-switch")


def _more(view: View) -> html.Div | None:
    if not view.get("more"):
        return None
    return controls(
        _contrast,
        _interaction,
        _held_equal,
        _item,
        _layout,
        filters_field,
        *limit_fields(),
        setting(Request, "shuffles"),
        setting(Request, "seed"),
    )


def _other_factors(view: View) -> list[str]:
    return [name for name in view.factors if name != (view.get("slope") or _factor(view))]


def _interaction(view: View) -> html.Label | None:
    crossing = {name: name for name in _other_factors(view) if len(view.study.levels(name)) <= MOST_LEVELS}
    if not (view.has_term and (crossing or view.get("interaction"))):
        return None
    return menu("Interaction with", "interaction", {"": "nothing"} | crossing, view.get("interaction"))


def _held_equal(view: View) -> html.Div | None:
    if not view.has_term:
        return None
    names = [name for name in adjustable_names(view.study) if name != (view.get("slope") or _factor(view))]
    return several("Hold equal", "adjust", names, view.query.get("adjust", []), "Nothing")


def _item(view: View) -> html.Label | None:
    items = {name: name for name in _other_factors(view) if view.study.columns[name].belongs_to == "stimulus"}
    if not (items or view.get("item")):
        return None
    return menu("Versions of", "item", {"": "no item"} | items, view.get("item"))


def _layout(view: View) -> html.Div:
    return switches(
        "Pictures", "aligned", {"yes": "Share a layout"}, ["yes"] if "aligned" in view.query else []
    )


def filters_field(view: View, with_factor: bool = False) -> html.Div:
    """The compared factor has its own buttons, so it is offered only `with_factor`."""
    study = view.study
    filters = {
        filter_text(name, level): f"{name} = {level}"
        for name in (*study.factors, "participant", "stimulus")
        if (with_factor or name != _factor(view)) and 1 < len(study.levels(name)) <= _MOST_FILTER_LEVELS
        for level in study.levels(name)
    }
    return several("Keep only", "where", filters, view.query.get("where", []), "Everything")


def limit_fields() -> list[live.Draw]:
    def draw(key: str, view: View) -> html.Label | None:
        applies = view.study.has("onset") or not key.endswith("_ms") or key in view.query
        starts_at_event = key == "from_ms" and view.get("time_from") not in ("", TRIAL_END)
        unset = "0" if starts_at_event else _UNSET_LIMITS[key]
        return typed(view, LIMIT_LABELS[key], key, unset) if applies else None

    return [_time_from, *(partial(draw, key) for key in LIMIT_LABELS)]


def _time_from(view: View) -> html.Label | None:
    if not (view.study.has("onset") or view.get("time_from")):
        return None
    events = {"": "the picture's onset", TRIAL_END: "the trial's end"}
    events |= {name: name for name in event_columns(view.study)}
    return menu("Time from", "time_from", events, view.get("time_from"))


def _images(view: View) -> list[str]:
    """Those that the question's filters and levels leave, or all while the question is refused."""
    kept: set[str] = set()
    with suppress(GazediffError):
        kept = view.kept_images if view.query.keys() & {"where", "a", "b"} else kept
    return [name for name in view.study.stimuli if name in kept or not kept]


def lapsed_in_bar(view: View) -> dict[str, Any]:
    names = _images(view)
    return {} if view.stimulus.name in names else {"image": names[0], "x": None, "y": None}


def _image(view: View, with_question: bool) -> Children:
    names = _images(view) if with_question else list(view.study.stimuli)

    def step(label: str, title: str, by: int) -> html.Button:
        own_id = f"image-{title.split()[0].lower()}"
        return button(label, title=title, id=own_id, disabled=len(names) == 1, **marks(image_step=str(by)))

    label = f"Image (of {len(names):,})"
    chooser = menu(label, "image", names, view.get("image", names[0]), "image-menu", clears=["x", "y"])
    return [step("←", "Previous image", -1), chooser, step("→", "Next image", 1)]


def _sentence(with_question: bool, view: View) -> html.P:
    parts = []
    with suppress(GazediffError):  # The page says what is wrong.
        if with_question:
            comparison = view.comparison
            on_one_map = ", on one common map" if comparison.aligned else ""
            asked = f"The question: whether {view.selection.term.claim()}"
            parts.append(
                f"{asked if view.has_term else 'The gaze as it is, without a comparison'}{on_one_map}."
            )
            limits = comparison.limits
            if comparison.item:
                limits.append(f"versions paired by {comparison.item}")
            if limits:
                parts.append(f"Only: {', '.join(limits)}.")
            parts += view.selection.event_notes
    if view.get("tab") in ("import", "open"):  # Those are about other data.
        return html.P(className="scope")
    simulated = html.Span("Simulated data", className="simulated") if view.study.simulated else None
    return html.P([simulated, " ".join([*parts, *view.study.exclusion_notes])], className="scope")
