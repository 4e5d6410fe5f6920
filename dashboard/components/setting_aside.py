"""A study's exclusions and cleaning rules, and the forms that change them."""

from dataclasses import asdict
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from analysis import Cleaning, cleaning_counts
from analysis._base.files import digest
from analysis._base.setting import settings_of
from analysis.figures.theme import as_json
from analysis.reporting.address import settings_in
from analysis.study.choices import CLEANINGS
from dashboard.components.choices import menu, number, setter
from dashboard.components.parts import (
    action,
    caption,
    controls,
    entry,
    field,
    form,
    group,
    marks,
    options,
    section,
)
from dashboard.components.quality import trial_name
from dashboard.components.tables import frame_table
from dashboard.state.view import View

_NUMBERS = {name: each.label for name, each in settings_of(Cleaning).items() if not each.choices}


def exclusions(view: View) -> html.Section:
    study, quality = view.study, view.quality
    people = list(quality.participants.index)
    person = view.get("person") if view.get("person") in people else people[0]
    own = quality.trials[quality.trials["participant"] == person]
    trials = {"all": "All their trials"} | {
        as_json(labels): trial_name(quality, labels)
        for labels in own[list(quality.trial_columns)].to_dict("records")
    }
    current = [
        html.Li([each.describe(), " ", action("Take back", "include", exclusion=digest(each))])
        for each in study.exclusions
    ]
    return section(
        "Exclusions",
        html.Ul(current, className="notes")
        if current
        else caption("Nothing is excluded. Excluded data stays in the study."),
        form(
            menu("Participant", "person", people, person),
            field("Trial", dbc.Select(options(trials), "all", name="trial", size="sm")),
            entry("Reason", "reason"),
            action("Exclude", "exclude", "primary", participant=person),
            kind="controls",
        ),
    )


def drafted(view: View) -> Cleaning:
    """The rules in the address, which are not applied yet, or else the study's."""
    return settings_in(view.query, Cleaning) if view.get("draft") else view.study.cleaning


def cleaning(view: View) -> html.Section:
    study, draft = view.study, drafted(view)
    values: dict[str, Any] = asdict(draft)
    texts = {name: "" if values[name] is None else f"{values[name]:g}" for name in _NUMBERS}
    shown = [name for name in _NUMBERS if study.has("duration") or not name.endswith("est_ms")]
    first = setter("Leave out", {"drop_first": not draft.drop_first}, draft.drop_first)
    fields = controls(
        *(number(view, _NUMBERS[name], name, "none", texts[name]) for name in shown),
        group("First fixation", first),
    )
    is_changed, cleared = draft != study.cleaning, dict.fromkeys([*values, "draft"])
    buttons = [
        action("Apply these rules", "clean", "primary", then=cleared) if is_changed else None,
        setter("Discard", cleared) if is_changed else None,
        action("Undo the last change", "clean/undo", then=cleared)
        if study.folder and CLEANINGS.read(study.folder)
        else None,
    ]
    state = (
        "Not applied yet. This is what they would take:"
        if is_changed
        else "In force for every method:"
        if draft.rules
        else ""
    )
    return section(
        "Cleaning rules",
        # The first change copies all the rules into the address.
        html.Div(fields, **marks(with_changes=as_json(texts | {"drop_first": draft.drop_first, "draft": 1}))),
        caption(
            state
            or "There are none. Fill in a rule to see what it would take. The imported data never change."
        ),
        frame_table("cleaning", cleaning_counts(study, draft)) if draft.rules else None,
        controls(*buttons),
    )
