import io
import re
import subprocess
import sys
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest
from PIL import Image
from pptx import Presentation
from pptx.shapes.picture import Picture

from analysis import GazediffError, save_study
from analysis.figures.exhibit import Exhibit, Shown
from analysis.figures.theme import axis, figure, lines
from analysis.reporting.deck import Slide, deck
from analysis.reporting.folder import write_export
from analysis.reporting.pins import add_pin
from tests.support import ROOT, groups, study_of, table_of


def slide_texts(path):
    return [
        [shape.text for shape in slide.shapes if shape.has_text_frame] for slide in Presentation(path).slides
    ]


def test_the_script_gives_the_reports_numbers(report):
    study, out = report
    printed = subprocess.check_output([sys.executable, out / "reproduce.py", study.folder], text=True)
    _, *parts = re.split(r"^# (\w+)\n", printed, flags=re.MULTILINE)
    assert {"participants", "decoding", "maps", "measures", "roi_margins", "scanpaths"} < set(parts[::2])
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        written = pd.read_csv(out / f"tables/{name}.csv").select_dtypes("number")
        assert not written.empty
        pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(text)).select_dtypes("number"), written)


def test_labels_stay_text_everywhere(report):
    _, out = report
    assert "<b>a</b>" not in (out / "report.html").read_text(encoding="utf-8")
    assert r"between <b>a</b> and $\b^$" in slide_texts(out / "slides.pptx")[2][0]
    drawn = "".join(ElementTree.parse(next(out.glob("figures/heatmaps-*.svg"))).getroot().itertext())
    assert all(label in drawn for label in ("<b>a</b>", r"$\b^$", "Simulated data"))
    assert pd.read_csv(out / "tables/decoding.csv")["stimulus"].tolist() == ["'=1+1"]


def test_no_file_holds_a_local_path(report):
    study, out = report
    with zipfile.ZipFile(out / "slides.pptx") as archive:
        contents = [*map(archive.read, archive.namelist()), *(path.read_bytes() for path in out.rglob("*.*"))]
    for folder in (study.folder.parent, ROOT / "dashboard"):
        assert not any(bytes(folder) in content for content in contents)


def test_figures_have_a_journals_column_width_at_300_dpi(report):
    _, out = report
    for path in (pictures := list(out.glob("figures/*.png"))):
        with Image.open(path) as picture:
            assert round(picture.info["dpi"][0]) == 300
            assert round(picture.width / 300 * 25.4) in (85, 175)
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert len(pictures) > 5


def test_the_text_states_the_settings_that_were_used(report):
    text = (report[1] / "methods_and_results.txt").read_text(encoding="utf-8")
    for words in (
        "These data are simulated",
        "all 64 arrangements",  # fewer than the 300 that were allowed, so nothing is drawn at random
        "6 participants",
        "F(1, 5)",
        "Westfall, P.",
    ):
        assert words in text
    assert "AlexNet" not in text
    assert "shuffles=300, seed=4" in (report[1] / "reproduce.py").read_text(encoding="utf-8")


def test_a_report_covers_what_the_study_has_and_its_deck_follows_the_pins(gazediff, tmp_path):
    study = save_study(
        study_of(table_of(groups(4, 4)).drop(columns=["onset", "duration"])), tmp_path / "study"
    )
    for page, note in (("/data", "First"), ("/roi", "Without ROIs, no result"), ("/heatmaps", "Third")):
        add_pin(study, page, {}, note)
    words = ("--by", "condition", "--levels", "a", "b", "--out", tmp_path / "out", "--json")
    tables = [name for name in gazediff("report", study.folder, *words)["files"] if name.startswith("tables")]
    methods = {re.split(r"[/.-]", name)[1] for name in tables}
    assert methods == {
        "decoding",
        "grid",
        "heatmaps",
        "maps",
        "measures",
        "participants",
        "saccades",
        "scanpaths",
    }
    _, first, third = slide_texts(tmp_path / "out/slides.pptx")
    assert ("First" in first, "Third" in third) == (True, True)


def test_the_deck_opens_with_the_question_and_the_overall_answer(report):
    cover, data, overall, *_ = slide_texts(report[1] / "slides.pptx")
    assert cover[1].startswith("The question: whether gaze differs between")
    assert "Simulated data" in cover[1]
    assert data[-1] == "Simulated data."
    assert overall[-1].startswith("Filled dots pass")
    assert (report[1] / "figures/parts.svg").is_file()


def test_figures_that_do_not_fit_one_slide_go_on_the_next(report):
    drawn = figure([lines([0, 1], [0, 1], {})], xaxis=axis(), yaxis=axis())
    exhibit = Exhibit("A title. " * 20, "A detail. " * 40, [Shown("plot", drawn)] * 7, "A caption. " * 40)
    file = Presentation(io.BytesIO(deck(report[0], "", [Slide(exhibit, "A long note. " * 46, "")])))
    _, *slides = file.slides
    assert [sum(isinstance(each, Picture) for each in slide.shapes) for slide in slides] == [3, 3, 1]
    shapes = sorted(slides[-1].shapes, key=lambda each: each.top)
    tops = [*(each.top for each in shapes[1:]), file.slide_height]
    assert all(each.top + each.height <= top + 1 for each, top in zip(shapes, tops, strict=True))


def test_an_export_replaces_only_what_it_wrote(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    write_export(tmp_path, {"kept.txt": b"1", "stale.txt": b"1"})
    write_export(tmp_path, {"kept.txt": b"2", "edited.txt": b"2"})
    (tmp_path / "edited.txt").write_text("edited")
    for name in ("mine.txt", "edited.txt"):
        with pytest.raises(GazediffError, match=name):
            write_export(tmp_path, {"kept.txt": b"3", name: b"3"})
    found = {path.name: path.read_text() for path in tmp_path.glob("*.txt")}
    assert found == {"mine.txt": "mine", "kept.txt": "2", "edited.txt": "edited"}
