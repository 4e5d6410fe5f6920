"""A study's exclusions and cleaning rules, and the forms that change them."""

import json
from dataclasses import asdict
from typing import Any

from dash import html

from analysis import (
    Cleaning,
    Exclusion,
    GazediffError,
    Study,
    clean,
    cleaning_counts,
    exclude,
    include_again,
    undo_cleaning,
)
from analysis.interface.addresses import settings_in, settings_of
from analysis.interface.figures import as_json
from analysis.interface.storage import digest
from analysis.interface.studies import CLEANINGS
from dashboard.components import live
from dashboard.components.actions import Click, action, action_button, entry, go
from dashboard.components.choices import menu, setter
from dashboard.components.parts import Children, caption, controls, section
from dashboard.components.quality import trial_name
from dashboard.components.settings import setting
from dashboard.components.tables import frame_table
from dashboard.state.view import View

_NO_DRAFT = dict.fromkeys(["draft", *settings_of(Cleaning)])
_OF_DURATIONS = ("shortest_ms", "longest_ms")


def lapsed_choices(view: View) -> dict[str, Any]:
    """A participant or trial that the study lacks, and a draft that no longer differs from the rules in force."""
    lapsed = []
    if "person" in view.query and _person(view) not in view.quality.participants.index:
        lapsed += ["person", "trial"]
    elif "trial" in view.query and view.get("trial") not in _trials(view):
        lapsed += ["trial"]
    if view.query.keys() & _NO_DRAFT and _drafted(view) == view.study.cleaning:
        lapsed += _NO_DRAFT
    return dict.fromkeys(lapsed)


def exclusions() -> html.Section:
    return section(
        "Exclusions",
        controls(
            _person_menu,
            lambda view: menu("Trial", "trial", {"": "All their trials"} | _trials(view), view.get("trial")),
            entry("Reason", "reason"),
            action_button("Exclude", add_exclusion, "primary"),
        ),
        live.result(_excluded),
    )


def _person(view: View) -> str:
    return view.get("person", view.quality.participants.index[0])


def _person_menu(view: View) -> html.Label:
    return menu("Participant", "person", view.quality.participants.index, _person(view), clears=["trial"])


def _trials(view: View) -> dict[str, str]:
    """The chosen participant's, with or without fixations: each one's name by its labels, as JSON."""
    quality = view.quality
    own = quality.trials[quality.trials["participant"] == _person(view)]
    labels = own[[name for name in quality.trial_columns if name != "participant"]].to_dict("records")
    return {as_json(each): trial_name(quality, each) for each in labels}


def _excluded(view: View) -> html.Ul | html.P:
    lines = [
        html.Li([each.describe(), " ", action_button("Take back", take_back, exclusion=digest(each))])
        for each in view.study.exclusions
    ]
    if not lines:
        return caption("Nothing is excluded. Excluded data stays in the study.")
    return html.Ul(lines, className="notes")


@action
def add_exclusion(click: Click) -> None:
    person, trial = _person(click.view), click.view.get("trial")
    if trial and trial not in _trials(click.view):
        raise GazediffError(f"Participant {person} has no such trial. Choose it again.")
    where = {"participant": person} | json.loads(trial or "{}")
    exclude(click.study, Exclusion(click.entries.get("reason") or "", tuple(where.items())))


@action
def take_back(click: Click, exclusion: str) -> None:
    for each in click.study.exclusions:
        if digest(each) == exclusion:
            include_again(click.study, each)


def cleaning(study: Study) -> html.Section:
    """The buttons are always there, so that one can be pressed straight after typing."""
    names = [name for name in settings_of(Cleaning) if study.has("duration") or name not in _OF_DURATIONS]
    return section(
        "Cleaning rules",
        controls(*map(_rule, names)),
        controls(action_button("Apply these rules", apply_rules, "primary"), _discard, _undo),
        live.result(_taken),
    )


def _rule(name: str) -> live.Draw:
    """The first change copies all the rules in force into the address."""

    def draw(view: View) -> Any:
        start = {"draft": 1} | {key: _as_text(value) for key, value in asdict(view.study.cleaning).items()}
        draft = view if "draft" in view.query else view.at(**start)
        # A bookmark may have "true".
        return setting(Cleaning, name, start=start)(draft.at(drop_first=draft.get("drop_first").capitalize()))

    return draw


def _as_text(value: float | bool | None) -> str | None:
    return None if value is None else str(value).removesuffix(".0")


def _drafted(view: View) -> Cleaning:
    """The rules in the address, which are not applied yet, or else the study's."""
    return settings_in(view.query, Cleaning) if "draft" in view.query else view.study.cleaning


def _discard(view: View) -> html.Button | None:
    return setter("Discard", _NO_DRAFT) if "draft" in view.query else None


def _undo(view: View) -> html.Button | None:
    has_history = view.study.folder and CLEANINGS.read(view.study.folder)
    return action_button("Undo the last change", undo_rules) if has_history else None


def _taken(view: View) -> Children:
    draft = _drafted(view)
    is_applied = draft == view.study.cleaning
    if draft.rules:
        state = (
            "In force for every method:" if is_applied else "Not applied yet. This is what they would take:"
        )
        return [caption(state), frame_table("cleaning", cleaning_counts(view.study, draft))]
    if is_applied:
        return [
            caption(
                "There are none. Fill in a rule to see what it would take. The imported data never change."
            )
        ]
    return [caption("Not applied yet. No rule would be left.")]


@action
def apply_rules(click: Click) -> None:
    if (draft := _drafted(click.view)) != click.view.study.cleaning:
        clean(click.study, draft)


@action
def undo_rules(click: Click) -> None:
    undo_cleaning(click.study)
    go(**_NO_DRAFT)
