"""`model` on a study: its rows, tables, sentences and command."""

import re
from urllib.parse import parse_qs, urlencode

import numpy as np
import pytest

from analysis import Comparison, GazediffError, ModelRequest, Rectangle, Roi, model, save_study, table
from analysis._base.references import cited_in
from analysis.reporting.address import address_of, request_at
from benchmarks import model_designs as designs
from benchmarks.lmer import study_of as study_with
from benchmarks.model import claims
from benchmarks.unseen.outcomes import generous_raters
from tests.support import AB, most_alarms, study_of, table_of, within

IMAGES = tuple(f"scene{n}" for n in range(6))
GAZE = study_of(table_of(within(8, 1), shift_px=120, stimuli=IMAGES))
HALVES = {"left": Rectangle(140, 200, 140, 200), "right": Rectangle(460, 200, 140, 200)}
ROIS = [Roi(image, name, shape) for image in IMAGES for name, shape in HALVES.items()]


def scores(design=designs.counterbalanced, effect=1.0, seed=0, **sizes):
    return study_with(design(np.random.default_rng(seed), effect, **sizes))


@pytest.mark.parametrize(
    "design",
    ["6 noisy people against 14", "0 or 1", "ROI as a factor", "a covariate", "levels that people choose"],
)
def test_false_alarms_and_power(design):
    alarms = np.sum([list(claims(design, 0, seed).values()) for seed in range(80)], axis=0)
    assert alarms.max() <= most_alarms(80, tests=10)
    assert sum(claims(design, 1.0, seed)["a"] for seed in range(10)) >= 8


def test_roi_is_a_factor_with_the_means_of_the_table():
    result = model(GAZE, "dwell_ms", ["condition", "roi"], rois=ROIS)
    rows = table(GAZE, "roi", ROIS).query("roi != 'elsewhere'")
    plain = rows.groupby(["condition", "roi"], observed=True)["dwell_ms"].mean()
    assert result.more_tables["means"]["mean"].to_numpy() == pytest.approx(plain.to_numpy())
    assert result.table["effect"].tolist() == ["condition", "roi", "condition:roi"]
    assert result.answer == "The dwell time depends on condition × roi, for people and images in general."
    assert "trial" in result.more_tables["variances"]["source"].tolist()
    simple = result.more_tables["simple effects"].query("within == 'roi = left'")
    assert simple["difference"].item() == pytest.approx(plain["a", "left"] - plain["b", "left"])


def test_a_measure_is_of_the_whole_trial_unless_an_roi_is_asked_for(tmp_path):
    study = save_study(GAZE, tmp_path / "study", ROIS[::2])
    whole, left = model(study, "fixations"), model(study, "fixations", names=["left"])
    assert whole.answer == "The number of fixations is 4.00 on average."
    assert left.overall.size.value == pytest.approx(
        table(study, "roi").query("roi == 'left'")["fixations"].mean()
    )
    assert model(study, "fixations", ["roi"]).levels["roi"] == ("left", "elsewhere")
    stored = left.request.stored(study)
    assert (stored.as_json(), stored.r_files) == (left.as_json(), left.r_files)


def test_trials_that_never_reach_the_roi_count():
    result = model(GAZE, "time_to_first_ms", ["condition"], rois=ROIS, names=["left"])
    means = result.more_tables["means"].set_index("condition")
    waits = table(GAZE, "roi", ROIS).query("roi == 'left' and condition == 'b'")["time_to_first_ms"]
    assert means.loc["b", "trials"] == 48
    assert means.loc["b", "share_reached"] == waits.notna().mean() < 0.5
    assert means.loc["b", "mean"] > waits.mean() + 300
    assert "Kaplan & Meier, 1958" in cited_in(result.methods())


def test_two_labels_are_one_and_zero_and_empty_cells_are_counted():
    trials = designs.zero_or_one(np.random.default_rng(1), 0)
    labels = np.where(trials.values, "correct", "wrong")
    labels[:3] = ""
    result = model(study_with(trials, answer=labels), "answer", ["a"])
    assert result.overall.size.value == pytest.approx(trials.values.mean(), abs=0.02)
    assert "the share of trials with answer = correct" in result.answer
    assert "Left out for having no 'answer': 3 trials." in result.account


def test_a_skewed_reaction_time_is_logged_and_its_ratio_is_that_of_its_means():
    trials = designs.counterbalanced(np.random.default_rng(2), 1)
    times = 600 * np.exp(0.4 * trials.values)
    study = study_with(trials, rt=times, rt_even=900 + 100 * trials.values, price=times)
    result = model(study, "rt", ["a"])
    first, second = result.more_tables["means"]["mean"]
    assert first == pytest.approx(np.exp(np.log(times[trials.factors["a"] == 0]).mean()))
    assert result.table["ratio"].item() == pytest.approx(first / second)
    assert "geometric means" in result.methods()
    others = model(study, "rt_even"), model(study, "price"), model(study, "rt", scale="plain")
    assert not any(each.is_logged for each in others)


@pytest.mark.parametrize(
    ("sizes", "scope"),
    [
        ({}, "people and images in general"),
        ({"pictures": 4}, "people in general, on these 4 images"),
        ({"people": 1, "pictures": 30}, "this participant only, on images in general"),
        ({"people": 4}, "these 4 participants only, on images in general"),
    ],
)
def test_the_answer_says_how_far_it_holds(sizes, scope):
    assert model(scores(effect=3, **sizes), "score", ["a"]).answer == f"Mean score depends on a, for {scope}."


