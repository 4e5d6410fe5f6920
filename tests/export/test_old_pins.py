"""Pins of every page as commit e58da72 saved them, each with the request and the scope that it gave then."""

import importlib
import json
import pkgutil
from pathlib import Path

from flask import Flask

from analysis.figures.exhibit import Look
from analysis.reporting.address import settings_in
from analysis.reporting.pins import Pin
from dashboard import pages
from dashboard.components.frame import PAGES
from dashboard.state.catalog import Catalog
from dashboard.state.view import View
from tests.browser.driving import rich_study

SAVED = [json.loads(line) for line in Path(__file__).with_name("first_pins.jsonl").read_bytes().splitlines()]


def test_old_pins_ask_for_the_same_results(tmp_path):
    study = rich_study(tmp_path / "study")
    for saved in SAVED:
        pin = Pin("", saved["page"], saved["settings"])
        request = json.loads(json.dumps(pin.request(study).as_json()))
        assert (request, pin.scope(study)) == (saved["request"], saved["scope"])


def test_old_pins_are_drawn_the_same_way():
    looks = {settings_in(saved["settings"], Look) for saved in SAVED}
    assert looks >= {
        Look("scene2", colours="paper"),
        Look("scene1", style="contours"),
        Look("scene0", step=3),
        Look("scene0", focus=1),
        Look("scene0", participant="P2", nth=1),
        Look("scene0", show="all"),
        Look("scene0", area="other"),
    }


def test_old_bookmarks_open_with_every_choice_they_name(tmp_path):
    """Their addresses are those of the pins."""
    for module in pkgutil.iter_modules(pages.__path__, "dashboard.pages."):
        importlib.import_module(module.name)
    Catalog([rich_study(tmp_path / "study").folder]).attach(server := Flask(__name__))
    with server.app_context():
        for saved in SAVED:
            page, view = PAGES[saved["page"]], View(saved["settings"], saved["page"])
            assert list(page.corrections(view)) == ["study"], saved
