import pandas as pd
import pytest

from analysis import Rectangle, Roi, import_study, save_rois, save_study
from tests.support import shared, study_of, table_of, within

SOUND = ("--by", "condition", "--levels", "consistent", "no_sound")
DEMO = ("--by", "condition", "--levels", "sound", "without_sound")


@pytest.mark.parametrize("table", ["fixations.csv", "fixations_authors_rule.csv"])
def test_roi_matches_the_expected_anovas(gazediff, tmp_path, table):
    data = shared("data/prosser2026")
    # The expected values take every row. The authors' rule keeps some from before the picture, so hide the clock.
    pd.read_csv(data / table).drop(columns=["onset", "phase"], errors="ignore").to_csv(
        tmp_path / table, index=False
    )
    study = import_study(tmp_path / table, tmp_path / "study", stimuli=data / "stimuli", px_per_degree=46)
    expected = pd.read_csv(data / "expected_roi_anova.csv").query("table == @table")
    margins = ",".join(map(str, expected["margin_px"]))
    result = gazediff(
        "roi", study.folder, *SOUND, "--rois", data / "rois.csv", f"--margins-px={margins}", "--json"
    )
    for found, row in zip(result["margins"], expected.to_numpy(), strict=True):
        numbers = [
            found["margin_px"],
            *found["anova_means"],
            *(each[key] for each in found["anova"] for key in ("F", "p")),
        ]
        assert numbers == pytest.approx(row[1:].tolist(), rel=1e-5, abs=0)
        assert [each["effect"] for each in found["anova"]] == ["condition", "stimulus", "interaction"]


def test_roi_takes_figrims_incomplete_cells(gazediff, figrim):
    comparison = ("--by", "condition", "--levels", "encoding", "recognition1", "--shuffles", 500)
    rois = ("--rois", shared("data/figrim/rois.json"), "--roi", "people", "--roi", "person", "--union")
    result = gazediff("roi", figrim.folder, *comparison, *rois, "--margins-px=0", "--json")
    assert "shuffles" in result["test"]
    assert len(result["stimuli"]) + len(result["not_tested"]) == 30
    assert result["margins"][0]["anova"][1]["p"] < 0.01


def test_maps_runs_on_imap(gazediff, imap):
    result = gazediff(
        "maps", imap.folder, "--by", "condition", "--levels", "0deg", "8deg", "--shuffles", 500, "--json"
    )
    (face,) = result["stimuli"]
    assert face["p"] == face["p_adjusted"] < 0.01


def test_the_demo_has_rois_and_its_effects_show_in_every_test(gazediff, demo):
    result = gazediff("roi", demo.folder, *DEMO, "--json")
    assert (len(result["margins"]), result["simulated"]) == (61, True)
    assert result["sweep"]["p"] < 0.01
    assert "differs" in gazediff("roi", demo.folder, *DEMO, "--margins-px=-200,0")
    assert "bells" in gazediff("maps", demo.folder, *DEMO, "--shuffles", 500).splitlines()[0]
    course = gazediff("timecourse", demo.folder, *DEMO, "--shuffles", 200, "--json")
    assert max(course["roi"]["p"], course["decoding"]["p"]) < 0.05


def test_rois_go_out_and_come_back(gazediff, demo, tmp_path):
    (tmp_path / "rois.csv").write_text(gazediff("rois", demo.folder))
    before = gazediff("rois", demo.folder, "--json")
    assert gazediff("rois", demo.folder, "--add", tmp_path / "rois.csv", "--json") == before
    assert before["dog"][0]["ellipse"]["cx"] == 160


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--margins-px=nan"], "margin must lie"),
        (["--across", "age"], "not 'age'"),
        (["--rois", "none.csv"], "no file"),
    ],
)
def test_bad_options_get_a_message(gazediff, demo, words, message):
    assert message in gazediff("roi", demo.folder, *DEMO, *words, fails=True)


def test_many_rois_print_a_row_each_and_only_the_strongest_ones_margins(gazediff, tmp_path):
    study = save_study(study_of(table_of(within(6, 2), shift_px=150)), tmp_path / "study")
    save_rois(study, [Roi("scene", f"strip{each}", Rectangle(40 * each, 0, 60, 600)) for each in range(16)])
    words = "roi", study.folder, "--by", "condition", "--margins-px=0,5,10", "--shuffles", 99
    _, rois, margins, *_ = gazediff(*words).split("\n\n")
    assert [row.split()[0] for row in rois.splitlines()[2:]] == [f"strip{each}" for each in range(16)]
    title, _, *rows = margins.splitlines()
    assert len(rows) == 3
    assert all(f"‘{row.split()[-1]}’" in title for row in rows)
