"""The bar that builds the question from the study's own columns, and says it back."""

from contextlib import suppress
from typing import Any

from dash import html

from analysis import GazediffError
from analysis.figures.theme import LEVEL_COLOURS, as_json
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.question.covariates import covariate_names
from analysis.question.term import MOST_LEVELS
from analysis.reporting.address import filter_text
from dashboard.components.choices import menu, menu_of_changes, number, setter, several
from dashboard.components.parts import Children, button, controls, group, marks
from dashboard.state.catalog import current_catalog
from dashboard.state.view import View

_MORE_KEYS = (
    "interaction",
    "adjust",
    "item",
    "aligned",
    "where",
    "from_ms",
    "to_ms",
    "first",
    "last",
    "shuffles",
    "seed",
)
# A column with more levels than this is a measurement, not something to pick from a list.
_MOST_FILTER_LEVELS = 1_000
_OWNERS = {"participant": "people", "stimulus": "pictures", "trial": "trials"}


def bar(
    view: View, with_image: bool, with_question: bool, can_pin: bool, plan: html.Button | None = None
) -> html.Div:
    with_question = with_question and bool(view.factors)
    studies = current_catalog().names
    fields: Children = [menu("Study", "study", studies, view.study_key, "wide", clears=["*"])]
    if with_question:
        in_use = sum(key in view.query for key in _MORE_KEYS)
        more = setter(
            f"More ({in_use} set)" if in_use else "More",
            {"more": None if view.get("more") else 1},
            bool(view.get("more")),
        )
        fields += [_term(view), *_levels(view), more]
    pin = button("Pin", id="pin", title="Keep this view for presenting") if can_pin else None
    end = html.Div([*(_image(view) if with_image else []), plan, pin], className="bar-end")
    is_open = with_question and view.get("more")
    return html.Div(
        [controls(*fields, end), _more(view) if is_open else None, _sentence(view, with_question)],
        className="bar",
    )


def _factor(view: View) -> str:
    return "" if view.get("slope") else view.get("by", view.factors[0])


def _term(view: View) -> html.Label:
    columns, choices, chosen = view.study.columns, {}, ""
    for name in view.factors:
        cleared = {"a": None, "b": None, "focus": None} | {
            key: [each for each in view.query.get(key, []) if each.partition("=")[0] != name]
            for key in ("interaction", "adjust", "item", "where")
        }
        levels = len(view.study.levels(name))
        if not (columns[name].is_number and levels > MOST_LEVELS) or name == _factor(view):
            label = f"{name} (of {_OWNERS[columns[name].belongs_to]})"
            choices[label] = cleared | {"by": name, "slope": None}
            chosen = label if name == _factor(view) else chosen
        if columns[name].is_number and (levels > 2 or name == view.get("slope")):
            choices[f"slope on {name}"] = cleared | {"by": None, "slope": name}
    return menu_of_changes("Compare", choices, chosen or f"slope on {view.get('slope')}")


def _levels(view: View) -> Children:
    """A button for each level, in its colour."""
    if (factor := _factor(view)) not in view.factors:
        return []
    known = view.study.levels(factor)
    own, against = view.query.get("a", []), view.query.get("b", [])
    if len(own + against) < 2:
        own, against = known if len(known) <= MOST_LEVELS else known[:2], []
    elif len(own) == len(against) == 1:
        own, against = own + against, []
    buttons = []
    in_order = known if len(known) <= MOST_LEVELS else [each for each in own + against if each in known]
    for level in in_order:
        is_on = level in own + against
        kept, others = ([each for each in side if each != level] for side in (own, against))
        changes = {"a": kept or others, "b": kept and others} if is_on else {"a": [*own, level], "b": against}
        colour = LEVEL_COLOURS[known.index(level) % len(LEVEL_COLOURS)]
        label, is_needed = f"vs {level}" if level in against else level, is_on and len(own + against) == 2
        # Clicks may come faster than pages, so the browser works each one out from the address.
        switch = {} if against else marks(switches=as_json({"level": level, "drawn": own, "known": in_order}))
        style = {"borderLeftColor": colour}
        buttons.append(setter(label, changes, is_on, "level", disabled=is_needed, style=style, **switch))
    if len(own) == 2 or against:
        swapped = {"a": against, "b": own} if against else {"a": own[::-1], "b": None}
        buttons.append(setter("⇄", swapped, title="Swap the two sides"))
    spare = {
        level: {"a": [*own, level], "b": against}
        for level in known[:_MOST_FILTER_LEVELS]
        if level not in own + against
    }
    adding = (
        menu_of_changes("Add a level", {"Choose…": {}} | spare, "Choose…")
        if len(known) > MOST_LEVELS
        else None
    )
    return [group("Levels", *buttons, kind="toggle"), adding]


