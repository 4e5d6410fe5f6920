"""Two tabs, as the server meets them: each posts what it was drawn from."""

from copy import deepcopy

import pytest
from flask import Flask

from analysis import (
    Cleaning,
    Ellipse,
    GazediffError,
    Roi,
    add_participants,
    clean,
    import_study,
    open_study,
    save_rois,
    saved_rois,
    undo_addition,
)
from analysis.figures.theme import as_json
from analysis.reporting.pins import add_pin, pins_of
from analysis.study.rois.entries import entry_of
from dashboard.components.actions import Click
from dashboard.components.add_form import undo_last
from dashboard.components.pin_list import remove, save_typed_notes
from dashboard.components.setting_aside import add_exclusion, undo_rules
from dashboard.server.posted import refuse_in_words
from dashboard.server.roi_edits import roi_edits
from dashboard.state.catalog import Catalog
from dashboard.state.seen import seen_by_page
from dashboard.state.view import View
from tests.support import table_of

A, B, C = (Roi("scene", "door", Ellipse(x, 100, 20, 20)) for x in (100, 110, 120))


def add(folder, name, seed):
    table_of({name: (1, 1)}, seed=seed).to_csv(folder.parent / f"{name}.csv", index=False)
    return add_participants(open_study(folder), folder.parent / f"{name}.csv")


@pytest.fixture
def folder(tmp_path):
    table_of({"P5": (1, 1), "P6": (1, 1)}).to_csv(tmp_path / "first.csv", index=False)
    return import_study(tmp_path / "first.csv", tmp_path / "study", size_px=(600, 400)).folder


@pytest.fixture
def server(folder):
    server = Flask(__name__)
    Catalog([folder]).attach(server)
    refuse_in_words(server)
    server.register_blueprint(roi_edits)
    return server


@pytest.fixture
def new_tab(server, folder):
    def drawn_now():
        seen = seen_by_page(open_study(folder))

        def post(route, **content):
            content = {"search": "", "page": "/", "seen": seen, **content}
            reply = server.test_client().post(f"/api/{route}", json=content).json
            seen["marks"] = reply.get("marks", seen["marks"])
            return reply

        return post

    return drawn_now


@pytest.fixture
def data_tab(server, folder, monkeypatch):
    """Each press of a button sends what the tab was drawn from."""
    monkeypatch.setattr("dashboard.components.actions.set_props", lambda *_: None)

    def drawn_now(**address):
        seen = seen_by_page(open_study(folder))
        return lambda act, **entries: act(Click(View({}).at(**address), entries, deepcopy(seen)))

    with server.app_context():
        yield drawn_now


def test_a_second_click_or_an_old_tab_undoes_no_other_addition(folder, data_tab):
    add(folder, "P7", 1)
    old_tab = data_tab()
    add(folder, "P8", 2)
    with pytest.raises(GazediffError, match="changed elsewhere"):
        old_tab(undo_last)
    (tab := data_tab())(undo_last)
    with pytest.raises(GazediffError):
        tab(undo_last)
    assert open_study(folder).levels("participant") == ["P5", "P6", "P7"]


def test_a_second_click_undoes_no_other_cleaning_rules(folder, data_tab):
    clean(clean(open_study(folder), Cleaning(shortest_ms=110)), Cleaning(shortest_ms=120))
    (tab := data_tab())(undo_rules)
    with pytest.raises(GazediffError, match="changed elsewhere"):
        tab(undo_rules)
    assert open_study(folder).cleaning == Cleaning(shortest_ms=110)


def test_a_trial_is_excluded_by_its_labels_and_only_from_the_data_that_the_tab_showed(folder, data_tab):
    trial = {"stimulus": "scene", "trial": "2"}
    tab, larger = data_tab(person="P6", trial=as_json(trial)), add(folder, "P1", 1)
    with pytest.raises(GazediffError, match="changed elsewhere"):
        tab(add_exclusion, reason="sneezed")
    undo_addition(larger)
    for _ in range(2):
        tab(add_exclusion, reason="sneezed")
    (exclusion,) = open_study(folder).exclusions
    assert dict(exclusion.where) == {"participant": "P6"} | trial


def test_a_tab_knows_its_own_notes_but_does_not_overwrite_anothers(folder, data_tab):
    (pin,) = add_pin(open_study(folder), "/", {})
    one, other = data_tab(), data_tab()

    def typed(text, *replaces):
        return as_json({pin.id: {"study": View({}).study_key, "text": text, "replaces": replaces}})

    save_typed_notes(typed("first", ""))
    save_typed_notes(own := typed("second", "", "first"))
    with pytest.raises(GazediffError, match=r"“other” was not saved.*changed elsewhere to “second”"):
        save_typed_notes(typed("other", ""))
    with pytest.raises(GazediffError, match="changed elsewhere"):
        other(lambda click: remove(click, pin.id))
    assert [each.note for each in pins_of(open_study(folder))] == ["second"]
    one(lambda click: remove(click, pin.id), notes=own)
    assert pins_of(open_study(folder)) == ()
    assert save_typed_notes(own)  # It may arrive after the click, and was not lost.
    with pytest.raises(GazediffError, match="“late” was not saved, because its pin has been removed"):
        save_typed_notes(typed("late", "second"))


@pytest.mark.parametrize(
    ("befores", "after", "left", "is_dropped"),
    [
        pytest.param([A], C, [B], True, id="moved elsewhere"),
        pytest.param([A], None, [B], True, id="deleting what was moved elsewhere"),
        pytest.param([A], B, [B], False, id="sent twice"),
        pytest.param([A, B], C, [C], False, id="moved again after a lost reply"),
        pytest.param([None, A], C, [B, C], False, id="drawn and moved after a lost request"),
    ],
)
def test_an_edit_of_a_shape_that_has_moved_from_a_to_b(folder, new_tab, befores, after, left, is_dropped):
    save_rois(study := open_study(folder), [B])
    befores = [each and entry_of(each) for each in befores]
    change = {"id": "1", "stimulus": "scene", "befores": befores, "after": after and entry_of(after)}
    reply = new_tab()("rois", changes=[change])
    assert ("changed elsewhere" in reply["dropped"], list(saved_rois(study))) == (is_dropped, left)
    assert reply["entries"] == {"scene": [entry_of(each) for each in left]}
