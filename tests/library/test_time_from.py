"""Time that counts from an event, in cases worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import Comparison, GazediffError, Rectangle, Roi, heatmaps, roi_time_course, table
from analysis.figures.time_course import time_course_figure
from analysis.methods.observers.viewings import viewings_of
from analysis.question.confounds.spans import with_equal_spans
from analysis.question.design import design_of
from analysis.question.selection import select
from analysis.reporting.address import address_of, comparison_in, request_at
from analysis.study.samples import Samples
from dashboard.cli.main import build_parser
from dashboard.cli.options import comparison_from
from tests.support import study_of, table_of, within

ROIS = [Roi("scene", "left", Rectangle(150, 200, 150, 200))]
IN, OUT = 100, 500
# Each is x, onset and duration. The trial ends at 2,000 ms.
GAZE = [(IN, 0, 300), (OUT, 300, 500), (IN, 800, 400), (OUT, 1_200, 300), (IN, 1_500, 500)]


def study_with(*trials, name="word", people=1):
    """Each trial is its level, its event's time and its gaze. All people view alike."""
    rows = [
        (f"P{person}", "scene", level, f"t{nth}", str(event), x, 200, onset, duration)
        for person in range(people)
        for nth, (level, event, gaze) in enumerate(trials)
        for x, onset, duration in gaze
    ]
    names = ["participant", "stimulus", "condition", "trial", name, "x", "y", "onset", "duration"]
    return study_of(pd.DataFrame(rows, columns=names))


def with_events(*events, **settings):
    return study_with(*(("ab"[nth % 2], event, GAZE) for nth, event in enumerate(events)), **settings)


def in_roi(study, window_ms=None, time_from="word"):
    rows = table(study, "roi", ROIS, window_ms=window_ms, time_from=time_from)
    return rows[rows["roi"] == "left"]


@pytest.mark.parametrize(
    ("event", "window_ms", "dwell_ms", "fixations", "latency_ms"),
    [
        (500, None, 900, 2, 300),  # What came before the event is not its first look.
        (1_000, None, 700, 2, 0),  # A fixation across the event is cut there.
        (1_200, (0, 500), 200, 1, 300),  # One that ends with the event has no part after it.
        (1_000, (-500, 0), 200, 1, -200),
        (1_000, (None, 0), 500, 2, -1_000),
        (800, (-500, 0), 0, 0, np.nan),  # One that begins with it has no part before it.
        (-200, (200, 600), 300, 1, 200),  # The event may come before the picture.
    ],
)
def test_a_window_around_an_event(event, window_ms, dwell_ms, fixations, latency_ms):
    row = in_roi(with_events(event), window_ms).iloc[0]
    found = row[["dwell_ms", "fixations", "time_to_first_ms"]].to_numpy(float)
    np.testing.assert_equal(found, [dwell_ms, fixations, latency_ms])


def test_first_looks_saccades_and_viewing_time_count_from_the_event():
    study = with_events(1_000, 500)
    rows = table(study, time_from="word")
    assert rows["viewing_ms"].tolist() == [1_000, 1_500]
    assert rows["first_saccade_latency_ms"].tolist() == [200, 300]
    assert in_roi(study)["first_look"].tolist() == [0, 1]
    assert table(study, time_from="word", window_ms=(-400, 100))["viewing_ms"].tolist() == [500, 500]


def test_the_times_before_and_after_add_up_and_each_trial_has_its_own_event():
    study = with_events(150, 1_000, "1300,5")
    before, after = (in_roi(study, window_ms)["dwell_ms"].tolist() for window_ms in ((None, 0), None))
    assert (before, after) == ([150, 500, 700], [1_050, 700, 500])
    rows = table(study, "fixation", time_from="word", window_ms=(-150, 100))
    assert rows["onset_ms"].tolist() == [-150, -150, -150, -100.5]
    assert set(rows["time_from"]) == {"word"}


