import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from analysis import Detector, GazediffError, import_study, open_study
from analysis.study.events.idt import fixation_spans
from analysis.study.events.steps import resampled_path, velocities_deg_s
from analysis.study.samples import SampleTrace
from benchmarks.observers import kappa
from tests.support import shared


def naive_spans(time_ms, step_ms, position, starts_run, detector):
    def is_compact(first, last):
        window = slice(first, last + 1)
        return (
            last < len(time_ms)
            and not starts_run[window][1:].any()
            and pdist(position[window]).max() <= detector.diameter_deg
        )

    spans, first = [], 0
    while first < len(time_ms):
        last = first
        while is_compact(first, last + 1):
            last += 1
        if last > first and time_ms[last] - time_ms[first] + step_ms[first] >= detector.least_ms:
            spans.append((first, last))
            first = last
        first += 1
    return spans


@given(
    st.integers(0, 10**6),
    st.integers(0, 300),
    st.sampled_from([0.01, 0.1, 0.3]),
    st.sampled_from([2, 20, 80]),
)
def test_idt_equals_a_naive_reference(seed, count, noise_deg, least_ms):
    rng = np.random.default_rng(seed)
    jumps = rng.normal(0, 1, (count, 2)) * (rng.random((count, 1)) < 0.03)
    position = (jumps + rng.normal(0, 0.02, (count, 2))).cumsum(axis=0) + rng.normal(0, noise_deg, (count, 2))
    arguments = (
        rng.integers(1, 8, count).cumsum().astype(float),
        np.full(count, 4.0),
        position,
        rng.random(count) < 0.02,
        Detector(1, least_ms),
    )
    assert list(zip(*fixation_spans(*arguments), strict=True)) == naive_spans(*arguments)


def test_the_default_agrees_with_a_human_coder():
    assert kappa(shared("data/lund2013"), Detector()) >= 0.6


def sample_table(step_ms=10):
    time_ms = np.arange(0, 900, step_ms)
    trial = pd.DataFrame(
        {"time": time_ms, "x": 100.0 + 150 * (time_ms // 300), "y": 200.0, "label": time_ms // 100 % 2}
    )
    return pd.concat(
        [
            trial.assign(participant=name, stimulus="scene", group=group)
            for name, group in (("P1", "a"), ("P2", "b"))
        ],
        ignore_index=True,
    )


@pytest.fixture
def imported(tmp_path_factory):
    def run(table, **settings):
        folder = tmp_path_factory.mktemp("samples")
        table.to_csv(folder / "samples.csv", index=False)
        return import_study(
            folder / "samples.csv", folder / "study", size_px=(600, 400), px_per_degree=20, **settings
        )

    return run


def test_samples_become_fixations_and_stay_in_the_study(imported):
    study = open_study(imported(sample_table()).folder)
    assert (
        study.fixations[["x", "onset", "duration"]].to_numpy().tolist()
        == [[100, 0, 300], [250, 300, 300], [400, 600, 300]] * 2
    )
    assert (study.factors, study.detector, study.samples.counts.tolist()) == (["group"], Detector(), [90, 90])
    assert study.accounts[0].unused_columns == ("label",)


@pytest.mark.parametrize(("still", "durations"), [(4, [80, 200]), (3, [200])])
def test_four_still_samples_at_50_hz_last_80_ms(imported, still, durations):
    x = [100.0] * still + [300.0] * 10
    table = pd.DataFrame({"time": 20 * np.arange(len(x)), "x": x, "y": 50})
    assert imported(table).fixations["duration"].tolist() == durations


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table.sample(frac=1, random_state=0),
        lambda table: pd.concat([table, table[::3]]),
        lambda table: pd.concat([table.assign(x=table["x"] + shift) for shift in (-4, 4)]),
        lambda table: table.assign(time=table["time"] + 1.7e12),
    ],
    ids=["unsorted", "repeated rows", "two eyes", "a running clock"],
)
def test_untidy_timestamps_give_the_same_fixations(imported, spoil):
    assert imported(spoil(sample_table())).fixations.equals(imported(sample_table()).fixations)


@pytest.mark.parametrize("lost", [np.nan, 0, None], ids=["blank", "0,0", "missing rows"])
def test_lost_samples_become_no_fixation_and_no_velocity(imported, lost):
    table = sample_table()
    is_lost = table["time"].between(400, 690)
    table.loc[is_lost, ["x", "y"]] = lost
    study = imported(table[~is_lost] if lost is None else table)
    assert study.fixations[["x", "onset", "duration"]][:3].to_numpy().tolist() == [
        [100, 0, 300],
        [250, 300, 100],
        [400, 700, 200],
    ]
    moved_px = np.abs(np.diff(resampled_path(study.samples.trace(0))[:, 0]))
    assert np.nansum(moved_px) == pytest.approx(150)


def test_a_trial_without_gaze_stays_in_the_study(imported):
    table = sample_table()
    table.loc[table["participant"] == "P2", ["x", "y"]] = np.nan
    study = imported(table)
    assert (study.samples.lost.tolist(), study.levels("participant")) == ([0, 90], ["P1"])


def test_conditions_tell_viewings_apart_where_trial_numbers_do_not(imported):
    table = pd.concat(
        [sample_table().assign(task=task, y=y, trial=1) for task, y in (("free", 100), ("search", 300))]
    )
    assert imported(table).fixations.groupby("task")["y"].agg(["mean", "size"]).to_numpy().tolist() == [
        [100, 6],
        [300, 6],
    ]
    with pytest.raises(
        GazediffError, match="Timestamps repeat with different positions for participant 'P1'"
    ):
        imported(table.drop(columns="task"))


@pytest.mark.parametrize(("factor", "unit"), [(0.001, "seconds"), (1000, "microseconds")])
def test_time_in_other_units_is_put_right(imported, factor, unit):
    study = imported(sample_table().eval(f"time = time * {factor}"))
    assert study.fixations.equals(imported(sample_table()).fixations)
    assert f"By its values, 'time' is in {unit}." in study.notes


def test_rows_that_may_be_fixations_or_microseconds_are_refused(imported):
    with pytest.raises(GazediffError, match=r"--time-unit us.*--map onset="):
        imported(sample_table().eval("time = time * 50"))


@pytest.mark.parametrize("rate_hz", [30, 60, 120, 300, 1000])
def test_velocities_do_not_depend_on_the_tracker(rate_hz):
    time_ms = np.arange(rate_hz) * 1000 / rate_hz
    path_px = resampled_path(SampleTrace.of(np.column_stack([time_ms, 0.1 * time_ms, 0 * time_ms + 5])))
    assert velocities_deg_s(path_px, 20)[:, 0] == pytest.approx(5)
    assert len(path_px) == pytest.approx(60, abs=2)
