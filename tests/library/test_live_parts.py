"""Which parts of a page are sent again."""

import json

import dash_bootstrap_components as dbc
from dash import html

from analysis import GazediffError
from dashboard.components import live
from dashboard.state.view import View


def number(view):
    if not view.get("n", "0").isdecimal():
        raise GazediffError("No number.")
    return int(view.get("n", "0"))


def field(view):
    return dbc.Input(id={"typed": "n"}, value=view.get("n"))


def menu(view):
    return dbc.Select(["0", "1", "2"], str(number(view)), id={"control": "n"})


PAGE = live.layout(
    lambda _: [
        html.Div([live.control(field, "field"), live.control(menu, "menu")]),
        live.result(number, "number"),
        live.result(lambda view: number(view) % 2, "parity"),
        live.tables(lambda view: [number(view)], "table"),
    ]
)


def drawing(search):
    return live.Drawing(View.from_search(search), lambda error, _: f"Refused: {error}")


def changes(before, after, stage, shown="0"):
    """From a page drawn for one address to another, with `shown` in its menu."""
    digests = {}

    def note(piece):
        if isinstance(piece.get("id"), dict) and piece["id"].get("stage") == stage:
            digests[piece["id"]["part"]] = piece["data-digest"]
        return piece

    json.loads(json.dumps(drawing(before).whole(PAGE, "page")), object_hook=note)
    sent = drawing(after).changes(PAGE, "page", stage, digests, {"n": shown})
    return {name.removeprefix("page "): content for name, (content, _) in sent.items()}


def test_only_results_that_differ_are_sent():
    assert changes("n=0", "n=2", "results") == {"number": 2}
    assert changes("n=0", "n=0&other=1", "results") == {}


def test_tables_come_after_the_first_drawing():
    assert changes("n=1", "n=1", "tables") == {"table": [1]}


def test_a_control_is_sent_only_a_value_that_it_does_not_hold_and_a_typed_field_none():
    assert changes("n=0", "n=2", "controls", shown="2") == {}
    assert list(changes("n=0", "n=2", "controls", shown="0")) == ["menu"]


def test_a_refusal_shows_once_and_leaves_the_controls():
    assert changes("n=0", "n=x", "results") == {"number": "Refused: No number.", "parity": None}
    assert changes("n=0", "n=x", "controls") == {}


def test_a_component_that_two_parts_draw_has_another_id_in_each():
    card = live.result(lambda _: html.P(id=live.movable_id("job", "a")))
    drawn = drawing("").whole(live.layout(lambda _: [card, card]), "page")
    ids = [part["props"]["children"]["props"]["id"] for part in drawn["props"]["children"]]
    assert ids == [{"job": "a", "in": "page 0"}, {"job": "a", "in": "page 1"}]
