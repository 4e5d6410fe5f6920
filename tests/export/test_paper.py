"""What a report holds, and how it reads as a paper."""

import re
from collections import Counter
from dataclasses import replace

import docx
import pandas as pd
import pytest

from analysis import (
    CompareRequest,
    Comparison,
    GazediffError,
    MeasuresRequest,
    Rectangle,
    Roi,
    RoiRequest,
    SummaryRequest,
    mark_planned,
    measures,
    model,
    planned_test,
    roi_sweep,
    save_rois,
    save_study,
)
from analysis._base.references import REFERENCES, cited_in
from analysis.reporting.address import address_of
from analysis.reporting.document import DataFile, Figure, Heading, Paragraph, Table
from analysis.reporting.findings import findings_of
from analysis.reporting.manuscript import manuscript
from analysis.reporting.page import MOST_ROWS, report_page
from analysis.reporting.pins import add_pin
from analysis.reporting.slides import cover_of, slides_of
from analysis.study.rois.saved import write_rois
from analysis.study.seen import PLANNED_FILE
from tests.support import study_of, table_of, within

AB = Comparison("condition")


def door(width_px=90):
    return [Roi("scene", "door", Rectangle(200, 200, width_px, 150))]


@pytest.fixture
def study(tmp_path):
    table = table_of(within(6, 2), shift_px=90).drop(columns="onset")
    return save_study(study_of(table), tmp_path / "study", door())


def findings(study, **choices):
    return findings_of(study, AB, lambda _: None, shuffles=99, seed=0, **choices)


def headings(document):
    return [each.text for each in document.blocks if isinstance(each, Heading)]


def test_other_runs_are_counted_and_reported_only_on_request(study):
    assert "We also made" not in manuscript(findings(study)).as_text()
    for width_px in (60, 70):
        roi_sweep(study, AB, door(width_px), shuffles=99)
    # More shuffles, or the levels the other way round, are no other analysis.
    measures(study, Comparison("condition", ["b", "a"]), shuffles=199)
    measures(study, Comparison("condition", fixation_numbers=(1, 2)), shuffles=99)

    usual, whole = (manuscript(findings(study, other_runs=each)) for each in (False, True))
    assert [each for each in headings(usual) if "ROI" in each] == ["ROI sensitivity"]
    assert "2 runs of this comparison with other settings (ROI sensitivity: 2)" in usual.as_text()
    assert "tests of 1 other comparison" in usual.as_text()
    assert sum("ROI sensitivity" in each for each in headings(whole)) == 3
    assert max(Counter(headings(whole)).values()) == 1
    assert "include 2 runs with other settings" in whole.as_text()


def test_runs_on_earlier_rois_are_counted(study):
    for width_px in (60, 70, 80):
        save_rois(study, door(width_px))
        roi_sweep(study, AB, shuffles=99)
    assert (
        "2 runs of this comparison on earlier versions of the ROIs" in manuscript(findings(study)).as_text()
    )


def test_a_pin_brings_its_result_and_its_view(study):
    request = RoiRequest(comparison=AB, measure="dwell", shuffles=99)
    add_pin(study, *address_of(request))
    add_pin(study, "/roi", {"step": ["0"]})  # of the usual result, though with more shuffles
    document = manuscript(findings(study))
    assert [each for each in headings(document) if "ROI" in each] == [
        "ROI sensitivity",
        "ROI sensitivity (measure dwell)",
    ]
    captions = [each.caption for each in document.blocks if isinstance(each, Figure)]
    assert sum(each.startswith("ROI sensitivity.") for each in captions) == 2
    assert "We also made" not in document.as_text()


def test_a_decks_cover_asks_only_what_a_slide_answers(study):
    found = findings(study)
    asked = found.tests[0].result.request
    assert cover_of(found) == found.subtitle
    add_pin(study, *address_of(replace(asked, comparison=Comparison("condition", fixation_numbers=(1, 2)))))
    assert cover_of(found) == "Pinned views. Each slide says what it shows.\nSimulated data."
    add_pin(study, *address_of(asked))
    assert cover_of(found) == found.subtitle


def test_a_planned_test_leads_the_abstract_the_text_and_the_deck(study):
    request = MeasuresRequest(comparison=AB, only=["fixation_share"], shuffles=99)
    mark_planned(study, request)
    add_pin(study, "/data", {})
    found = findings(study)
    document, result = manuscript(found), request.run(study)
    assert planned_test(study) == request
    assert result.statement.removesuffix(".") in document.blocks[1].text
    assert headings(document)[headings(document).index("Results") + 1].startswith("Planned test: Measures")
    assert "was planned" in document.as_text()
    assert "The other 5 tests are secondary" in document.as_text()
    assert slides_of(found)[0].exhibit.title == result.answer
    mark_planned(study, None)
    assert "No test was marked as planned" in manuscript(findings(study)).as_text()


def test_no_test_takes_the_place_of_a_planned_one_that_cannot_run(study):
    mark_planned(study, RoiRequest(comparison=AB, names=["door"], shuffles=99))
    write_rois(study.folder, [])
    text = manuscript(findings(study)).as_text()
    assert "there is no primary test" in text
    assert "Primary test" not in text


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (SummaryRequest(comparison=AB), "not a test"),
        (CompareRequest(comparison=Comparison("conditon")), "no factor 'conditon'"),
        ("measures", "is a request"),
    ],
)
def test_only_a_test_of_this_study_can_be_planned(study, request_, cause):
    with pytest.raises(GazediffError, match=cause):
        mark_planned(study, request_)
    assert planned_test(study) is None


