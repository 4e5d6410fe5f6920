"""Pinned views, saved in the study."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.files import changing, write_atomically
from analysis._base.progress import Reporter
from analysis._base.records import read_record, record_bytes
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Exhibit, Look
from analysis.method.request import Answer, Request
from analysis.reporting.abstract import scope_of
from analysis.reporting.address import Query, comparison_in, query_of, request_at, settings_in
from analysis.study.model import Study

PINS_FILE = "pins.json"
MAX_NOTE_CHARS = 600


@dataclass(frozen=True)
class Pin:
    id: str
    page: str
    settings: Query  # the address, without the study
    note: str = ""

    def request(self, study: Study) -> Request[Any]:
        return request_at(self.page, self.settings, study)

    def lack(self, study: Study) -> str:
        """Why it has no result, if that can be told without running anything."""
        try:
            request = self.request(study).completed(study)
        except GazediffError as error:
            return str(error)
        is_missing = request.is_slow and request.stored(study) is None
        return f"{request.title} has not been run with these settings." if is_missing else ""

    def scope(self, study: Study) -> str:
        try:
            return scope_of(study, None if self.page == "/data" else self.request(study).comparison)
        except GazediffError:
            return scope_of(study, None)

    def exhibit(self, study: Study) -> Exhibit:
        request = self.request(study)
        if (result := result_at_hand(request, study)) is None:
            raise GazediffError(
                f"{request.title} has not been run with these settings. Open the pin to do so."
            )
        return exhibit_of(result, settings_in(self.settings, Look), self.page)


Pins = tuple[Pin, ...]


def result_at_hand(request: Request[Answer], study: Study, report: Reporter | None = None) -> Answer | None:
    """A quick method is run if need be. A slow one is only looked up."""
    return request.stored(study) if request.is_slow else request.run(study, report)


def pins_of(study: Study) -> Pins:
    if study.folder is None or not (study.folder / PINS_FILE).exists():
        return ()
    if (pins := read_record(study.folder / PINS_FILE, Pins)) is None:
        raise GazediffError(f"The study's {PINS_FILE} is damaged. Correct it, or delete it.")
    return pins


def _change(study: Study, change: Callable[[list[Pin]], list[Pin]]) -> Pins:
    if study.folder is None:
        raise GazediffError("Save the study before pinning.")
    with changing(study.folder):
        pins = tuple(change(list(pins_of(study))))
        if any(len(pin.note) > MAX_NOTE_CHARS for pin in pins):
            raise GazediffError(f"A note has at most {MAX_NOTE_CHARS} characters, so that it fits a slide.")
        write_atomically(study.folder / PINS_FILE, record_bytes(pins, Pins))
    return pins


def add_pin(study: Study, page: str, query: Query, note: str = "") -> Pins:
    # Defaults are spelt out, since more data could change them.
    others = {key: value for key, value in query.items() if key not in ("a", "b")}
    chosen = {"image": [next(iter(study.stimuli))]} | others | query_of(comparison_in(query, study))
    Pin("", page, chosen).request(study)  # A bad value is refused now, not at the meeting.
    settings = {key: value for key, value in chosen.items() if key not in ("study", "pin", "more")}
    return _change(study, lambda pins: [*pins, Pin(secrets.token_hex(4), page, settings, note.strip())])


def remove_pin(study: Study, pin_id: str) -> None:
    _change(study, lambda pins: [pin for pin in pins if pin.id != pin_id])


def set_note(study: Study, pin_id: str, note: str) -> None:
    _change(
        study, lambda pins: [replace(pin, note=note.strip()) if pin.id == pin_id else pin for pin in pins]
    )


def move_pin(study: Study, pin_id: str, steps: int) -> None:
    def moved(pins: list[Pin]) -> list[Pin]:
        ids = [pin.id for pin in pins]
        if pin_id in ids:
            place = ids.index(pin_id)
            pins.insert(max(0, place + steps), pins.pop(place))
        return pins

    _change(study, moved)
