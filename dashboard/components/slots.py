"""Displays that vary by trial: saying which column tells what is in each drawn slot."""

from collections.abc import Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import html

from analysis import GazediffError, Roi, empty_slots, fill_slots, remove_rois, saved_rois
from analysis.interface.rois import SlotContents, name_key, slot_notes, trial_columns
from analysis.interface.words import counted, listed, natural_order
from dashboard.components.actions import Click, action, action_button, entry
from dashboard.components.parts import bullets, caption, controls, field, options, section
from dashboard.state.view import View

_MOST_SHOWN = 30


@action
def fill_by_column(click: Click) -> None:
    fill_slots(click.study, {click.entries["slot"]: click.entries["slot column"]})


@action
def fill_by_role(click: Click) -> None:
    if not (role := (click.entries["role"] or "").strip()):
        raise GazediffError("Name the role, such as 'threat' or 'target'.")
    fill_slots(click.study, {role: click.entries["role column"]}, click.entries["otherwise"] or "")


@action
def empty(click: Click, names: list[str]) -> None:
    empty_slots(click.study, names)


@action
def remove(click: Click, name: str) -> None:
    remove_rois(click.study, [name])


def slots_section(view: View) -> html.Section | None:
    study, rois = view.study, saved_rois(view.study)
    columns = [
        name
        for name in trial_columns(study)
        if name != "trial" and study.columns[name].belongs_to != "participant"
    ]
    slots = sorted({roi.name for roi in rois if not roi.where}, key=natural_order)
    rows = [*_slot_rows(rois), *_table_rows(rois)]
    if not rows and not (slots and columns):
        return None
    keys = set(map(name_key, slots))
    of_places = [name for name in columns if keys & set(map(name_key, study.levels(name)))]
    of_things = [name for name in columns if name not in of_places]
    head = html.Thead(html.Tr([html.Th(title) for title in ("Shapes", "What they are on a trial", "Change")]))
    return section(
        "Displays that vary by trial",
        caption(
            "Draw each slot once, and name it for its place, such as left. Then give the column that says what is in "
            "it, or one whose values are the slots' names. The slots then hold on every image, and are "
            "measured by role."
        ),
        html.Table([head, html.Tbody(rows[:_MOST_SHOWN])], className="table table-sm align-middle")
        if rows
        else None,
        bullets(slot_notes(study)),
        _by_role(of_places) if of_places else None,
        _by_column(slots, of_things) if slots and of_things else None,
    )


def _choice(label: str, name: str, values: Sequence[str]) -> html.Label:
    return field(label, dbc.Select(id={"entry": name}, options=options(values), value=values[0], size="sm"))


def _by_column(slots: Sequence[str], columns: Sequence[str]) -> html.Div:
    return controls(
        _choice("The slot", "slot", slots),
        _choice("holds what is named in", "slot column", columns),
        action_button("Fill the slot", fill_by_column),
    )


def _by_role(columns: Sequence[str]) -> html.Div:
    return controls(
        entry("The role", "role", placeholder="such as threat"),
        _choice("is in the slot named in", "role column", columns),
        entry("and the other slots hold", "otherwise", placeholder="such as neutral"),
        action_button("Place the role", fill_by_role),
    )


def _row(*cells: Any) -> html.Tr:
    return html.Tr([html.Td(cell) for cell in cells])


def _slot_rows(rois: Sequence[Roi]) -> list[html.Tr]:
    names_by_contents: dict[SlotContents, dict[str, None]] = {}
    for roi in (each for each in rois if each.contents):
        names_by_contents.setdefault(SlotContents.of(roi), {})[roi.name] = None
    return [
        _row(", ".join(names), contents.describe(), action_button("Empty", empty, names=list(names)))
        for contents, names in names_by_contents.items()
    ]


def _table_rows(rois: Sequence[Roi]) -> list[html.Tr]:
    by_name: dict[str, list[Roi]] = {}
    for roi in (each for each in rois if each.where and not each.contents):
        by_name.setdefault(roi.name, []).append(roi)
    return [
        _row(
            name,
            f"One of {counted(len(own), 'shape')} from a table, by "
            f"{listed(dict.fromkeys(column for roi in own for column, _ in roi.where))}. "
            "To change them, import it again.",
            action_button("Delete", remove, title=f"Delete every shape named {name}", name=name),
        )
        for name, own in by_name.items()
    ]
