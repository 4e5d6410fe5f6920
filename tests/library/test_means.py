"""A study as it is: means, and ROIs against chance and each other."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import (
    Comparison,
    GazediffError,
    Rectangle,
    Roi,
    means,
    paths,
    roi_shares,
    save_study,
    table,
)
from analysis._base.progress import silent
from analysis.reporting.findings import findings_of
from analysis.reporting.manuscript import manuscript
from analysis.reporting.paper_tables import tables_for_text
from analysis.reporting.report import usual_comparison
from benchmarks.chance import SCENARIOS, Scenario, simulated
from tests.support import most_alarms, study_of

ALL = Comparison()
LEFT, RIGHT, ABOVE = (100, 200), (500, 200), (300, 20)
# Each ROI is a twelfth of its picture. The third picture has none.
ROIS = [Roi("one", "it", Rectangle(*LEFT, 50, 100)), Roi("two", "it", Rectangle(*RIGHT, 50, 100))]
PATHS = {"one": [RIGHT, LEFT, LEFT, LEFT], "two": [LEFT, ABOVE, RIGHT, RIGHT], "bare": [ABOVE] * 3 + [LEFT]}
BY_HAND = pd.DataFrame(
    [
        (person, picture, x, y, 300 * nth, 300)
        for person in ("P1", "P2")
        for picture, path in PATHS.items()
        for nth, (x, y) in enumerate(path)
    ],
    columns=["participant", "stimulus", "x", "y", "onset", "duration"],
)


def by_measure(result, roi="it"):
    return {each.key.measure: each for each in result.means if each.key.roi == roi}


def test_chances_equal_a_case_worked_by_hand():
    found = by_measure(means(study_of(BY_HAND), ALL, ROIS))
    share, dwell, wait = found["fixation_share"], found["dwell_ms"], found["time_to_first_ms"]
    assert (share.estimate.value, share.estimate.pictures) == (pytest.approx((3 / 4 + 2 / 4) / 2), 2)
    assert (share.by_area.chance, dwell.by_area.chance) == pytest.approx((1 / 12, 1200 / 12))
    # On the left, 'two' and 'bare' each have one fixation of 4. On the right, 'one' has one and 'bare' none.
    assert share.by_others.chance == pytest.approx((1 + 1 + 1 + 0) / 16)
    assert (wait.estimate.value, wait.by_others.chance) == pytest.approx((450, (0 + 900 + 0 + 1200) / 4))
    assert share.row["verdict"] == "Too little to test"


def test_the_limit_of_a_restricted_mean_is_stated_with_its_event():
    study = study_of(BY_HAND)
    result = means(study, ALL, ROIS)
    assert "up to 1,200 ms or 4 fixations for all ROIs" in result.methods()
    assert tables_for_text(result)[0].note.endswith("up to 1,200 ms or 4 fixations.")
    late = means(study, Comparison(time_from="end", window_ms=(-900, -300)), ROIS, only=["time_to_first_ms"])
    assert "up to −300 ms from the trial's end." in late.detail


def test_a_lent_scanpath_keeps_its_own_start_and_is_scaled_to_the_picture():
    untimed = study_of(BY_HAND.drop(columns=["onset", "duration"]))
    assert by_measure(means(untimed, ALL, ROIS, only=["first_look"]))["first_look"].by_others.chance == 0
    is_bare = BY_HAND["stimulus"] == "bare"
    study = study_of(BY_HAND.assign(**{axis: BY_HAND[axis] * (1 + is_bare) for axis in "xy"}))
    doubled = replace(study.stimuli["bare"], width_px=1200, height_px=800)
    result = means(replace(study, stimuli={**study.stimuli, "bare": doubled}), ALL, ROIS)
    assert by_measure(result)["fixation_share"].by_others.chance == pytest.approx(3 / 16)


def test_a_mean_and_its_interval_equal_those_of_the_analysis_of_variance():
    study, rois = simulated(Scenario(hot_share=0.3), seed=1)
    found = by_measure(means(study, ALL, rois, only=["fixation_share"]), "a")["fixation_share"].estimate
    rows = table(study, "roi", rois).query("roi == 'a'")
    cells = rows.pivot(index="participant", columns="stimulus", values="fixation_share").to_numpy()
    people, pictures = cells.shape
    left = cells - cells.mean(axis=0) - cells.mean(axis=1, keepdims=True) + cells.mean()
    dfs = np.array([people - 1, pictures - 1, (people - 1) * (pictures - 1)])
    squares = pictures * cells.mean(axis=1).var(ddof=1), people * cells.mean(axis=0).var(ddof=1)
    parts = np.array([*squares, -(left**2).sum() / dfs[2]])
    df = parts.sum() ** 2 / (parts**2 / dfs).sum()
    expected = stats.t.interval(0.95, df, cells.mean(), np.sqrt(parts.sum() / cells.size))
    assert found.ci == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", ["uniform gaze, big and small", "centre bias, central and peripheral"])
def test_size_and_place_alone_are_no_preference(name):
    results = []
    for seed in range(12):
        study, rois = simulated(SCENARIOS[name], seed)
        results.append(means(study, ALL, rois, only=["fixation_share", "time_to_first_ms"]))
    assert all(each.pairs[0].p_adjusted < 0.05 for each in results)  # As they are, the two do differ.
    assert sum(any(mean.is_beyond_chance for mean in each.tested) for each in results) <= most_alarms(12)
    assert results[0].answer.startswith("The share of fixations is not shown to differ from chance")


def test_pictures_that_are_viewed_longer_give_their_roi_no_preference():
    study, rois = simulated(Scenario((14, 30), lacking=0.5, longer=3, people=20, pictures=24), seed=0)
    result = means(study, ALL, rois, only=["reached", "fixations", "dwell_ms", "visits"])
    assert not any(each.is_beyond_chance for each in result.tested)
    for each in by_measure(result, "b").values():
        assert each.by_others.chance == pytest.approx(each.estimate.value, rel=0.15)
    assert "adjusted to the trial's own length" in result.methods()
    assert "own length" not in means(study_of(BY_HAND), ALL, ROIS).methods()


def test_one_layout_cannot_tell_content_from_place():
    study, rois = simulated(SCENARIOS["centre bias, one layout"], seed=0)
    result = means(study, ALL, rois, only=["fixation_share"])
    assert not any(each.by_others or each.is_beyond_chance for each in result.tested)
    assert by_measure(result, "a")["fixation_share"].row["verdict"] == "Above its area's; may be its place"
    assert "chance" not in result.answer
    assert "cannot be told" in result.detail


def test_a_planted_preference_is_found_at_its_size():
    study, rois = simulated(Scenario((9, 9), has_centre_bias=False, planted=0.2, pictures=24), seed=0)
    result = means(study, ALL, rois, only=["fixation_share"])
    assert result.answer == (
        "The share of fixations is above chance in ‘b’, and higher in ‘b’ than in ‘a’ beyond their sizes and places."
    )
    # A trial's first fixation of 10 is never drawn, and 5% of the drawn ones miss.
    assert result.pairs[0].by_area.excess.value == pytest.approx(-0.2 * 0.9 * 0.95, abs=0.03)
    assert means(study, ALL, rois, only=["fixation_share"], versus=["a"]).pairs[0].direction == 1


def test_steps_and_time_equal_a_case_worked_by_hand():
    study = study_of(BY_HAND)
    steps = paths(study, ALL, ROIS)
    assert steps.states == ("it", "elsewhere")
    assert steps.shares == pytest.approx(np.array([[3, 0], [2, 1]]) / 6)
    assert "step into or out of an ROI is from ‘elsewhere’ to ‘it’, with 33.3%" in steps.answer
    assert "66.7% of the steps stay within one ROI, or outside them all" in steps.detail
    both = [*ROIS, Roi("one", "other", Rectangle(*RIGHT, 50, 100))]
    course = roi_shares(study, ALL, both, bin_ms=300)
    assert course.shares == pytest.approx(np.array([[0, 0.5, 1, 1], [1, 0, 0, 0]]))
    assert "100% in ‘it’ (600 to 900 ms)" in course.answer


def test_filters_count_and_bad_names_are_refused():
    study = study_of(BY_HAND)
    alone = by_measure(means(study, Comparison(where={"stimulus": "one"}), ROIS))["fixation_share"]
    assert (alone.estimate.value, alone.by_others) == (0.75, None)
    with pytest.raises(GazediffError, match="has no measure 'dwel'"):
        means(study, ALL, only=["dwel"])
    with pytest.raises(GazediffError, match="None of the chosen trials"):
        paths(study, Comparison(where={"stimulus": "bare"}), ROIS)


def test_commands_describe_a_study_without_a_term(gazediff, tmp_path):
    study, rois = simulated(Scenario(planted=0.2, pictures=8), seed=0)
    folder = save_study(study, tmp_path / "study", rois).folder
    first = gazediff("measures", folder, "--measure", "fixations", "--json")["measures"][0]
    assert (first["measure"], first["roi"], first["people"], first["pictures"]) == ("fixations", None, 12, 8)
    assert first["ci"][0] < first["mean"] < first["ci"][1]
    assert "peaks at" in gazediff("timecourse", folder)
    assert "commonest step" in gazediff("scanpaths", folder)


def test_a_report_without_a_term_leads_with_the_means_and_names_no_test_that_it_lacks():
    study, rois = simulated(Scenario(planted=0.2), seed=0)
    assert usual_comparison(study, None) == ALL
    tested = findings_of(study, ALL, silent, rois=tuple(rois))
    assert not tested.omissions
    assert {"Means", "Heatmaps", "Scanpaths", "ROIs over time"} <= {each.heading for each in tested.sections}
    text = manuscript(tested).as_text()
    assert "Primary test: The share of fixations is above chance in ‘b’" in text
    assert "Chance by other pictures" in text
    bare = manuscript(findings_of(study, ALL, silent)).as_text()
    assert "The number of fixations is on average" in bare
    assert not any(words in bare for words in ("Primary test", "secondary", "Chance by"))
