"""First looks, first saccades, coverage and dwell for an area: worked by hand, and found where they are planted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis import (
    Cleaning,
    GazediffError,
    Rectangle,
    Roi,
    data_dictionary,
    measures,
    model,
    roi_sweep,
    save_study,
    table,
)
from analysis.methods.measures import of_trials
from analysis.methods.measures.definitions import Measure
from analysis.methods.measures.discs import covered_shares
from tests.support import AB, HEIGHT, PPD, WIDTH, interleaved, study_of, table_of, within

BOXES = {
    "left": (0, 100, 200, 300),
    "right": (400, 100, 600, 200),
    "eye": (90, 190, 110, 210),
    "cross": (280, 180, 320, 220),
}
LEFT, RIGHT, EYE, CROSS = (
    Roi("scene", name, Rectangle.around(np.reshape(box, (2, 2)))) for name, box in BOXES.items()
)
# x, y, onset and duration: the cross, a short step up and to the left, the left ROI, the right ROI, and neither.
TRIAL = [
    (300, 200, 0, 180),
    (270, 170, 210, 100),
    (100, 200, 350, 300),
    (500, 150, 700, 200),
    (300, 350, 930, 220),
]
LOOKS = ["first_look", "last_look", "first_of_rois", "last_of_rois"]
ARRIVAL = ["reached", "plain_time_to_first_ms", "plain_fixations_before", "time_after_arrival_ms"]
SACCADE = [
    "first_saccade_latency_ms",
    "first_saccade_direction_deg",
    "first_saccade_left",
    "first_saccade_up",
]


def one_trial(fixations, without=(), px_per_degree=PPD):
    rows = pd.DataFrame(fixations, columns=["x", "y", "onset", "duration"]).drop(columns=list(without))
    return study_of(rows.assign(participant="P1", stimulus="scene"), px_per_degree)


def plain(row):
    return [None if pd.isna(each) else each if isinstance(each, str) else pytest.approx(each) for each in row]


def by_roi(study, columns, rois=(LEFT, RIGHT), **settings):
    rows = table(study, "roi", rois, **settings).set_index("roi")[columns]
    return {name: plain(row) for name, row in rows.iterrows()}


def whole(study, columns, rois=(LEFT, RIGHT), **settings):
    return plain(table(study, "trial", rois, **settings).iloc[0][columns])


def test_a_trial_worked_by_hand():
    study = one_trial(TRIAL)
    assert by_roi(study, LOOKS) == {
        "left": [0, 0, 1, 0],
        "right": [0, 0, 0, 1],
        "elsewhere": [1, 1, None, None],
    }
    assert by_roi(study, ARRIVAL) == {
        "left": [1, 350, 2, 800],
        "right": [1, 700, 3, 450],
        "elsewhere": [1, 0, 0, 1_150],
    }
    assert whole(study, [*SACCADE, "first_roi", "last_roi", "viewing_ms"]) == [
        180,
        135,
        1,
        1,
        "left",
        "right",
        1_150,
    ]


def test_an_roi_that_is_never_reached_has_no_latency_and_nothing_was_chosen():
    study = one_trial(TRIAL[:2])
    assert by_roi(study, ARRIVAL + LOOKS)["left"] == [0, None, None, None, 0, 0, None, None]
    assert whole(study, ["first_roi", "last_roi"]) == [None, None]


def test_the_fixation_under_way_at_the_onset_is_reached_but_is_no_first_look():
    found = by_roi(one_trial(TRIAL), ["reached", "first_look", "first_of_rois"], [CROSS, LEFT])
    assert (found["cross"], found["left"]) == ([1, 0, 0], [1, 0, 1])


@pytest.mark.parametrize("onset_ms", [-300, 0, 45])
def test_the_fixation_on_the_cross_may_begin_before_the_picture_or_be_dated_just_after(onset_ms):
    study = one_trial([(300, 200, onset_ms, 180 - onset_ms), (100, 200, 220, 300)])
    assert by_roi(study, ["first_look"])["left"] == [1]
    assert whole(study, SACCADE) == [180, 180, 1, None]


def test_without_the_fixation_on_the_cross_there_is_a_first_look_but_no_first_saccade():
    cleaned = replace(one_trial([TRIAL[0], *TRIAL[2:]]), cleaning=Cleaning(drop_first=True))
    for study in (one_trial(TRIAL[2:]), cleaned):
        assert by_roi(study, ["first_look"])["left"] == [1]
        assert whole(study, SACCADE) == [None] * 4


def test_a_blink_after_the_cross_hides_the_first_saccade():
    assert whole(one_trial([TRIAL[0], TRIAL[3]]), SACCADE) == [None] * 4


def test_one_fixation_is_a_last_look_and_no_first():
    study = one_trial([(100, 200, 0, 500)])
    assert by_roi(study, LOOKS)["left"] == [None, 1, None, 1]
    assert whole(study, [*SACCADE, "first_roi", "last_roi"]) == [None] * 5 + ["left"]


def test_without_times_each_trials_first_fixation_is_taken_as_under_way():
    study = one_trial(TRIAL[2:], without=["onset", "duration"])
    assert by_roi(study, [*LOOKS, *ARRIVAL, "dwell_per_area"])["right"] == [
        1,
        0,
        1,
        1,
        1,
        None,
        1,
        None,
        None,
    ]
    assert whole(study, SACCADE[1:]) == [np.degrees(np.arctan2(50, 400)), 0, 1]
    assert not {"first_saccade_latency_ms", "viewing_ms"} & set(table(study))
    cleaned = replace(study, cleaning=Cleaning(drop_first=True))
    assert by_roi(cleaned, ["first_look"])["right"] == [1]


def test_a_look_at_two_rois_counts_for_each_and_is_named_for_the_smaller():
    study, rois = one_trial([(300, 200, 0, 180), (100, 200, 220, 300)]), [LEFT, EYE, RIGHT]
    found = by_roi(study, LOOKS, rois)
    assert (found["left"], found["eye"], found["right"]) == ([1] * 4, [1] * 4, [0] * 4)
    assert whole(study, ["first_roi", "last_roi"], rois) == ["eye", "eye"]


def test_one_roi_alone_leaves_no_choice():
    assert by_roi(one_trial(TRIAL), LOOKS, [LEFT])["left"] == [0, 0, None, None]


def test_a_look_beside_the_picture_is_a_look_at_nothing():
    study = one_trial([TRIAL[0], (300, 450, 210, 100), TRIAL[2], (-20, 200, 700, 100)])
    found = by_roi(study, [*LOOKS, "plain_fixations_before"])
    assert (found["left"], found["elsewhere"][:2]) == ([0, 0, 1, 1, 2], [0, 0])
    assert whole(study, SACCADE) == [180, 270, None, 0]


def test_in_a_window_the_fixation_under_way_at_its_start_is_no_first_look():
    study, window = one_trial(TRIAL), {"window_ms": (400, 800)}
    found = by_roi(study, LOOKS + ARRIVAL, **window)
    assert found["left"] == [0, 0, 0, 0, 1, 400, 0, 400]
    assert found["right"] == [1, 1, 1, 1, 1, 700, 1, 100]
    assert whole(study, ["first_saccade_latency_ms", "first_saccade_left"], **window) == [650, 0]
    assert by_roi(study, LOOKS + ARRIVAL, window_ms=(2_000, 3_000))["left"] == [None] * 4 + [
        0,
        None,
        None,
        None,
    ]


def test_no_trial_borrows_a_look_from_its_neighbour():
    rows = pd.DataFrame([TRIAL[0], (100, 200, 200, 100), TRIAL[0]], columns=["x", "y", "onset", "duration"])
    study = study_of(rows.assign(participant="P1", stimulus="scene", trial=[1, 2, 3]))
    assert table(study)["first_saccade_left"].isna().all()
    assert plain(table(study, "roi", [LEFT]).query("roi == 'left'")["first_look"]) == [None, 1, None]


def test_dwell_for_an_area_counts_only_the_area_on_the_picture():
    half_off = Roi("scene", "left", Rectangle(0, 200, 200, 100))
    for left in (LEFT, half_off):
        assert by_roi(one_trial(TRIAL), ["dwell_per_area"], [left, RIGHT]) == {
            "left": [0.3 / (1 / 6)],
            "right": [0.2 / (1 / 12)],
            "elsewhere": [None],
        }
    shrunk = by_roi(one_trial(TRIAL), ["dwell_per_area"], margin_px=-50)
    assert (shrunk["left"], shrunk["right"]) == ([0.3 / (1 / 24)], [None])


LENS = 2 * np.arccos(0.5) - np.sqrt(3) / 2  # where two unit discs overlap, with centres 1 apart


@pytest.mark.parametrize(
    ("places", "area_deg2"),
    [
        ([(300, 200)], np.pi),
        ([(300, 200), (300, 200), (-5, 200)], np.pi),
        ([(300, 200), (100, 77)], 2 * np.pi),
        ([(300, 200), (300 + PPD, 200)], 2 * np.pi - LENS),
        ([(300, 200), (300, 200 + PPD)], 2 * np.pi - LENS),
        ([(0.01, 0.01)], np.pi / 4),
    ],
    ids=["one", "repeated or beside", "apart", "side by side", "one above the other", "corner"],
)
def test_coverage_is_the_area_of_the_discs_on_the_picture(places, area_deg2):
    study = one_trial([(x, y, 0, 0) for x, y in places], without=["onset", "duration"])
    assert table(study)["coverage"].item() == pytest.approx(area_deg2 * PPD**2 / WIDTH / HEIGHT, rel=0.02)


def test_without_degrees_coverage_has_a_radius_of_a_thirtieth_and_without_gaze_it_is_0():
    study = one_trial(TRIAL[:1], px_per_degree=None)
    assert table(study)["coverage"].item() == pytest.approx(
        np.pi * (WIDTH / 30) ** 2 / WIDTH / HEIGHT, rel=0.02
    )
    assert table(one_trial([(-9, 5, 0, 100)]))["coverage"].item() == 0


def test_coverage_equals_a_count_of_pixels_on_pictures_of_any_size():
    rng = np.random.default_rng(0)
    size_px, radius_px = rng.integers(100, 300, (1_010, 2)), rng.uniform(10, 60, 1_010)
    trial = np.repeat(np.arange(1_010), 12)
    position_px = rng.random((len(trial), 2)) * size_px[trial]
    found = covered_shares(position_px, trial, size_px, radius_px)
    for each in (0, 1, 999, 1_000, 1_009):
        pixels = np.indices(size_px[each]).reshape(2, -1).T + 0.5
        distances = np.linalg.norm(pixels[:, None] - position_px[trial == each], axis=2)
        assert found[each] == pytest.approx((distances.min(axis=1) <= radius_px[each]).mean(), rel=0.01)


@pytest.fixture(scope="module")
def biased():
    """From the cross, level a goes left in 80% of trials and after 150 ms, and level b in 20% and after 250 ms."""
    rows = interleaved(table_of(within(10, 10), fixations=2, spread_px=5))
    rng, is_a, is_look = np.random.default_rng(0), rows["condition"] == "a", rows["onset"] > 0
    goes_left = rng.random(len(rows)) < np.where(is_a, 0.8, 0.2)
    return study_of(
        rows.assign(
            x=rows["x"] + is_look * np.where(goes_left, -200, 200),
            y=rows["y"] - is_look * 50,
            duration=np.where(is_a, 170, 270) + rng.integers(-15, 15, len(rows)),
        )
    )


def test_a_planted_first_look_is_found_at_its_size_and_the_text_defines_it(biased):
    only = ["first_look", "first_of_rois", "first_saccade_left", "first_saccade_latency_ms"]
    result = measures(biased, AB, [LEFT, RIGHT], only=only, shuffles=199)
    found = {each.key.title: each.difference for each in result.findings if each.differs_in_population}
    assert found.pop("first_saccade_latency_ms") == pytest.approx(-100, abs=5)
    assert found == pytest.approx(
        {"first_saccade_left": 0.6}
        | {f"{name} in {roi}": size for name in only[:2] for roi, size in (("left", 0.6), ("right", -0.6))},
        abs=0.12,
    )
    assert "Share of first looks: 1 if the first fixation after" in result.methods()
    assert "within 1° of any fixation" in model(biased, "coverage", ["condition"]).methods()


def test_a_plain_latency_stands_beside_the_restricted_mean(biased):
    result = measures(biased, AB, [LEFT], only=["time_to_first_ms"], shuffles=19)
    assert result.more_tables["waits"]["plain_mean"].tolist() == [300, 300]
    assert min(result.findings[0].means) > 300
    assert "plain mean of 300 ms with a and 300 ms with b" in result.results()


def test_what_cannot_be_tested_is_explained(biased):
    with pytest.raises(GazediffError, match="is an angle"):
        measures(biased, AB, only=["first_saccade_direction_deg"])
    with pytest.raises(GazediffError, match="is an angle"):
        model(biased, "first_saccade_direction_deg")
    with pytest.raises(GazediffError, match="two ROIs or more"):
        measures(biased, AB, [LEFT], only=["first_of_rois"])
    notes = measures(biased, AB, [LEFT], only=["first_of_rois", "first_look"], shuffles=19).notes
    assert any("in every trial: 'first_of_rois'" in note for note in notes)


def test_the_sweep_takes_first_looks_too(biased):
    sweep = roi_sweep(biased, AB, [LEFT], measure="first_look", margins_px=[0, 10], shuffles=19)
    tested = measures(biased, AB, [LEFT], only=["first_look"], shuffles=19)
    assert sweep.areas[0].findings[0].means == pytest.approx(tested.findings[0].means)


def test_one_function_is_a_measure_in_tables_tests_and_the_model_but_joins_no_family_unasked(
    biased, monkeypatch
):
    monkeypatch.setattr(of_trials, "OFFERS", of_trials.OFFERS.copy())

    @of_trials.trial_measure(Measure("Mean x", "px", "From the left edge."))
    def mean_x_px(scan):
        return scan.mean(scan.position_px[:, 0])

    means = table(biased).groupby("condition")["mean_x_deg"].mean().tolist()
    assert means == pytest.approx((biased.fixations.groupby("condition")["x"].mean() / PPD).tolist())
    assert data_dictionary(biased, "trial", ["mean_x_deg"])["meaning"].item() == "Mean x. From the left edge."
    assert measures(biased, AB, only=["mean_x_deg"], shuffles=19).findings[0].means == pytest.approx(means)
    assert model(biased, "mean_x_deg", ["condition"]).more_tables["means"]["mean"].tolist() == pytest.approx(
        means
    )
    unasked = {each.key.measure for each in measures(biased, AB, [LEFT], shuffles=19).findings}
    assert not unasked & {"mean_x_deg", "coverage", "viewing_ms", *SACCADE, *LOOKS, *ARRIVAL}


def test_a_table_can_have_only_the_measures_that_are_named(tmp_path, gazediff):
    study = save_study(one_trial(TRIAL), tmp_path / "study", [LEFT, RIGHT])
    printed = gazediff("table", study.folder, "--per", "roi", "--measure", "first_look", "--margin-px", "80")
    assert printed.split()[:2] == [
        "participant,stimulus,trial,roi,first_look,simulated",
        "P1,scene,1,left,1,1",
    ]
    with pytest.raises(GazediffError, match="per trial has no measure 'first_look'"):
        table(study, "trial", only=["first_look"])


def test_after_an_event_the_first_look_is_the_first_fixation_that_begins_after_it():
    rows = pd.DataFrame(TRIAL, columns=["x", "y", "onset", "duration"])
    study = study_of(rows.assign(participant="P1", stimulus="scene", word_ms=400))
    after = {"time_from": "word_ms", "window_ms": (0, None)}
    assert by_roi(study, ["first_look", *ARRIVAL], **after)["right"] == [1, 1, 300, 1, 450]
    assert whole(study, ["first_saccade_latency_ms", "first_roi"], **after) == [250, "right"]
