import numpy as np
import pytest

from analysis import GazediffError
from tests.importing.writers import matlab


def scanpath(subject, **changes):
    path = {"fix_x": [100.0, 200], "fix_y": [50.0, 60], "fix_duration": [210.0, 220]}
    return {"subject": subject, "image": "a.jpg"} | path | changes


def cells(*values, shape=-1):
    array = np.empty(len(values), object)
    array[:] = values
    return array.reshape(shape)


@pytest.fixture
def load_trials(load):
    return lambda trials: load({"data.mat": matlab({"trials": trials})}, size_px=(600, 400))


FOUR = [scanpath(subject) for subject in (1, 2, 3, 4)]
LAYOUTS = {
    "a matrix of cells": cells(*FOUR, shape=(2, 2)),
    "a matrix of structs": np.array(
        [tuple(each.values()) for each in FOUR], [(name, object) for name in FOUR[0]]
    ).reshape(2, 2),
    "an empty first cell": cells({"own": cells(*FOUR[:2])}, {"own": cells(np.zeros(0), *FOUR[2:])}),
}


@pytest.mark.parametrize("trials", LAYOUTS.values(), ids=LAYOUTS)
def test_every_struct_is_found(load_trials, trials):
    table = load_trials(trials).fixations
    assert table[["participant", "x"]].to_numpy().tolist() == [
        [name, x] for name in "1234" for x in (100, 200)
    ]


def test_a_trials_duration_is_not_that_of_its_fixations(load_trials):
    single = scanpath(2, fix_x=[300.0], fix_y=[70.0], fix_duration=[230.0], duration=4_000)
    study = load_trials([scanpath(1, duration=3_000), single, scanpath(3, duration=3_000)])
    np.testing.assert_array_equal(study.fixations["duration"], [210, 220, 230, 210, 220])
    assert study.levels("duration (trial)") == ["3000", "4000"]


@pytest.mark.parametrize(
    ("odd", "message"),
    [
        (scanpath(2, fix_duration=[50.0]), "'fix_x' has 2 values, but 'fix_duration' has 1"),
        (scanpath(2, fix_y=[50.0]), "'fix_x' has 2 values, but 'fix_y' has 1"),
        (scanpath(2, fix_x=[50.0]), "'fix_x' has 1 value, but 'fix_y' has 2"),
        (scanpath(2, fix_x=np.ones((2, 3)), fix_y=np.ones((2, 3))), "'fix_x' is a 2x3 matrix"),
        ({"subject": 2, "fixations": np.ones((2, 3))}, "'fixations' is a 2x3 matrix"),
        ({"subject": 2, "fixations": np.ones((4, 3, 2))}, "'fixations' is a 4x3x2 matrix"),
    ],
)
def test_a_scanpath_that_cannot_be_read_is_neither_lost_nor_guessed(load_trials, odd, message):
    with pytest.raises(GazediffError, match=message):
        load_trials([scanpath(1), odd])


def test_a_faulty_file_is_refused_among_its_kind_and_passed_over_beside_another(load):
    faulty = {"p2.mat": matlab(scanpath(2, fix_y=[50.0]))}
    with pytest.raises(GazediffError, match=r"p2\.mat: in scanpath 1 .*'fix_x' has 2 values"):
        load(faulty | {"p1.mat": matlab(scanpath(1))}, size_px=(600, 400))
    assert load(faulty | {"p1.csv": "x,y\n5,6\n"}, size_px=(600, 400)).levels("participant") == ["p1"]
