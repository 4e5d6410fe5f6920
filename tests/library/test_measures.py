"""The standard measures: worked by hand, counted in a plain loop, and added up."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import (
    Comparison,
    GazediffError,
    Rectangle,
    Roi,
    data_dictionary,
    measures,
    model,
    roi_sweep,
    table,
)
from analysis.figures.people import people_figure
from analysis.methods.measures.result import Key
from tests.support import AB, PPD, study_of, table_of, within

BOXES = {"corner": (0, 0, 200, 200), "inner": (40, 40, 55, 55), "far": (500, 300, 600, 400)}
CORNER, INNER, FAR = (
    Roi("scene", name, Rectangle.around(np.reshape(box, (2, 2)))) for name, box in BOXES.items()
)
# x, y, onset and duration.
BY_HAND = [
    (300, 300, 0, 150),
    (50, 50, 170, 200),
    (60, 60, 390, 100),
    (300, 300, 510, 200),
    (50, 50, 730, 300),
]
IN_ROI = [
    "fixations",
    "fixation_share",
    "dwell_ms",
    "dwell_share",
    "visits",
    "time_to_first_ms",
    "first_fixation_ms",
    "first_run_ms",
    "fixations_before",
]
NEVER = [0, 0, 0, 0, 0, None, None, None, None]


def one_trial(fixations):
    rows = pd.DataFrame(fixations, columns=["x", "y", "onset", "duration"])
    return study_of(rows.assign(participant="P1", stimulus="scene", condition="a"))


def in_rois(fixations, rois, **limits):
    rows = table(one_trial(fixations), "roi", rois, **limits).set_index("roi")[IN_ROI].astype(float)
    return {
        name: [None if np.isnan(each) else pytest.approx(each) for each in row]
        for name, row in rows.iterrows()
    }


def test_a_trial_worked_by_hand():
    assert in_rois(BY_HAND, [CORNER, FAR]) == {
        "corner": [3, 0.6, 600, 600 / 950, 2, 170, 200, 300, 1],
        "far": NEVER,
        "elsewhere": [2, 0.4, 350, 350 / 950, 2, 0, 150, 150, 0],
    }


def test_its_transitions_and_their_entropy():
    steps = table(one_trial(BY_HAND), "transition", [CORNER]).set_index(["from_roi", "to_roi"])["transitions"]
    assert steps.to_dict() == {
        ("elsewhere", "corner"): 2,
        ("corner", "elsewhere"): 1,
        ("corner", "corner"): 1,
        ("elsewhere", "elsewhere"): 0,
    }
    assert table(one_trial(BY_HAND), "trial", [CORNER])["transition_entropy_bits"].item() == 0.5


def test_a_fixation_in_two_rois_counts_for_each_once_in_the_total_and_steps_to_the_smaller():
    found = in_rois(BY_HAND, [CORNER, INNER])
    assert found["inner"] == [2, 0.4, 500, 500 / 950, 2, 170, 200, 200, 1]
    assert found["corner"][:2] == [3, 0.6]
    assert table(one_trial(BY_HAND), "fixation", [CORNER, INNER])["roi"].tolist()[1:3] == ["inner", "corner"]


def test_a_window_cuts_the_fixations_at_its_edges():
    assert in_rois(BY_HAND, [CORNER], window_ms=(300, 800))["corner"] == [
        3,
        0.75,
        240,
        240 / 440,
        2,
        300,
        70,
        170,
        0,
    ]


def test_a_fixation_beside_the_picture_ends_a_visit_but_a_gap_in_time_does_not():
    reaches_off = Roi("scene", "corner", Rectangle(0, 0, 200, 200))
    trial = [
        (-30, 50, 0, 100),
        (50, 50, 100, 100),
        (-30, 50, 200, 100),
        (50, 50, 300, 100),
        (60, 50, 2_000, 50),
    ]
    assert in_rois(trial, [reaches_off]) == {
        "corner": [3, 1, 250, 1, 2, 100, 100, 100, 1],
        "elsewhere": NEVER,
    }


def test_a_whole_trials_measures_worked_by_hand():
    trial = [
        (300, 200, 0, 100),
        (360, 280, 120, 200),
        (-5, 9, 340, 60),
        (300, 140, 600, 300),
        (300, 180, 900, 100),
    ]
    row = table(one_trial(trial)).iloc[0]
    expected = {
        "fixations": 4,
        "dwell_ms": 700,
        "mean_duration_ms": 175,
        "scanpath_length_deg": (100 + 40) / PPD,
        "mean_saccade_deg": 70 / PPD,
        "spread_deg": np.sqrt(2_700 / 3 + 10_400 / 3) / PPD,
        "centre_distance_deg": (0 + 100 + 60 + 20) / 4 / PPD,
        "off_picture_fixations": 1,
        "lost_share": 0.2,
        "viewing_ms": 1_000,
    }
    assert row[list(expected)].to_dict() == pytest.approx(expected)


def test_what_a_study_lacks_is_blank_and_its_columns_are_kept():
    rows = table_of(within(2, 1)).drop(columns=["onset", "duration", "trial"]).assign(visits="weekly")
    study = study_of(rows, px_per_degree=None)
    found = table(study, "roi", [CORNER])
    assert found[["dwell_ms", "time_to_first_ms"]].isna().all(axis=None)
    assert found[["visits_label", "trial"]].to_numpy().tolist()[:3] == [
        ["weekly", 1],
        ["weekly", 1],
        ["weekly", 2],
    ]
    trials = table(study)
    assert data_dictionary(study, "trial", list(trials)).set_index("column").loc["spread_px", "unit"] == "px"


def wandering(seed):
    return table_of(within(2, 2), fixations=9, seed=seed, spread_px=200).assign(
        x=lambda rows: 1.2 * rows["x"] - 50
    )


def counted_in_a_loop(trial, box):
    left, top, right, bottom = box
    on_picture = [0 <= each.x < 600 for each in trial]
    inside = [
        on and left <= each.x < right and top <= each.y < bottom
        for on, each in zip(on_picture, trial, strict=True)
    ]
    if not any(inside):
        return [0, 0, 0, 0, 0, np.nan, np.nan, np.nan, np.nan]
    first = inside.index(True)
    first_run = trial[first : [*inside, False].index(False, first)]
    dwell, all_dwell = (
        sum(each.duration for each, counts in zip(trial, own, strict=True) if counts)
        for own in (inside, on_picture)
    )
    visits = sum(now and not before for before, now in pairwise([False, *inside]))
    shares = [sum(inside), sum(inside) / sum(on_picture), dwell, dwell / all_dwell]
    return [
        *shares,
        visits,
        trial[first].onset,
        trial[first].duration,
        sum(each.duration for each in first_run),
        first,
    ]


@given(st.integers(0, 999))
@settings(max_examples=15)
def test_every_roi_measure_equals_a_plain_loop(seed):
    rows, boxes = wandering(seed), {"left": (0, 0, 300, 400), "middle": (200, 100, 450, 300)}
    rois = [Roi("scene", name, Rectangle.around(np.reshape(box, (2, 2)))) for name, box in boxes.items()]
    found = table(study_of(rows.sample(frac=1, random_state=0)), "roi", rois)
    for name, box in boxes.items():
        expected = [
            counted_in_a_loop(list(own.itertuples()), box)
            for _, own in rows.groupby(["participant", "trial"])
        ]
        assert found.loc[found["roi"] == name, IN_ROI].astype(float).to_numpy() == pytest.approx(
            np.array(expected), nan_ok=True
        )


@given(st.integers(0, 999), st.floats(1, 2_300))
@settings(max_examples=15)
def test_disjoint_rois_and_elsewhere_add_up_to_the_trial_and_windows_to_the_whole(seed, edge_ms):
    study, rois, amounts = study_of(wandering(seed)), [CORNER, FAR], ["fixations", "dwell_ms"]
    whole, trials = table(study, "roi", rois), table(study, "trial", rois)
    sums = (
        whole.groupby(["participant", "trial"])[[*amounts, "fixation_share", "dwell_share"]]
        .sum()
        .astype(float)
    )
    assert sums[amounts].to_numpy() == pytest.approx(trials[amounts].to_numpy(float))
    assert sums[["fixation_share", "dwell_share"]].to_numpy() == pytest.approx(1)
    early, late = (
        table(study, "roi", rois, window_ms=each)["dwell_ms"] for each in ((0, edge_ms), (edge_ms, None))
    )
    assert (early + late).tolist() == pytest.approx(whole["dwell_ms"].tolist())
    assert table(study, "transition", rois)["transitions"].sum() == 8 * 8


FACE, TEXT = (
    Roi("scene", "face", Rectangle(150, 200, 80, 80)),
    Roi("scene", "text", Rectangle(450, 200, 80, 80)),
)
LOGO = Roi("scene", "logo", Rectangle(300, 50, 30, 30))


@pytest.fixture(scope="module")
def swapped():
    """Level a looks 80:20 at the face and the text, and level b 20:80."""
    rows = table_of(within(10, 2), fixations=10, spread_px=10).drop(columns="onset")
    at_face = np.random.default_rng(0).random(len(rows)) < np.where(rows["condition"] == "a", 0.8, 0.2)
    return study_of(
        rows.assign(x=rows["x"] + np.where(at_face, -150, 150), trial="t" + rows["trial"].astype(str))
    )


def test_a_move_between_two_rois_is_found_unless_their_union_is_asked_for(swapped):
    apart = roi_sweep(swapped, AB, [FACE, TEXT], margins_px=[0, 10])
    assert apart.p_population < 0.01
    assert [each.findings[0].difference for each in apart.areas] == pytest.approx([0.6, -0.6], abs=0.1)
    assert roi_sweep(swapped, AB, [FACE, TEXT], margins_px=[0, 10], union=True).p == 1
    found = measures(swapped, AB, [FACE, TEXT]).found
    assert {Key("dwell_ms", "face"), Key("dwell_ms", "text")} <= {each.key for each in found}
    assert Key("dwell_ms") not in {each.key for each in found}


def test_an_roi_is_tested_against_the_mean_of_others(swapped):
    result = measures(swapped, AB, [FACE, TEXT, LOGO], only=["fixation_share"], versus=["text", "logo"])
    shares = table(swapped, "roi", [FACE, TEXT, LOGO]).pivot_table("fixation_share", "condition", "roi")
    expected = (shares["face"] - (shares["text"] + shares["logo"]) / 2).tolist()
    (finding,) = (each for each in result.findings if each.key.versus)
    assert finding.means == pytest.approx(expected)
    assert finding.differs_in_population
    assert [each.mean for each in result.preferences] == pytest.approx(expected)
    assert result.preferences[0].p == 2 / 2**10
    with pytest.raises(GazediffError, match="No image has 'hat'"):
        measures(swapped, AB, [FACE, TEXT], versus=["hat"])


def test_a_wait_is_compared_between_rois_too_and_says_its_limit_and_who_arrived():
    study = study_of(table_of(within(8, 2), fixations=6, shift_px=200, spread_px=90))
    result = measures(study, AB, [FACE, TEXT], only=["time_to_first_ms"], versus=["text"], shuffles=199)
    face, text, difference = result.findings
    assert difference.means == pytest.approx(np.subtract(face.means, text.means))
    assert len({each.limit for each in result.waits}) == 1
    assert f"restricted means, up to {result.waits[0].limit:,.0f} ms" in result.results()
    assert f"reached in {result.waits[0].arrived[0]:.0%} of trials with a" in result.results()


def test_fewer_measures_need_less_correction_and_an_unknown_one_is_refused():
    rows = table_of(within(12, 1))
    study = study_of(
        rows.assign(duration=rows["duration"] + 25 * (rows["condition"] == "a")).drop(columns="trial")
    )
    every, (one,) = (
        measures(study, AB, [FACE]).findings,
        measures(study, AB, only=["mean_duration_ms"]).findings,
    )
    (among_all,) = (each for each in every if each.key == one.key)
    assert among_all.p == one.p == one.p_adjusted < among_all.p_adjusted
    with pytest.raises(GazediffError, match=r"no measure 'speed'.*'dwell_ms'"):
        measures(study, Comparison("condition"), only=["speed"])


def test_the_share_outside_is_tested_only_where_it_says_more_than_one_rois_own():
    study = study_of(table_of(within(6, 1), spread_px=150))

    def tested(rois):
        found = measures(study, AB, rois, only=["fixations", "fixation_share"], shuffles=19).findings
        return {each.key.measure for each in found if each.key.roi == "elsewhere"}

    assert tested([CORNER]) == {"fixations"}
    assert tested([CORNER, FAR]) == {"fixations", "fixation_share"}


def test_a_mean_that_no_trial_could_give_is_said_to_be_the_models():
    rng, rows = np.random.default_rng(0), []
    for person, trial in np.ndindex(8, 12):
        step, level = rng.integers(1, 20), "ab"[trial % 2]
        load, duration_ms = step + 25 * (level == "b"), 50 * step + rng.integers(50)
        rows.append((f"P{person}", "scene", level, trial, load, 50, 50, 0, duration_ms))
    columns = ["participant", "stimulus", "condition", "trial", "load", "x", "y", "onset", "duration"]
    study, comparison = (
        study_of(pd.DataFrame(rows, columns=columns)),
        Comparison("condition", adjust=["load"]),
    )
    result = measures(study, comparison, only=["dwell_ms"], shuffles=19)
    assert result.findings[0].means[1] < 0
    assert "an impossible mean for the total dwell time with b." in result.detail


def test_a_participant_whose_gaze_never_lay_on_a_picture_adds_no_zeros():
    rows = table_of(within(7, 2))
    is_lost = rows["participant"] == "P0"
    lost, others = study_of(rows.assign(x=rows["x"].mask(is_lost, -300))), study_of(rows[~is_lost])
    found, expected = (measures(each, AB, only=["dwell_ms"], shuffles=19) for each in (lost, others))
    assert found.findings[0].means == pytest.approx(expected.findings[0].means)
    assert found.people == 6
    assert "Left out, for having no fixation on any image: P0." in found.notes
    assert model(lost, "dwell_ms", ["condition"]).table.equals(model(others, "dwell_ms", ["condition"]).table)


def test_a_level_that_two_people_had_is_not_compared_for_people_in_general():
    rows = table_of(within(10, 4), shift_px=150)
    is_rare = rows["participant"].isin(["P0", "P1"]) & (rows["trial"] <= 2)
    study = study_of(rows.assign(condition=rows["condition"].mask(is_rare, "c")))
    result = measures(study, Comparison("condition"), only=["centre_distance_deg"], shuffles=99)
    assert result.headline.can_generalise
    assert [each.title for each in result.pairs if each.can_generalise] == ["a vs b"]


def test_a_means_interval_stops_at_zero_in_the_figure_as_in_the_table():
    rows = table_of(within(6, 1), spread_px=10)
    rows.loc[[0, 4, 5], ["x", "y"]] = 550, 350  # One person alone looks there.
    result = measures(study_of(rows), AB, [FAR], only=["fixation_share"], shuffles=19)
    (finding,) = result.findings
    assert min(low for low, _ in finding.mean_cis) == 0 < min(finding.means)
    traces = people_figure(finding, result.definition(finding.key), result.values[:, :, 0])["data"]
    bars = [(each["y"][0], each["error_y"]) for each in traces if "error_y" in each]
    drawn = [(mean - bar["arrayminus"][0], mean + bar["array"][0]) for mean, bar in bars]
    assert np.ravel(drawn) == pytest.approx(100 * np.ravel(finding.mean_cis), abs=1e-3)


@pytest.mark.parametrize("name", ["score", "coverage", "reached"])
def test_a_column_of_the_trials_is_a_measure_even_under_a_rarer_measures_name(name):
    rows = table_of(within(8, 2))
    trial = rows.groupby(["participant", "condition", "trial"]).ngroup()
    noise = np.random.default_rng(0).normal(size=trial.max() + 1).round(2)
    rows[name] = noise[trial] - 3 * (rows["condition"] == AB.levels[0])
    study = study_of(rows)
    means = rows.groupby("condition")[name].mean()[list(AB.levels)].tolist()
    (found,) = measures(study, AB, [CORNER], only=[name], shuffles=199).findings
    assert (found.key, list(found.means)) == (Key(name), pytest.approx(means))
    assert found.p < 0.05
    assert model(study, name, ["condition"]).more_tables["means"]["mean"].tolist() == pytest.approx(means)
    for per in ("trial", "roi"):
        assert table(study, per, [CORNER])[name].astype(float).mean() == pytest.approx(np.mean(means))
    with pytest.raises(GazediffError, match="is what is compared"):
        measures(study, AB, only=["condition"])
