"""Cleaning rules, and each trial's offset from the fixation cross."""

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import (
    Cleaning,
    GazediffError,
    Rectangle,
    Roi,
    clean,
    cleaning_counts,
    compare,
    open_study,
    quality_of,
    save_study,
    study_from_table,
    table,
    undo_cleaning,
)
from analysis._base.checked import field_types
from analysis.methods.network.run import Networks
from analysis.methods.observers.viewings import viewings_of
from tests.support import AB, PPD, study_of, table_of, within

LEFT = Roi("scene", "left", Rectangle(150, 200, 150, 200))


def after(fixations, **rules):
    """Rows are x, y, onset and duration."""
    rows = pd.DataFrame(fixations, columns=["x", "y", "onset", "duration"]).assign(
        participant="P", stimulus="scene"
    )
    cleaned = clean(study_from_table(rows, size_px=(600, 400), px_per_degree=PPD), Cleaning(**rules))
    return (
        table(cleaned, "fixation")[["x_px", "y_px", "onset_ms", "duration_ms"]].round(1).to_numpy().tolist()
    )


def test_near_neighbours_merge_before_short_fixations_go():
    assert after([(50, 50, 0, 60), (54, 50, 70, 200)], merge_deg=1, shortest_ms=80) == [[53.1, 50, 0, 260]]


@pytest.mark.parametrize(
    "rest",
    [[(75, 50, 70, 200)], [(54, 50, 140, 200)], [(-9, 50, 60, 5), (54, 50, 70, 200)]],
    ids=["too far", "too late", "beside the picture in between"],
)
def test_other_neighbours_stay_apart(rest):
    assert len(after([(50, 50, 0, 60), *rest], merge_deg=1)) == 1 + len(rest)


@pytest.mark.parametrize(
    ("rules", "onsets_ms"),
    [
        ({"shortest_ms": 80}, [0, 200, 400]),
        ({"longest_ms": 1_000}, [0, 100, 200]),
        ({"drop_first": True}, [100, 200, 400]),
    ],
)
def test_each_rule_takes_its_own_fixations_by_their_whole_durations(rules, onsets_ms):
    trial = [(300, 200, -400, 450), (50, 50, 100, 79), (90, 50, 200, 80), (200, 50, 400, 1_001)]
    assert [row[2] for row in after(trial, **rules)] == onsets_ms


def test_the_longest_duration_counts_what_came_before_the_picture_too():
    assert [row[2] for row in after([(300, 200, -900, 1_100), (50, 50, 250, 100)], longest_ms=1_000)] == [250]


@pytest.mark.parametrize(
    ("rules", "counts"),
    [({"most_lost_in_trial": 30}, [20, 5, 2]), ({"most_lost_in_participant": 30}, [16, 4, 1])],
)
def test_trials_and_people_with_too_much_lost_are_counted_and_left_out(rules, counts):
    rows = table_of(within(4, 2))
    is_bad = (rows["participant"] == "P0") | ((rows["participant"] == "P1") & (rows["trial"] == 1))
    study = study_of(rows.assign(x=rows["x"].mask(is_bad & (rows["onset"] > 300))))
    preview = cleaning_counts(study, Cleaning(**rules))
    assert preview[["fixations", "trials", "participants"]].to_numpy().tolist() == [counts]
    assert len(table(clean(study, Cleaning(**rules)))) == 16 - counts[1]


def test_rules_are_saved_and_undone_one_by_one_and_the_data_never_change(tmp_path):
    study = save_study(study_of(table_of(within(4, 2))), tmp_path / "study")
    originals = {path: path.read_bytes() for path in study.folder.rglob("*.csv")}
    first, second = Cleaning(shortest_ms=150), Cleaning(merge_deg=3, merge_gap_ms=200)
    used = [compare(study, AB, shuffles=9).fixations.kept]
    for rules in (first, second):
        clean(open_study(study.folder), rules)
        assert open_study(study.folder).cleaning == rules
        used.append(compare(open_study(study.folder), AB, shuffles=9).fixations.kept)
    assert len(set(used)) == 3
    assert open_study(study.folder).fixations.equals(study.fixations)
    earlier = undo_cleaning(open_study(study.folder))
    assert earlier.cleaning == open_study(study.folder).cleaning == first
    assert undo_cleaning(earlier).fingerprint == study.fingerprint
    with pytest.raises(GazediffError, match="no cleaning rules to undo"):
        undo_cleaning(study)
    assert originals == {path: path.read_bytes() for path in study.folder.rglob("*.csv")} != {}