def test_time_runs_back_from_the_last_fixations_end_or_the_pictures():
    study = study_with(("a", "", GAZE), ("b", "", GAZE[:4]))
    assert in_roi(study, (-600, 0), "end")["dwell_ms"].tolist() == [500, 300]
    assert in_roi(study, None, "end")["dwell_ms"].tolist() == [1_200, 700]
    shown = replace(study, recorded=study.recorded_trials.assign(shown_ms=[1_600.0, 1_700.0]))
    assert in_roi(shown, (-600, 0), "end")["dwell_ms"].tolist() == [300, 100]
    with pytest.raises(GazediffError, match="ends are unknown"):
        in_roi(replace(study, fixations=study.fixations.drop(columns="duration")), None, "end")


def test_trials_without_the_event_or_too_short_for_the_window_are_left_out_and_counted():
    study = with_events(1_000, "", "NA", 300, 1_900, 1_600, 2_600)
    rows = in_roi(study, (-500, 500))
    # Where only gaze shows the end, the sixth may have ended in a saccade.
    assert rows["trial"].tolist() == ["t0", "t5"]
    assert rows.attrs["notes"] == [
        "Left out for having no ‘word’: 2 of 7 trials.",
        "Left out for not lasting through the window: 3 of 7 trials.",
    ]
    selection = select(study, Comparison("condition", window_ms=(-500, 500), time_from="word"))
    assert "not lasting through the window: 3 of 7 trials (2 with a and 1 with b)." in selection.notes[-1]
    counts = selection.counts()
    assert (counts.no_event, counts.short_trial, counts.emptied_trials) == (10, 15, 0)
    assert "t6" not in in_roi(study)["trial"].tolist()
    with pytest.raises(GazediffError, match="typical trial runs from −1,600 to 400 ms, counted from ‘word’"):
        in_roi(study, (0, 5_000))


@pytest.mark.parametrize("code", [0, -1, -999])
def test_a_code_for_no_response_is_no_time_but_a_delay_of_0_is(code):
    rows = in_roi(with_events(code, code, *range(600, 1_900, 100)))
    assert rows.attrs["notes"] == [
        f"Left out for having no ‘word’ (an empty cell, or {code}): 2 of 15 trials."
    ]
    assert len(in_roi(with_events(0, 200, 400))) == 3
    assert len(in_roi(with_events(*range(0, 1_500, 100)))) == 15


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ((0.5, 1.25), "does not look like milliseconds.*'word_s'"),
        ((1, 2), "does not look like milliseconds"),
        ((812_500, 816_000), "not on the trial's own clock: its median is 814,250 ms"),
        ((850, "1,250"), "'1,250' may hold a decimal mark or a thousands separator"),
        ((500, "late"), "it holds 'late'"),
    ],
)
def test_a_column_on_another_clock_is_refused(events, message):
    with pytest.raises(GazediffError, match=message):
        in_roi(with_events(*events))


def test_the_sessions_clock_in_seconds_and_columns_that_are_no_events_are_refused():
    rows = table_of(within(3, 6))
    study = study_of(rows.assign(word=300 + 4.5 * rows["trial"], pupil=rows["x"]))
    for name, message in (
        ("word", "rises from each trial"),
        ("pupil", "within trials"),
        ("rt", "'end', 'word'"),
    ):
        with pytest.raises(GazediffError, match=message):
            table(study, time_from=name)


def test_a_unit_in_the_name_is_obeyed():
    assert in_roi(with_events(0.5, name="word_s"), None, "Word_S")["time_to_first_ms"].tolist() == [300]
    assert in_roi(with_events(10, name="cue_ms"), None, "cue_ms")["dwell_ms"].tolist() == [1_190]


