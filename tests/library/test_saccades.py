"""Saccades and their curves, on cases worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis import (
    Cleaning,
    Comparison,
    Exclusion,
    GazediffError,
    Rectangle,
    Roi,
    data_dictionary,
    saccades,
    table,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.figures.printing.files import sheet_of
from analysis.figures.printing.paper import NOTEBOOK
from tests.support import AB, study_of, table_of, within

EVERYONE = Comparison()
# 20 px are a degree.
PATH = [
    (100, 100, 0, 200),
    (160, 20, 240, 200),  # 5° up and to the right
    (160, 220, 470, 50),  # 10° down, and short
    (120, 220, 550, 200),  # 2° left
    (np.nan, np.nan, 770, 30),  # lost
    (300, 300, 820, 200),
    (300, 300, 1_040, 200),  # no move
    (400, 300, 1_391, 200),  # after a gap of 151 ms
    (700, 300, 1_741, 200),  # after one of 150 ms, beside the picture
]


def study_with(*trials):
    """Each trial is a participant, a level and its fixations."""
    rows = [
        (person, "scene", level, number, *fixation)
        for number, (person, level, path) in enumerate(trials)
        for fixation in path
    ]
    columns = ["participant", "stimulus", "condition", "trial", "x", "y", "onset", "duration"]
    return study_of(pd.DataFrame(rows, columns=columns))


def walk(*steps_px, duration_ms=200):
    places = np.cumsum([(300, 200), *steps_px], axis=0)
    return [(x, y, (duration_ms + 30) * nth, duration_ms) for nth, (x, y) in enumerate(places)]


def test_the_table_equals_a_case_worked_by_hand():
    study = study_with(("P1", "a", PATH), ("P1", "b", walk()), ("P2", "a", walk((20, 20))))
    rows = table(study, "saccade", [Roi("scene", "box", Rectangle(160, 220, 10, 10))])
    expected = {
        "saccade": [1, 2, 3, 6, 8, 1],
        "onset_ms": [200, 440, 520, 1_020, 1_591, 200],
        "duration_ms": [40, 30, 30, 20, 150, 30],
        "from_x_px": [100, 160, 160, 300, 400, 300],
        "to_y_px": [20, 220, 220, 300, 300, 220],
        "amplitude_deg": [5, 10, 2, 0, 15, 1.4142],
        "direction_deg": [53.1301, 270, 180, np.nan, 0, 315],
        "on_picture": [1, 1, 1, 1, 0, 1],
    }
    pd.testing.assert_frame_equal(rows[list(expected)], pd.DataFrame(expected), check_dtype=False)
    assert list(rows["participant"]) == ["P1"] * 5 + ["P2"]
    assert [list(rows.index[rows[end] == "box"]) for end in ("from_roi", "to_roi")] == [[2], [1]]
    meanings = data_dictionary(study, "saccade", list(rows)).set_index("column")["meaning"]
    assert "between the two fixations" in meanings["duration_ms"]
    assert not meanings.str.startswith("Numbers each").any()


@pytest.mark.parametrize(
    ("changes", "filters", "amplitudes", "numbers"),
    [
        ({"cleaning": Cleaning(shortest_ms=80)}, {}, [5, 0, 15], [1, 4, 6]),
        ({"exclusions": (Exclusion("short", shorter_than_ms=80),)}, {}, [5, 0, 15], [1, 4, 6]),
        ({"cleaning": Cleaning(drop_first=True)}, {}, [10, 2, 0, 15], [1, 2, 5, 7]),
        # The third and fourth fixations become one, at (128, 220), and so do the sixth and seventh.
        ({"cleaning": Cleaning(merge_deg=2)}, {}, [5, 10.1272, 15], [1, 2, 6]),
        ({}, {"window_ms": (300, 600)}, [10, 2], [2, 3]),
        ({}, {"fixation_numbers": (3, 7)}, [2, 0], [3, 6]),
    ],
    ids=["cleaned", "excluded", "first dropped", "merged", "window", "range"],
)
def test_no_saccade_steps_over_a_fixation_that_is_left_out(changes, filters, amplitudes, numbers):
    rows = table(replace(study_with(("P1", "a", PATH)), **changes), "saccade", **filters)
    assert (list(rows["amplitude_deg"]), list(rows["saccade"])) == (amplitudes, numbers)


def test_without_timing_or_degrees_a_blank_row_still_ends_a_path():
    bare = study_with(("P1", "a", PATH))
    bare = replace(bare, fixations=bare.fixations.drop(columns=["onset", "duration"]), px_per_degree=None)
    rows = table(bare, "saccade")
    assert list(rows["amplitude_px"]) == [100, 200, 40, 0, 100, 300]
    assert rows["duration_ms"].isna().all()
    result = saccades(bare, EVERYONE)
    assert result.answer == "The mean amplitude of a participant’s saccades is 88.0 px."
    assert [each.name for each in exhibit_of(result, Look(show="all")).figures] == ["amplitude-by-fixation"]


def test_curves_weigh_people_equally_and_have_t_intervals_over_them():
    result = saccades(
        study_with(
            ("P1", "a", walk((20, 0), (60, 0), (0, -40), (-80, -1), duration_ms=100)),
            ("P1", "a", walk((60, -1), duration_ms=300)),
            ("P2", "a", walk((0, 100), duration_ms=400)),
            ("P3", "a", walk((40, 1), (400, 0), duration_ms=600)),  # The second leaves the picture.
            ("P1", "b", walk((-20, 0))),
        ),
        AB,
    )
    own = [2.6, 5, 2]
    a, b = result.table.to_dict("records")
    assert (a["people"], a["saccades"], b["people"], b["saccades"]) == (3, 7, 1, 1)
    assert a["mean_amplitude_deg"] == pytest.approx(3.2, abs=1e-3)
    assert a["ci_high"] == pytest.approx(stats.ttest_1samp(own, 0).confidence_interval().high, abs=1e-3)
    assert a["ci_low"] == 0
    assert np.isnan(b["ci_high"])
    assert a["horizontal_share"] == pytest.approx((4 / 5 + 0 + 1) / 3)
    assert result.answer == "The mean amplitude of a participant’s saccades is 3.20° with a and 1.00° with b."

    def curve(name, x, y):
        rows = result.more_tables[name].query(f"level == 'a' and {y} > 0")
        return dict(zip(rows[x], rows[y], strict=True))

    directions = {0: (3 / 5 + 1) / 3, 90: 1 / 15, 180: 1 / 15, 270: 1 / 3}
    assert curve("directions", "direction_deg", "saccade_share") == pytest.approx(directions)
    amplitudes = {1.1: 1 / 15, 2.1: 6 / 15, 3.1: 2 / 15, 4.1: 1 / 15, 5.1: 5 / 15}
    assert curve("amplitudes", "amplitude_deg", "saccade_share") == pytest.approx(amplitudes)
    by_number = curve("amplitude by fixation", "fixation", "amplitude_deg")
    assert by_number == pytest.approx({1: 3, 2: 3, 3: 2, 4: 4}, abs=1e-3)
    durations = curve("duration by fixation", "fixation", "duration_ms")
    assert durations == {1: 400, 2: 400, 3: 100, 4: 100, 5: 100}


def test_a_fixation_number_that_few_trials_have_is_not_shown():
    trials = [("P1", "a", walk((20, 0)))] * 10 + [("P2", "a", walk((20, 0), (20, 0)))]
    assert list(saccades(study_with(*trials), EVERYONE).duration_by_number.x) == [1, 2]
    assert list(saccades(study_with(*trials[1:]), EVERYONE).duration_by_number.x) == [1, 2, 3]


def test_single_fixations_are_refused_and_a_level_of_them_is_blank():
    with pytest.raises(GazediffError, match="no saccade"):
        saccades(study_of(table_of(within(2, 1), fixations=1)), AB)
    result = saccades(study_with(("P1", "a", walk((0, 0))), ("P1", "b", walk())), AB)
    assert result.answer == "The mean amplitude of a participant’s saccades is 0.00° with a."
    assert result.as_json()["levels"][1]["mean_amplitude_deg"] is None
    assert result.plot().axes[0].has_data()


def test_the_polar_plot_has_up_at_the_top_and_prints_round():
    result = saccades(study_with(("P1", "a", walk((0, -40), (0, -40), (0, -40), (40, 0)))), EVERYONE)
    drawn = exhibit_of(result, Look()).figures[0].figure
    line = drawn["data"][-1]  # The outer ring is 80%.
    assert (line["x"][0], line["y"][4], line["y"][12]) == pytest.approx((25 / 80, 75 / 80, 0))
    assert sheet_of(drawn, result.study, NOTEBOOK).axes[0].get_aspect() == 1