@pytest.mark.parametrize(
    ("rules", "lacking", "message"),
    [
        ({"shortest_ms": 5_000}, [], "leave no fixation"),
        ({"shortest_ms": 80, "longest_ms": 50}, [], "longer than the shortest"),
        ({"shortest_ms": 80}, ["duration"], "no durations"),
        ({"most_lost_in_trial": 120}, [], "or equal to 100, not 120"),
        ({"merge_deg": 0}, [], "merge_deg must be"),
    ],
)
def test_rules_that_cannot_work_are_refused(rules, lacking, message):
    with pytest.raises(GazediffError, match=message):
        clean(study_of(table_of(within(2, 1)).drop(columns=lacking)), Cleaning(**rules))


@pytest.fixture(scope="module")
def cleaned_and_never_dirty():
    """The second study lacks the short fixations, and has the split ones whole."""
    rows = table_of(within(6, 2), shift_px=30).assign(duration=200.0)
    rows = rows.assign(x=rows["x"].round(), y=50.0 + rows["onset"] / 4)
    halves = [
        rows.assign(duration=100, x=rows["x"] - 1),
        rows.assign(duration=100, x=rows["x"] + 1, onset=rows["onset"] + 100),
    ]
    short = rows[rows["onset"] < 900].assign(onset=rows["onset"] + 220, duration=30, x=9.0)
    dirty = study_of(pd.concat([*halves, short]))
    return clean(dirty, Cleaning(merge_deg=0.5, shortest_ms=80)), study_of(rows)


@pytest.mark.parametrize(
    "kind",
    [
        analysis.CompareRequest,
        analysis.MapsRequest,
        analysis.MeasuresRequest,
        analysis.RoiRequest,
        analysis.ScanpathsRequest,
        analysis.CourseRequest,
        analysis.RoiCourseRequest,
        analysis.GridRequest,
        analysis.PowerRequest,
    ],
)
def test_every_method_obeys_the_rules_and_says_so(cleaned_and_never_dirty, kind):
    small = {"rois": [LEFT], "runs": 1, "designs": [(6, 1)], "shuffles": 99}
    request = kind(comparison=AB, **{name: small[name] for name in small.keys() & field_types(kind)})
    cleaned, never_dirty = map(request.run, cleaned_and_never_dirty)
    pd.testing.assert_frame_equal(cleaned.table, never_dirty.table)
    if kind is not analysis.PowerRequest:
        assert "168 by the cleaning rules" in cleaned.fixations.describe()
        assert any("under 80 ms" in line for line in cleaned.account)


def test_heatmaps_tables_networks_and_observers_obey_them_too(cleaned_and_never_dirty):
    def seen(study):
        request = analysis.AlexNetRequest(comparison=AB)
        return [
            analysis.heatmaps(study, AB, "scene", measure="dwell").difference,
            table(study, "roi", [LEFT]).select_dtypes("number").to_numpy(float),
            Networks(study, request)._splits["scene"].image.position_px,
            np.vstack([each.saccades_deg for each in viewings_of(study).each]),
        ]

    for cleaned, never_dirty in zip(*map(seen, cleaned_and_never_dirty), strict=True):
        np.testing.assert_allclose(cleaned, never_dirty)


def starting_at(cross_px, scatter_px=0):
    """P0's trials begin 3° right of the cross and 1° above it."""
    rows = table_of(within(8, 1))
    is_first = rows["onset"] == 0
    rows.loc[is_first, ["x", "y"]] = np.random.default_rng(0).normal(cross_px, scatter_px, (16, 2))
    rows.loc[is_first & (rows["participant"] == "P0"), ["x", "y"]] += (3 * PPD, -PPD)
    return rows


@pytest.mark.parametrize("cross_px", [(300, 200), (60, 330)], ids=["central", "in a corner"])
@pytest.mark.parametrize("early_ms", [0, 50], ids=["from the onset", "before it"])
def test_each_trials_offset_from_the_cross_is_given_and_a_large_one_stands_out(cross_px, early_ms):
    rows = starting_at(cross_px)
    study = study_from_table(
        rows.assign(onset=rows["onset"] - early_ms), size_px=(600, 400), px_per_degree=PPD
    )
    offsets = table(study)[["cross_offset_x_deg", "cross_offset_y_deg"]].to_numpy().tolist()
    assert offsets == [[3, -1]] * 2 + [[0, 0]] * 14
    outliers = quality_of(study).participants["outlier"]
    assert outliers[outliers.str.contains("cross")].index.tolist() == ["P0"]


def test_trials_that_begin_anywhere_have_no_cross():
    assert "cross_offset_x_deg" not in table(study_of(starting_at((300, 200), scatter_px=90)))
