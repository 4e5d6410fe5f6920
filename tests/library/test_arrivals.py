"""Curves of arrival, on cases worked by hand and on a published search study."""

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
    arrivals,
    import_study,
    model,
    read_rois,
    saccades,
    table,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from tests.support import AB, shared, study_of

TARGET, OTHER = (
    Roi("scene", "target", Rectangle(100, 100, 20, 20)),
    Roi("scene", "other", Rectangle(300, 100, 20, 20)),
)
# Target, near it, other, elsewhere, and beside the picture.
X_PX = {"T": 100, "n": 130, "O": 300, ".": 500, "x": 700}


def study_with(*trials):
    """Each trial is a participant, a level, a letter for each fixation of 200 ms, and perhaps its picture."""
    rows = [
        (person, [*picture, "scene"][0], level, number, X_PX[letter], 100, 200 * nth, 180)
        for number, (person, level, path, *picture) in enumerate(trials)
        for nth, letter in enumerate(path)
    ]
    columns = ["participant", "stimulus", "condition", "trial", "x", "y", "onset", "duration"]
    return study_of(pd.DataFrame(rows, columns=columns))


STUDY = study_with(
    ("P1", "a", ".T.T"),  # 1st new fixation
    ("P1", "a", ".x.T"),  # 3rd
    ("P1", "a", "T.O"),  # Began there, and never came back.
    ("P1", "a", "."),
    ("P2", "a", "T.T"),  # 2nd
    ("P2", "a", ".T", "bare"),  # has no ROI
    ("P3", "a", ".nT"),  # 2nd
    ("P3", "a", ".n"),
    ("P1", "b", ".O"),
)


def curve(result, name, x, level="a"):
    rows = result.more_tables[name].query("level == @level and roi == 'target'")
    return rows.set_index(x)["share_arrived"]


def test_the_curves_equal_a_case_worked_by_hand():
    result = arrivals(STUDY, AB, [TARGET])
    expected = [0, (1 / 4) / 3, (1 / 4 + 1 + 1 / 2) / 3, (2 / 4 + 1 + 1 / 2) / 3]
    assert curve(result, "by fixation", "fixation").to_dict() == pytest.approx(dict(enumerate(expected)))
    by_time = curve(result, "by time", "time_ms")
    assert list(by_time[[0, 200, 400, 600]]) == pytest.approx(expected)
    assert list(by_time[[190, 390, 590]]) == pytest.approx(expected[:3])
    a, b = result.table.to_dict("records")
    assert (a["people"], a["trials"], a["median_person"]) == (3, 7, 0.5)
    assert (a["half_by_fixation"], a["half_by_ms"]) == (2, 400)
    assert (b["share_arrived"], np.isnan(b["half_by_ms"])) == (0, True)
    interval = stats.ttest_1samp([1 / 4, 0, 0], 0).confidence_interval()
    assert result.area().by_fixation.high[0, 1] == pytest.approx(interval.high)
    assert (a["ci_low"], a["ci_high"]) == (0, 1)
    assert (
        result.answer == "The share of trials in which gaze arrives in ‘target’ is 67% with a and 0% with b."
    )


def test_a_margin_and_a_window_change_what_arrives():
    grown = curve(arrivals(STUDY, AB, [TARGET], margin_px=15), "by fixation", "fixation")
    assert grown[1] == pytest.approx((1 / 4 + 0 + 1) / 3)
    # The second fixation is under way at 250 ms, and the fourth begins too late.
    late = arrivals(STUDY, replace(AB, window_ms=(250, 590)), [TARGET])
    assert list(curve(late, "by fixation", "fixation")) == pytest.approx([0, (0 + 1 + 1 / 2) / 3])
    assert late.area().by_time.x[0] == 250
    assert "no new fixation in it in the part that was analysed" in late.detail


def test_counted_back_from_the_end_the_axis_begins_with_the_arrivals():
    study = study_with(("P1", "a", "." * 50 + "T."), ("P1", "a", ".T"))
    by_time = curve(
        arrivals(study, Comparison(time_from="end"), [TARGET]), "by time", "time_ms", "all trials"
    )
    assert by_time.index[0] == -400
    assert list(by_time[[-385, -380, -185, -180]]) == [0, 0.5, 0.5, 1]