def test_a_time_course_takes_each_bin_from_the_trials_that_were_running():
    # All look inside for the 200 ms before the event, and only b does so afterwards.
    late = [(OUT, 0, 400), (IN, 400, 200), (OUT, 600, 400)]
    study = study_with(
        *[("a", 600, late), ("a", 200, [(IN, 0, 200), (OUT, 200, 200)]), ("a", "", GAZE)],
        *[("b", 600, [*late[:2], (IN, 600, 400)])] * 2,
        people=7,
    )
    asked = Comparison("condition", window_ms=(-900, 900), time_from="word")
    course = roi_time_course(study, asked, ROIS, bin_ms=200, shuffles=199)
    assert course.edges_ms == (-600, -400, -200, 0, 200, 400)
    assert course.curves.tolist() == [[0, 0, 1, 0, 0], [0, 0, 1, 1, 1]]
    assert "roughly from 0 to 400 ms relative to ‘word’" in course.answer
    assert "Time was counted from each trial's ‘word’" in course.methods()
    assert "counted as missing" in course.methods()
    assert "Left out for having no ‘word’: 7 of 35 trials (7 with a and 0 with b)." in course.notes
    assert "Time from ‘word’ (ms)" in str(time_course_figure(course)["layout"]["xaxis"])


def test_viewing_time_is_held_equal_on_both_sides_of_the_event():
    study = study_with(("a", 500, GAZE), ("b", 1_300, GAZE), people=2)
    asked = Comparison("condition", window_ms=(None, None), time_from="word")
    held, _ = with_equal_spans(design_of(select(study, asked), True), np.random.default_rng(0))
    assert held.trials[["start_ms", "end_ms"]].to_numpy().tolist() == [[-500, 700]] * 4
    first_person = held.fixations[["onset", "duration"]].to_numpy().tolist()[:6]
    assert first_person == [[-500, 300], [-200, 500], [300, 400], [-500, 400], [-100, 300], [200, 500]]


def test_heatmaps_and_observers_take_the_same_time():
    study = with_events(1_000, 500, "")
    asked = Comparison("condition", window_ms=(-300, 100), time_from="word")
    assert heatmaps(study, asked, "scene").fixations.kept == 4
    drawn = analysis.HeatmapsRequest(comparison=asked, end_ms=-200).run(study)
    assert drawn.fixations.kept == 2
    time_ms = np.arange(0, 2_000, 2.0)
    trace = np.column_stack([time_ms, 100 + time_ms / 10, np.full(1_000, 200)])
    labels = study.trial_labels.reset_index(drop=True)
    sampled = replace(study, samples=Samples(labels, np.full(3, 1_000), np.tile(trace, (3, 1))))
    around, plain = viewings_of(sampled, (), asked.timing), Comparison("condition", window_ms=(700, 1_100))
    assert [each.durations_ms.tolist() for each in around.each] == [[100, 300], [100, 300]]
    expected = viewings_of(sampled, (), plain.timing).each[0].velocities_deg_s
    np.testing.assert_array_equal(around.each[0].velocities_deg_s, expected)


@pytest.mark.parametrize(
    ("flags", "window_ms", "words"),
    [
        ("word", (0, None), "the time from ‘word’ on"),
        ("word --window-ms start 0", (None, 0), "the time until ‘word’"),
        ("word --window-ms start end", (None, None), "the whole trial, timed from ‘word’"),
        ("end", (None, 0), "the time until the trial's end"),
        ("end --window-ms -500 0", (-500, 0), "−500 to 0 ms from the trial's end"),
    ],
)
def test_flags_addresses_and_python_ask_the_same(flags, window_ms, words):
    arguments = build_parser().parse_args(
        ["measures", "s", "--by", "condition", "--time-from", *flags.split()]
    )
    asked, study = comparison_from(arguments), with_events(500, 600)
    assert (asked.window_ms, asked.limits) == (window_ms, [words])
    request = analysis.MeasuresRequest(comparison=asked)
    assert request_at(*address_of(request), study) == request
    assert comparison_in({"time_from": ["end"], "to_ms": ["-100"]}, study).window_ms == (None, -100)
