"""The study's pins as a list, with their notes. `assets/pin_notes.js` keeps what is typed until it is saved."""

import json
import threading
import time
from typing import Any

from dash import ClientsideFunction, Input, Output, callback, clientside_callback, dcc, html

from analysis import GazediffError
from analysis.interface.reports import MAX_NOTE_CHARS, Pins, pins_of, remove_pin, set_note, swap_pins
from dashboard.components.actions import Click, action, action_button, complain, redraw
from dashboard.components.parts import Children, button, caption, marks
from dashboard.state.seen import as_seen, seen_by_page
from dashboard.state.view import View

# By pin: its study, the text, the notes that this tab knows it to replace, and whether it is saved.
Drafts = dict[str, dict[str, Any]]
TYPED_NOTES = {"entry": "notes"}
# A note and the click that follows it arrive together, in either order, and both bring the draft.
_ONE_AT_A_TIME = threading.RLock()
_notes_of_removed: dict[str, str] = {}  # by pin


def note_stores() -> Children:
    """For the shell, since a note may be on its way when its page is left."""
    return [dcc.Input(id=TYPED_NOTES, type="hidden", value="{}"), dcc.Store(id="notes-answered")]


def pin_row(view: View, pins: Pins, place: int, name: str) -> html.Div:
    pin = pins[place]
    link = html.A(f"{place + 1}. {name}", href=view.in_this_study(pin.page, pin.settings))
    about: Children = [link, caption(pin.scope(view.study))]
    if lack := pin.lack(view.study):
        verdict = html.Span("No result", className="verdict")
        about.append(html.P([verdict, f" {lack} It is left out of the slides."], className="caption"))
    # It has no value of Dash's, so that no drawing can write over what is being typed.
    note = html.Textarea(
        id=f"note-{pin.id}",
        placeholder="Note",
        maxLength=MAX_NOTE_CHARS,
        rows=1,
        className="form-control form-control-sm",
        **marks(study=view.study_key, pin=pin.id, note=pin.note),
    )
    return html.Div(
        [
            html.Div(about),
            html.Label([html.Span("Note", className="visually-hidden"), note]),
            _move_button("↑", "Move up", pins[: place + 1][-2:]),
            _move_button("↓", "Move down", pins[place : place + 2]),
            action_button("Remove", remove, pin_id=pin.id),
        ],
        id=f"row-{pin.id}",
        className="pin",
    )


def _move_button(label: str, title: str, pair: Pins) -> html.Button:
    if len(pair) < 2:
        return button(label, title=title, disabled=True)
    return action_button(label, move, title=title, upper_id=pair[0].id, lower_id=pair[1].id)


@action
def move(click: Click, upper_id: str, lower_id: str) -> None:
    save_typed_notes(click.entries.get("notes"))
    swap_pins(click.study, upper_id, lower_id)


@action
def remove(click: Click, pin_id: str) -> None:
    """Not one whose note has changed elsewhere. The page may not show this tab's own change yet."""
    with _ONE_AT_A_TIME:
        drafts = save_typed_notes(click.entries.get("notes"))
        study = as_seen(click.view.study, seen_by_page(click.view.study))
        typed = drafts[pin_id]["text"].strip() if pin_id in drafts else None
        is_own = any((pin.id, pin.note) == (pin_id, typed) for pin in pins_of(study))
        remove_pin(study if is_own else click.study, pin_id)
        if typed is not None:
            _notes_of_removed[pin_id] = typed


def save_typed_notes(text: str | None) -> Drafts:
    """A click can overtake the note that was typed before it, so what rests on the notes calls this first."""
    drafts: Drafts = json.loads(text or "{}")
    if problems := _problems_in(_save_all(drafts)):
        raise GazediffError(problems)
    return drafts


def _problems_in(answers: Drafts) -> str:
    return " ".join(each["problem"] for each in answers.values() if "problem" in each)


def _save_all(drafts: Drafts) -> Drafts:
    answers = {}
    for pin_id, draft in drafts.items():
        if not draft.get("done"):
            try:
                with _ONE_AT_A_TIME:
                    answers[pin_id] = draft | _save(pin_id, draft)
            except (GazediffError, OSError) as error:
                answers[pin_id] = draft | {"problem": f"The note “{draft['text']}” was not saved. {error}"}
    return answers


def _save(pin_id: str, draft: dict[str, Any]) -> dict[str, Any]:
    if _notes_of_removed.get(pin_id) == draft["text"].strip():
        return {"done": True}
    study = View({"study": [draft["study"]]}).study
    study = as_seen(study, seen_by_page(study))
    saved = next((pin.note for pin in pins_of(study) if pin.id == pin_id), None)
    unsaved = f"The note “{draft['text']}” was not saved, because"
    if saved is None:
        return {"done": True, "problem": f"{unsaved} its pin has been removed."}
    if saved not in [each.strip() for each in (draft["text"], *draft["replaces"])]:
        reason = f"it was changed elsewhere to “{saved}”. Edit yours again to replace that."
        return {"theirs": saved, "problem": f"{unsaved} {reason}"}
    set_note(study, pin_id, draft["text"])
    return {"done": True}


@callback(Output("notes-answered", "data"), Input(TYPED_NOTES, "value"), prevent_initial_call=True)
def _notes_typed(text: str) -> dict[str, Any]:
    if answers := _save_all(json.loads(text)):
        complain(_problems_in(answers))
        redraw()
    return {"answers": answers, "at": time.time()}


clientside_callback(
    ClientsideFunction("notes", "answered"), Input("notes-answered", "data"), prevent_initial_call=True
)