def test_without_times_the_first_fixation_does_not_count_and_there_is_one_curve():
    untimed = replace(STUDY, fixations=STUDY.fixations.drop(columns=["onset", "duration"]))
    result = arrivals(untimed, AB, [TARGET])
    assert list(curve(result, "by fixation", "fixation")) == pytest.approx([0, 1 / 12, 7 / 12, 2 / 3])
    assert result.as_json()["by_time"] is None
    assert [each.name for each in exhibit_of(result, Look()).figures] == ["arrivals-by-fixation"]


def test_without_a_term_the_rois_share_a_plot_and_with_one_each_has_its_own():
    together = exhibit_of(arrivals(STUDY, Comparison(), [TARGET, OTHER]), Look())
    assert together.title.endswith("is 63% for ‘target’ and 13% for ‘other’.")
    ends = {each["name"]: each["y"][-1] for each in together.figures[1].figure["data"] if "name" in each}
    assert ends == pytest.approx({"target": (2 / 5 + 1 + 1 / 2) / 3, "other": 2 / 5 / 3})
    apart = exhibit_of(arrivals(STUDY, AB, [TARGET, OTHER]), Look(area="other"))
    assert apart.title.endswith("in ‘other’ is 8% with a and 100% with b.")


def test_an_roi_that_nobody_reaches_is_flat_and_trials_without_one_are_refused():
    result = arrivals(STUDY, AB, [Roi("scene", "target", Rectangle(50, 300, 9, 9))])
    assert not curve(result, "by time", "time_ms").any()
    assert result.plot().axes[0].has_data()
    with pytest.raises(GazediffError, match="None of these trials has an ROI"):
        arrivals(STUDY, Comparison(where={"stimulus": "bare"}), [TARGET])


def test_a_published_search_study_gives_its_medians_curves_and_saccades(tmp_path):
    """Bujia et al. (2022). The curves and saccades are worked out again from the plain table."""
    data = shared("data/bujia2022")
    study = import_study(data / "fixations.csv.gz", tmp_path / "study", size_px=(1024, 768))
    levels = [2, 4, 8, 12]
    found = model(study, "found", ["allowed"], where={"allowed": levels}).more_tables["means"]
    assert list(found["median_person"].round(3)) == [0.111, 0.300, 0.650, 0.732]

    rows = study.fixations.astype({"stimulus": str, "participant": str}).query("allowed == '12'")
    rows = rows.join(pd.read_csv(data / "rois.csv", index_col="image"), on="stimulus")
    trials = rows.groupby(["participant", "stimulus"])
    rows["is_new"] = rows["onset"] >= 100
    rows["is_hit"] = rows.eval("is_new and left <= x < right and top <= y < bottom")
    rows["hit_early"] = rows["is_hit"] & (trials["is_new"].cumsum() <= 4)
    rows["hit_soon"] = rows["is_hit"] & (rows["onset"] <= 2_000)
    shares = trials[["is_hit", "hit_early", "hit_soon"]].any().groupby("participant").mean().mean()
    result = arrivals(study, Comparison("allowed", levels), read_rois(data / "rois.csv", study).rois)
    ours = [
        result.table["share_arrived"].iloc[-1],
        curve(result, "by fixation", "fixation", "12")[4],
        curve(result, "by time", "time_ms", "12")[2_000],
    ]
    assert ours == pytest.approx(list(shares))

    is_joined = trials["onset"].diff() - trials["duration"].shift() <= 150
    lengths_px = np.hypot(trials["x"].diff(), trials["y"].diff())[is_joined]
    steps = table(study, "saccade", where={"allowed": 12})
    assert np.sort(steps["amplitude_px"]) == pytest.approx(np.sort(lengths_px), abs=1e-4)
    means_px = steps.query("on_picture == 1").groupby("participant", observed=True)["amplitude_px"].mean()
    described = saccades(study, Comparison("allowed", levels)).table
    assert described["mean_amplitude_px"].iloc[-1] == pytest.approx(means_px.mean())