def test_a_group_of_three_does_not_stand_for_people_in_general():
    trials = designs.noisy_small_group(np.random.default_rng(0), 3)
    result = model(study_with(trials.only(trials.person > 2)), "score", ["a"])
    assert result.answer == "Mean score depends on a, for these 17 participants only, on images in general."


def test_an_effect_of_one_picture_holds_only_for_these():
    trials = designs.counterbalanced(np.random.default_rng(3), 0, 40, 8)
    trials.values[(trials.picture == 0) & (trials.factors["a"] == 0)] += 10
    result = model(study_with(trials), "score", ["a"])
    assert result.table["p"].item() > 0.05 > result.more_tables["effects on these images"]["p"].item()
    assert result.answer.endswith("for people in general, on these 8 images.")
    assert result.table["holds_for"].isna().all()


@pytest.mark.parametrize("seed", range(4))
def test_every_number_in_the_text_is_in_a_table_and_verdicts_follow_their_p(seed):
    rng = np.random.default_rng(seed)
    trials = designs.with_covariate(rng, 0.8)
    third = rng.integers(3, size=len(trials.values))
    trials.values[third == 0] += trials.factors["a"][third == 0] + 1
    study = study_with(trials, kind=np.array(["x", "y", "z"])[third])
    result = model(study, "score", ["a", "kind"], ["load"])
    tables = [result.table, *result.more_tables.values()]
    known = np.abs(np.concatenate([each.select_dtypes("number").to_numpy(float).ravel() for each in tables]))
    text = re.sub(r"95% CI|[<>] \.\d+|\ba\d", "", result.results())
    for number in re.findall(r"\d*\.?\d+", text):
        digits = len(number.partition(".")[2])
        assert np.nanmin(np.abs(known - float(number))) <= 0.5001 * 10**-digits, number
    for name in ("contrasts", "simple effects"):
        rows = result.more_tables[name]
        assert ((rows["ci_low"] * rows["ci_high"] > 0) == (rows["p_adjusted"] <= 0.05)).all()
    general = result.table["holds_for"] == "people and images in general"
    assert (general == (result.table["p_adjusted"] <= 0.05)).all()


def test_a_comparison_gives_the_factors_and_a_model_without_any_keeps_its_address():
    asked = ModelRequest(comparison=Comparison("condition", ["a", "c"], interaction="g", adjust="order"))
    assert (asked.factors, asked.covariates) == (("condition", "g"), ("order",))
    assert asked.comparison.where == (("condition", "a"), ("condition", "c"))
    page, query = address_of(bare := ModelRequest(comparison=AB.filters_only, outcome="dwell_ms"))
    assert request_at(page, parse_qs(urlencode(query, doseq=True)), GAZE) == bare


@pytest.mark.parametrize(
    ("outcome", "settings", "message"),
    [
        ("speed", {}, "no outcome 'speed'. This study has 'fixations'"),
        ("fixations", {"factors": ["colour"]}, "no factor 'colour'"),
        ("fixations", {"covariates": ["age"]}, "no covariate 'age'"),
        ("fixations", {"factors": list("abcde")}, "at most 4 factors"),
        ("condition", {"factors": ["condition"]}, "two roles"),
        ("fixations", {"factors": ["condition"], "where": {"condition": "a"}}, "only the level 'a'"),
        ("dwell_share", {"rois": ROIS}, "several ROIs"),
        ("dwell_share", {}, "no ROI"),
        ("mean_duration_ms", {"factors": ["roi"], "rois": ROIS}, "belongs to the whole trial"),
        ("dwell_ms", {"rois": ROIS, "names": ["left"], "scale": "log"}, "needs positive values"),
    ],
)
def test_a_model_that_cannot_be_fitted_is_refused(outcome, settings, message):
    with pytest.raises(GazediffError, match=message):
        model(GAZE, outcome, **settings)


def test_the_command_gives_json_text_and_r_code(gazediff, tmp_path):
    folder = save_study(GAZE, tmp_path / "study", ROIS).folder
    words = [
        "model",
        folder,
        "--outcome",
        "dwell_ms",
        "--factors",
        "condition",
        "roi",
    ]
    found = gazediff(*words, "--pool-variances", "--json", "--r-code", tmp_path / "r")
    assert {"effect", "F", "df1", "df2", "p"} <= found["effects"][0].keys()
    assert (len(found["means"]), len(found["contrasts"])) == (4, 2)
    assert found["formula"].startswith("dwell_ms ~ condition * roi + (1 + condition.1 + roi.1 + ")
    assert (tmp_path / "r/model.R").read_text() == found["r_code"]
    assert "Simulated data. The dwell time depends on condition × roi" in gazediff(*words)
    assert gazediff("model", folder, "--outcome", "fixations", "--json")["means"][0]["mean"] == 4
    assert "--outcome" in gazediff("model", folder, fails=True)


def test_a_covariate_that_goes_with_the_outcome_only_through_people_and_pictures_seldom_passes():
    def passes(seed):
        study, rois = generous_raters(np.random.default_rng(seed))
        return model(study, "dwell_share", covariates=["liking"], rois=rois).table["p"].item() <= 0.05

    assert sum(map(passes, range(2_000, 2_015))) <= most_alarms(15)
