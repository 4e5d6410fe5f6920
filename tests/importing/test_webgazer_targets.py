"""Which of WebGazer's targets is the picture."""

import json

import pytest

from analysis import GazediffError
from tests.support import columns_of

SIZE = {"size_px": (200, 100)}
PAIR = '<img id=l src=\'img/pier.png\'> <img src="img/kite.png" id="r">'


def box(left, top, width=200, height=100):
    return {"x": left, "y": top, "width": width, "height": height}


def trial(stimulus, targets, *looks, **more):
    samples = [
        {"x": x, "y": y, "t": 300 * n + t} for n, (x, y) in enumerate(looks) for t in range(0, 300, 30)
    ]
    return {"stimulus": stimulus, "webgazer_data": samples, "webgazer_targets": targets} | more


def file(*trials):
    return {"p.json": json.dumps([each | {"trial_index": n} for n, each in enumerate(trials)])}


@pytest.mark.parametrize(
    ("stimulus", "targets", "settings"),
    [
        ("pier.png", [{"selector": "#a", "left": 50, "right": 250, "top": 60, "bottom": 160}], {}),
        ("<img id='a' src='pier.png'>", {"#frame": box(0, 0, 800, 400), "#a": box(50, 60)}, {}),
        ("pier.png", {"#page": box(0, 0, 800, 800), "#a": box(50, 60)}, {}),
        ("pier.png", {"#b": box(0, 0), "#jspsych-image-button-response-stimulus": box(50, 60)}, {}),
        ("pier.png", {"#b": box(0, 0), "#a": box(50, 60)}, {"target": "#a"}),
    ],
    ids=["listed", "by id", "by shape", "by plugin", "named"],
)
def test_the_pictures_own_target_places_it(load, stimulus, targets, settings):
    study = load(file(trial(stimulus, targets, (80, 80))), **SIZE, **settings)
    assert (columns_of(study, "x", "y", "duration"), study.factors) == ([[30, 20, 300]], [])


@pytest.mark.parametrize("columns", [{}, {"stimulus": "right"}])
def test_pictures_side_by_side_each_get_their_own_looks(load, columns):
    both = trial(PAIR, {"#l": box(0, 60), "#r": box(300, 60)}, (30, 80), (350, 70), right="kite.png")
    study = load(file(both), columns=columns, **SIZE)
    assert sorted(columns_of(study, "stimulus", "x", "y")) == [["kite.png", 50, 10], ["pier.png", 30, 20]]
    assert study.accounts[0].kept == {"samples": 20}


def test_a_picture_that_had_not_loaded_is_placed_like_the_others(load):
    trials = (
        trial("pier.png", {"#a": box(50, 60)}, (80, 80)),
        trial("kite.png", {"#a": box(150, 110, 0, 0)}, (80, 80)),
    )
    assert columns_of(load(file(*trials), **SIZE), "x", "y") == [[30, 20]] * 2


@pytest.mark.parametrize("targets", [{"#a": box(9, 9, 0, 0)}, {}])
def test_a_picture_of_unknown_place_is_a_faulty_trial(load, targets):
    files = file(trial("pier.png", {"#a": box(50, 60)}, (80, 80)), trial("kite.png", targets, (80, 80)))
    with pytest.raises(GazediffError, match=r"line 2: .* 1 trial.*--skip-faulty"):
        load(files, **SIZE)
    assert columns_of(load(files, skip_faulty=True, **SIZE), "stimulus", "x") == [["pier.png", 30]]


@pytest.mark.parametrize(
    ("stimulus", "targets", "problem"),
    [
        ("pier.png", {"#a": box(0, 0), "#b": box(300, 0)}, "several targets.*--target"),
        ("pier.png", {"#cross": box(0, 0, 20, 20)}, "no target has the picture's shape"),
        (PAIR, {"#a": box(0, 0), "#b": box(300, 0)}, "which target"),
        ("pier.png", {"#a": {"x": 1}}, "lacks"),
    ],
)
def test_targets_that_leave_doubt_are_refused(load, stimulus, targets, problem):
    with pytest.raises(GazediffError, match=problem):
        load(file(trial(stimulus, targets, (80, 80))), **SIZE)
