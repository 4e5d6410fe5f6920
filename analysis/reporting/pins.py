"""Pinned views, saved in the study."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter
from analysis._base.records import record_bytes, record_from
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Exhibit, Look
from analysis.pipeline.request import Answer, Request
from analysis.reporting.abstract import scope_of
from analysis.reporting.address import Query, comparison_in, query_of, request_at, settings_in
from analysis.study.changes import SavedFile, StaleChangeError, change
from analysis.study.model import Study
from analysis.study.seen import PINS_FILE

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
PINS: SavedFile[Pins] = SavedFile(
    name=PINS_FILE,
    empty=(),
    parse=lambda content: record_from(content, Pins),
    to_bytes=lambda pins: record_bytes(pins, Pins),
    things=lambda pins: {f"pin {pin.id}": pin.note for pin in pins},
    needs_same_data=False,
)


def result_at_hand(request: Request[Answer], study: Study, report: Reporter | None = None) -> Answer | None:
    """A quick method is run if need be. A slow one is only looked up."""
    return request.stored(study) if request.is_slow else request.run(study, report)


def pins_of(study: Study) -> Pins:
    return PINS.read(study.folder) if study.folder else ()


def _checked_note(note: str) -> str:
    if len(note.strip()) > MAX_NOTE_CHARS:
        raise GazediffError(f"A note has at most {MAX_NOTE_CHARS} characters, so that it fits a slide.")
    return note.strip()


def add_pin(study: Study, page: str, query: Query, note: str = "") -> Pins:
    """The same view with the same note is pinned once."""
    # Defaults are spelt out, since more data could change them.
    others = {key: value for key, value in query.items() if key not in ("a", "b")}
    chosen = {"image": [next(iter(study.stimuli))]} | others | query_of(comparison_in(query, study))
    Pin("", page, chosen).request(study)  # A bad value is refused now, not at the meeting.
    settings = {key: value for key, value in chosen.items() if key not in ("study", "pin", "more")}
    new = Pin(secrets.token_hex(4), page, settings, _checked_note(note))

    def with_it(pins: Pins) -> Pins:
        return pins if any(replace(pin, id=new.id) == new for pin in pins) else (*pins, new)

    return change(study, PINS, with_it)


def remove_pin(study: Study, pin_id: str) -> None:
    change(study, PINS, lambda pins: tuple(pin for pin in pins if pin.id != pin_id))


def set_note(study: Study, pin_id: str, note: str) -> None:
    def noted(pins: Pins) -> Pins:
        place = _place_of(pin_id, pins)
        return (*pins[:place], replace(pins[place], note=_checked_note(note)), *pins[place + 1 :])

    change(study, PINS, noted)


def swap_pins(study: Study, upper_id: str, lower_id: str) -> None:
    """Let two neighbours change places. A move by so many steps would happen again if it were sent again."""

    def swapped(pins: Pins) -> Pins:
        upper, lower = _place_of(upper_id, pins), _place_of(lower_id, pins)
        if lower == upper - 1:
            return pins
        if lower != upper + 1:
            raise StaleChangeError("the pins' order")
        return (*pins[:upper], pins[lower], pins[upper], *pins[lower + 1 :])

    change(study, PINS, swapped)


def _place_of(pin_id: str, pins: Pins) -> int:
    ids = [pin.id for pin in pins]
    if pin_id not in ids:
        raise StaleChangeError(f"pin {pin_id}")
    return ids.index(pin_id)
