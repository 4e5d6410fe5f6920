"""What the Export page offers, and what its links download."""

import io
import zipfile

import pandas as pd
import pytest
from flask import Flask

from analysis import (
    Exclusion,
    GazediffError,
    Rectangle,
    Roi,
    exclude,
    mark_planned,
    open_study,
    save_rois,
    save_study,
    set_role,
)
from analysis.methods.model.request import ModelRequest
from analysis.reporting.folder import write_export
from analysis.reporting.pins import add_pin
from dashboard.jobs.receipts import last_receipt
from dashboard.pages.export import last_report, report_task
from dashboard.server.downloads import downloads
from dashboard.server.posted import refuse_in_words
from dashboard.state.catalog import Catalog
from dashboard.state.view import View
from tests.support import study_of, table_of, within

LEFT, RIGHT = (Roi("scene", name, Rectangle(x, 200, 90, 150)) for name, x in (("left", 200), ("right", 400)))


@pytest.fixture
def study(tmp_path):
    return save_study(study_of(table_of(within(6, 2))), tmp_path / "study", [LEFT, RIGHT])


@pytest.fixture
def client(study):
    server = Flask(__name__)
    Catalog([study.folder]).attach(server)
    refuse_in_words(server)
    server.register_blueprint(downloads)
    with server.app_context():
        yield server.test_client()


@pytest.fixture
def build(study, client, tmp_path, monkeypatch):
    """Builds into one folder, and gives the link to the deck. The deck here only names its comparison."""

    def write(_study, comparison, folder, **_):
        write_export(folder, {"slides.pptx": comparison.describe().encode()})

    def built(search=""):
        task = report_task(View.from_search(search), tmp_path / "out")
        task.run(open_study(study.folder), lambda _: None)
        return f"/report/{last_receipt(study, task.question).id}/slides.pptx"

    monkeypatch.setattr("dashboard.jobs.tasks.running.write_report", write)
    return built


def offered(search=""):
    return str(last_report(View.from_search(search)))


def test_a_link_gives_its_own_report_or_says_why_not(client, build, tmp_path):
    first = build()
    assert first in offered()
    assert offered("first=2") == "[]"
    second = build("first=2")
    assert "replaced" in offered()
    assert "/report/" not in offered()
    assert [client.get(each).status_code for each in (first, second)] == [400, 200]
    (tmp_path / "out" / "slides.pptx").write_text("edited")
    assert "has been changed" in client.get(second).text


def test_a_failed_build_leaves_the_last_good_links(client, build, monkeypatch):
    link = build()
    monkeypatch.setattr(
        "dashboard.jobs.tasks.running.write_report", lambda *_, **__: View({}).at(first="x").comparison
    )
    with pytest.raises(GazediffError):
        build()
    assert link in offered()
    assert client.get(link).status_code == 200


def test_a_report_is_out_of_date_after_any_change_that_it_rests_on(study, build):
    changes = {
        "the ROIs": lambda now: save_rois(now, [Roi("scene", "left", RIGHT.shape)]),
        "the pins": lambda now: add_pin(now, "/", {}),
        "the planned test": lambda now: mark_planned(now, report_task(View({})).main),
        "exclusions": lambda now: exclude(
            now, Exclusion("slept", {"participant": now.levels("participant")[0]})
        ),
        "roles": lambda now: set_role(now, "condition", "outcome"),
    }
    build()
    assert "the report's settings" in offered("seed=3")
    for name, change in changes.items():
        build()
        assert "Out of date" not in offered()
        change(open_study(study.folder))
        assert name in offered("by=condition")


def test_a_model_that_was_only_viewed_does_not_lead(study, client):
    viewed = View.from_search("outcome=fixations&factors=condition&shuffles=99")
    (model := viewed.request(ModelRequest)).run(viewed.study)
    contents = report_task(viewed).contents(viewed.study)
    assert contents.requests.index(model) > 0
    asked = report_task(viewed.at(lead="fixations"))
    assert asked.contents(viewed.study).requests[0] == model
    assert report_task(View(asked.address)) == asked


def test_the_table_of_rois_has_their_union_if_the_page_does(client):
    def fixations(search):
        archive = zipfile.ZipFile(io.BytesIO(client.get(f"/download/per/roi?{search}").data))
        return pd.read_csv(archive.open("per_roi.csv")).groupby("roi")["fixations"].sum().drop("elsewhere")

    apart, together = fixations(""), fixations("union=True")
    assert list(apart.index) == ["left", "right"]
    assert list(together) == [apart.sum()]
    assert apart.min() > 0