def _against(view: View) -> html.Label | None:
    """One level against the others that are chosen, taken together."""
    if (factor := _factor(view)) not in view.factors:
        return None
    own, against = view.query.get("a", []), view.query.get("b", [])
    levels = own + against if len(own + against) > 1 else view.study.levels(factor)
    if not 2 < len(levels) <= MOST_LEVELS:
        return None
    choices: dict[str, Any] = {"each apart": {"a": levels, "b": None}}
    choices |= {
        f"{level} against the rest": {"a": level, "b": [each for each in levels if each != level]}
        for level in levels
    }
    return menu_of_changes(
        "Take the levels", choices, f"{own[0]} against the rest" if own and against else "each apart"
    )


def _more(view: View) -> html.Div:
    study, column = view.study, view.get("slope") or _factor(view)
    others = [name for name in view.factors if name != column]
    crossing = {"": "nothing"} | {name: name for name in others if len(study.levels(name)) <= MOST_LEVELS}
    items = [name for name in others if study.columns[name].belongs_to == "stimulus"]
    filters = {
        filter_text(name, level): f"{name} = {level}"
        for name in (*study.factors, "participant", "stimulus")
        if name != _factor(view) and 1 < len(study.levels(name)) <= _MOST_FILTER_LEVELS
        for level in study.levels(name)
    }
    is_aligned = "aligned" in view.query
    return controls(
        _against(view),
        menu("Interaction with", "interaction", crossing, view.get("interaction"))
        if len(crossing) > 1
        else None,
        several(
            view, "Hold equal", "adjust", {name: name for name in covariate_names(study) if name != column}
        ),
        menu("Versions of", "item", {"": "no item"} | {name: name for name in items}, view.get("item"))
        if items
        else None,
        group("Pictures", setter("Share a layout", {"aligned": None if is_aligned else "yes"}, is_aligned)),
        several(view, "Keep only", "where", filters),
        *(
            [number(view, "From (ms)", "from_ms", "start"), number(view, "To (ms)", "to_ms", "end")]
            if study.has("onset")
            else []
        ),
        number(view, "From fixation", "first", "1"),
        number(view, "To fixation", "last", "last"),
        number(view, "Shuffles", "shuffles", str(DEFAULT_SHUFFLES)),
        number(view, "Seed", "seed", "0"),
    )


def _image(view: View) -> Children:
    names = list(view.study.stimuli)
    place = names.index(view.stimulus.name)

    def step(label: str, title: str, by: int) -> html.Button:
        changes = {"image": names[(place + by) % len(names)], "x": None, "y": None}
        return setter(
            label, changes, title=title, id=f"image-{title.split()[0].lower()}", disabled=len(names) == 1
        )

    chooser = menu(f"Image {place + 1} of {len(names):,}", "image", names, names[place], clears=["x", "y"])
    return [step("←", "Previous image", -1), chooser, step("→", "Next image", 1)]


def _sentence(view: View, with_question: bool) -> html.P:
    parts = []
    with suppress(GazediffError):  # The page says what is wrong.
        if with_question:
            comparison = view.comparison
            on_one_map = ", on one common map" if comparison.aligned else ""
            parts.append(f"The question: whether {view.selection.term.claim()}{on_one_map}.")
            limits = comparison.limits
            if comparison.item:
                limits.append(f"versions paired by {comparison.item}")
            if limits:
                parts.append(f"Only: {', '.join(limits)}.")
    if view.get("tab") == "import":  # That is about other data.
        return html.P(className="scope")
    simulated = html.Span("Simulated data", className="simulated") if view.study.simulated else None
    return html.P([simulated, " ".join([*parts, *view.study.exclusion_notes])], className="scope")