def test_commands_mark_show_and_take_away_the_planned_test(gazediff, study):
    gazediff(
        "measures", study.folder, "--by", "condition", "--measure", "visits", "--shuffles", 99, "--planned"
    )
    assert planned_test(study).only == ("visits",)
    assert "Measures" in gazediff("plan", study.folder)
    (study.folder / PLANNED_FILE).write_text("{")
    assert "damaged" in gazediff("plan", study.folder, fails=True)
    assert "No test" in gazediff("plan", study.folder, "--undo")


def test_one_command_gives_a_report_that_a_model_leads(gazediff, tmp_path):
    table = table_of(within(6, 2), shift_px=90).drop(columns=["onset", "duration"])
    table["first"] = table["participant"].isin(["P0", "P1", "P2"]).map({True: "yes", False: "no"})
    table["rating"] = table.groupby(["participant", "trial"])["x"].transform("mean")
    study, out = save_study(study_of(table), tmp_path / "study"), tmp_path / "out"
    words = [
        "--outcome",
        "rating",
        "--factors",
        "condition",
        "first",
        "--shuffles",
        99,
        "--out",
        out,
        "--json",
    ]
    answer = gazediff("report", study.folder, *words)
    text, fitted = (
        (out / "methods_and_results.txt").read_text("utf-8"),
        model(study, "rating", ["condition", "first"]),
    )
    assert answer["answer"] == fitted.answer
    assert "Primary test: Mixed model of rating by condition × first" in text
    assert "whether gaze differs between a and b" in text
    for effect in fitted.table.itertuples():
        assert re.search(rf"^{effect.effect.replace(':', ' × ')} .* {effect.F:.2f} ", text, re.MULTILINE)
    assert all(fitted.measure.amount(mean) in text for mean in fitted.more_tables["means"]["mean"])
    assert any(name.startswith("r/model/") for name in answer["files"])
    assert "--outcome" in gazediff("report", study.folder, "--factors", "condition", "--out", out, fails=True)


def test_of_models_that_were_tried_the_latest_is_current(study):
    for outcome in ("fixations", "dwell_ms"):
        model(study, outcome, ["condition"])
    document = manuscript(findings(study))
    assert [each for each in headings(document) if "model" in each] == [
        "Mixed model of dwell_ms by condition"
    ]
    assert "1 run of this comparison with other settings (Mixed model: 1)" in document.as_text()


def test_the_text_points_to_every_table_and_figure_and_says_nothing_twice(study):
    document = manuscript(findings(study))
    body = document.blocks[: document.blocks.index(Heading("References", 1))]
    paragraphs = [each.text for each in body if isinstance(each, Paragraph)]
    labels = [each.label for each in body if isinstance(each, Table | Figure)]
    assert set(re.findall(r"(?:Table|Figure) \d+", " ".join(paragraphs))) == set(labels)
    for kind in ("Table", "Figure"):
        own = [each for each in labels if each.startswith(kind)]
        assert own == [f"{kind} {number}" for number in range(1, len(own) + 1)]
    assert len(set(paragraphs)) == len(paragraphs)
    listed = {each.text for each in document.blocks if isinstance(each, Paragraph) and each.is_reference}
    assert listed == {REFERENCES[key] for key in cited_in(" ".join(paragraphs))}


def test_a_table_that_is_too_long_for_the_page_says_so(study):
    found = findings(study)
    rows = found.results[1].table.sample(MOST_ROWS + 5, replace=True, random_state=0)
    document = manuscript(found, [DataFile("tables/long.csv", "Long", rows)])
    page = report_page(found, document, {each.name: b"" for each in document.panels})
    assert f"the first {MOST_ROWS} of {MOST_ROWS + 5} rows. All are in tables/long.csv" in page


def test_a_result_that_a_confound_explains_is_nowhere_claimed_plainly():
    # Trials of a go on for twice as long.
    table = table_of(within(8, 3)).drop(columns=["onset", "duration"])
    study = study_of(pd.concat([table, table[table["condition"] == "a"]], ignore_index=True))
    request = MeasuresRequest(comparison=AB, only=["fixations"], shuffles=99)
    result, document = request.run(study), manuscript(findings(study, leading=request))
    assert (result.lead_test.passes, result.held_lead.passes) == (True, False)
    assert "confounded with" in document.blocks[1].text
    assert "the test of the number of fixations no longer passed" in document.as_text()
    summary = next(each for each in document.blocks if isinstance(each, Table) and "Outcome" in each.texts)
    assert summary.texts["Outcome"][0] == "Differs, but not with the confounds held equal"


def test_the_word_file_has_the_texts_headings_tables_and_figures(report):
    _, out = report
    file, text = (
        docx.Document(out / "methods_and_results.docx"),
        (out / "methods_and_results.txt").read_text("utf-8"),
    )
    top = [each.text for each in file.paragraphs if each.style.name == "Heading 1"]
    assert top == ["Abstract", "Method", "Results", "References", "Supplementary material"]
    assert len(file.tables) == len(re.findall(r"^(Table |Figure S?)\d+\. ", text, re.MULTILINE))
    assert "Overall test" in [cell.text for table in file.tables for cell in table.columns[0].cells]
    assert len(file.inline_shapes) == len(list(out.glob("figures/*.png")))
    for paragraph in file.paragraphs:
        assert paragraph.text.replace("\u00a0", " ") in text


def test_the_published_bootstrap_is_not_shown_unasked(report):
    _, out = report
    for path in [out / "methods_and_results.txt", out / "report.html", *out.glob("figures/*.svg")]:
        assert not re.search("as.published", path.read_text("utf-8"), re.IGNORECASE), path.name
