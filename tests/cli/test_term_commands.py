"""Every command gives its fixed JSON keys for every kind of term."""

import io
import json

import pandas as pd
import pytest

from analysis import save_study
from benchmarks.designs import Design, Layout, rois_of
from benchmarks.scenarios import CONDITION, in_first_level

TERMS = {
    "levels": "--by condition",
    "against": "--by condition --levels a --against b c",
    "interaction": "--by condition --levels a b --interaction group",
    "slope": "--slope age",
    "adjust": "--by condition --levels a b --adjust order --adjust age",
    "pictures": "--by mood",
    "aligned": "--by group --aligned",
    "item": "--by mood --item face",
}
P = {"p": None, "p_adjusted": None}
BOTH_P = {"p": None, "p_population": None}
KEYS = {
    "compare": {
        "stimuli": [
            dict.fromkeys(["stimulus", "accuracy", "ci", "smallest_p", "verdict", "design", "as_published"])
            | P
            | BOTH_P
        ],
        "pooled": BOTH_P,
        "overall": BOTH_P | {"parts": None},
        "not_tested": None,
    },
    "maps": {
        "stimuli": [
            dict.fromkeys(["stimulus", "cluster_p", "cluster_p_adjusted", "cluster_p_population"])
            | P
            | BOTH_P
        ]
    },
    "roi --margins-px=-20,0": {
        "margins": [
            dict.fromkeys(["margin_px", "means", "difference", "ci"])
            | {
                "anova": [
                    dict.fromkeys(
                        ["effect", "F", "df1", "df2", "p", "p_greenhouse_geisser", "partial_eta_squared"]
                    )
                ]
            }
        ],
        "sweep": BOTH_P | {"flips_px": None},
        "stimuli": None,
    },
    "gridmap": {"stimuli": [dict.fromkeys(["stimulus", "accuracy", "ci", "difference_ms", "marked"]) | P]},
    "measures": {"measures": [{"measure": None, "roi": None} | P]},
    "scanpaths": {"transitions": None, "tests": [P], "pooled": BOTH_P},
    "timecourse --bin-ms 800": {"edges_ms": None}
    | dict.fromkeys(["decoding", "roi"], BOTH_P | {"curves": None, "periods": None}),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    columns = {"mood": lambda trials, _: trials["image"] % 2, "face": lambda trials, _: trials["image"] // 2}
    study = Design(Layout((4, 4), 3), CONDITION, {"added": in_first_level(0.4)}, columns).study(0)
    return save_study(study, tmp_path_factory.mktemp("terms") / "study", rois_of(study, 2)).folder


def check_keys(content, keys):
    if isinstance(keys, list):
        assert content
        for each in content:
            check_keys(each, keys[0])
    elif keys:
        for name, inner in keys.items():
            check_keys(content[name], inner)


@pytest.mark.parametrize("term", TERMS)
@pytest.mark.parametrize("command", KEYS)
def test_a_command_gives_its_keys_as_strict_json(gazediff, folder, command, term):
    name, *options = command.split()
    content = gazediff(name, folder, *TERMS[term].split(), *options, "--shuffles", 99, "--json")
    json.dumps(content, allow_nan=False)
    check_keys(content, KEYS[command] | dict.fromkeys(["answer", "simulated", "version"]))
    if name == "compare":
        assert (content["stimuli"][0]["accuracy"] is None) == (term in ("slope", "interaction", "pictures"))
        assert ("pairs" in content) == (term == "levels")


def test_pairs_have_their_keys_and_are_printed(gazediff, folder):
    words = "compare", folder, "--by", "condition", "--shuffles", 999
    pairs = gazediff(*words, "--json")["pairs"]
    assert {tuple(each["levels"]): each["p_population"] <= 0.05 for each in pairs} == {
        ("a", "b"): True,
        ("a", "c"): True,
        ("b", "c"): False,
    }
    assert "2 of 3 pass, a vs b" in gazediff(*words)


def test_check_gives_its_keys_and_for_a_factor_of_pictures_its_alarms(gazediff, folder):
    keys = ["false_alarms", "splits", "power", "detectable_size"]
    assert gazediff("check", folder, "--by", "group", "--runs", 1, "--json").keys() >= {*keys}
    assert gazediff("check", folder, "--by", "mood", "--runs", 1, "--json")["false_alarms"]
    assert "on one image" in gazediff("check", folder, "--by", "mood", "--only", "power", fails=True)


def test_the_roi_table_has_a_row_for_each_trial_and_roi_with_blanks_where_never_reached(gazediff, folder):
    rows = pd.read_csv(io.StringIO(gazediff("table", folder, "--per", "roi")))
    assert len(rows) == 8 * 4 * 3 * 3
    assert {"participant", "stimulus", "condition", "group", "age", "mood", "roi", "dwell_ms", "visits"} <= {
        *rows
    }
    for name in ("time_to_first_ms", "first_fixation_ms"):
        assert rows[name].isna().tolist() == (rows["fixations"] == 0).tolist() != [False] * len(rows)
    explained = pd.read_csv(io.StringIO(gazediff("table", folder, "--per", "roi", "--dictionary")))
    assert explained["column"].tolist() == list(rows)


def test_clean_only_shows_until_told_to_apply_and_can_be_undone(gazediff, tmp_path):
    folder = save_study(Design(Layout((2,)), CONDITION).study(0), tmp_path / "study").folder

    def shortest_ms():
        rows = pd.read_csv(io.StringIO(gazediff("table", folder, "--per", "fixation")))
        return rows["duration_ms"].min()

    before = shortest_ms()
    assert "under 200 ms" in gazediff("clean", folder, "--shortest-ms", 200)
    assert shortest_ms() == before < 200
    gazediff("clean", folder, "--shortest-ms", 200, "--apply")
    assert shortest_ms() >= 200
    assert "no cleaning rules" in gazediff("clean", folder, "--undo")
    assert shortest_ms() == before
