"""Samples must not pass for fixations, and a refusal's advice must lead to the right reading."""

import pytest

from analysis import GazediffError
from tests.support import columns_of

SIZE = {"size_px": (1000, 800)}


def clocked(step, name="tracker_time"):
    return {"p.csv": f"{name},x,y\n" + "".join(f"{n * step:.4f},{400 + n % 3},300\n" for n in range(40))}


def lasting(rows_each):
    durations_ms = [
        each for each, count in zip((120, 300, 180), rows_each, strict=True) for _ in range(count)
    ]
    return {"p.csv": "x,y,duration\n" + "".join(f"{400 + n},300,{ms}\n" for n, ms in enumerate(durations_ms))}


@pytest.mark.parametrize("step", [0.001, 0.004, 4, 4000])
def test_samples_under_an_unknown_clock_are_refused(load, step):
    with pytest.raises(GazediffError, match='--map time="tracker_time"'):
        load(clocked(step), **SIZE)


@pytest.mark.parametrize(("role", "count"), [("time", 1), ("detail", 40)])
def test_the_unknown_clock_is_read_as_the_user_says(load, role, count):
    assert len(load(clocked(4), columns={role: "tracker_time"}, **SIZE).fixations) == count


@pytest.mark.parametrize("files", [clocked(250), clocked(0.25), clocked(1, "row")])
def test_slow_clocks_and_counts_leave_fixations_alone(load, files):
    assert len(load(files, **SIZE).fixations) == 40


def test_samples_with_their_events_durations_are_refused(load):
    with pytest.raises(GazediffError, match="30 rows share 3 durations"):
        load(lasting([6, 15, 9]), **SIZE)


def test_neighbouring_fixations_may_last_equally_long(load):
    assert len(load(lasting([2, 1, 2]), **SIZE).fixations) == 5


def test_the_advice_for_fractions_names_the_upward_axis(load):
    files = {"p.csv": "x,y\n0.2,0.25\n0.6,0.5\n"}
    with pytest.raises(GazediffError, match="image-fraction-up"):
        load(files, **SIZE)
    study = load(files, coordinates="image-fraction-up", **SIZE)
    assert columns_of(study, "x", "y")[0] == pytest.approx([200, 600])


def test_a_column_in_blocks_may_name_the_image(load):
    files = {"p.csv": "poster,x,y\n" + "".join(f"{'ab'[n // 4]},{200 + 50 * n},300\n" for n in range(8))}
    with pytest.raises(GazediffError, match='--map stimulus="poster"'):
        load(files, **SIZE)
    assert len(load(files, columns={"stimulus": "poster"}, **SIZE).trials) == 2
