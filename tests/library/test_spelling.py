"""All levels, the same levels by name, and two levels swapped are one question."""

import numpy as np
import pytest

import analysis
from analysis import PRESETS, AlexNetRequest, Comparison, ObserversRequest, save_study
from analysis.methods.network import fitting, run
from analysis.methods.network.inference import NetworkFit
from analysis.reporting.contents import current_requests
from benchmarks.designs import Design, Layout, rois_of

ALL, AB, BA = (Comparison("condition", levels) for levels in ((), ("a", "b"), ("b", "a")))
SOME_EFFECT = {"added": lambda trials, _: 0.08 * (trials["level"] == 0)}


def saved(tmp_path, levels=2):
    study = Design(Layout((6, 7), levels, images=2, repetitions=3), ALL, SOME_EFFECT).study(0)
    return save_study(study, tmp_path / "study")


@pytest.fixture
def trainings(monkeypatch):
    """In the network's place, a quick rule whose scores depend on the levels' order, as a network's do."""
    names = []

    def train_all(orders, keep, report):
        for order in orders:
            image, names[:] = order.split.image, [*names, order.name]
            scores = np.random.default_rng(0).random((image.cells, len(image.trial)))
            scores[0] += image.position_px[:, 0] > 700
            fit = NetworkFit(order.name, order.comparison, order.settings, order.seed, "cpu", scores, scores)
            keep(order.name, lambda fit=fit: fit)

    monkeypatch.setattr(fitting, "train_all", train_all)
    return names


def numbers(result):
    return [result.p, *(each.accuracy for each in result.stimuli), *(each.p for each in result.stimuli)]


@pytest.mark.parametrize(
    ("levels", "spellings"),
    [
        (2, [BA, ALL, AB]),
        (3, [Comparison("condition", ["c", "a", "b"]), ALL]),
        (3, [BA, AB]),
        (
            3,
            [
                Comparison("condition", ["c", "b"], against=["a"]),
                Comparison("condition", ["a"], against=["b", "c"]),
            ],
        ),
    ],
)
def test_one_network_serves_every_spelling(tmp_path, trainings, levels, spellings):
    study = saved(tmp_path, levels)
    first, *others = (analysis.alexnet(study, each, preset="quick", shuffles=99) for each in spellings)
    assert trainings == ["scene0", "scene1"]
    for other in others:
        assert numbers(other) == pytest.approx(numbers(first))
    for each in spellings:
        (request,) = current_requests(AlexNetRequest, study, each, {})
        assert request.stored(study)
    assert current_requests(AlexNetRequest, study, Comparison("group"), {}) == []


def test_a_network_that_was_saved_with_its_levels_swapped_is_found(tmp_path, trainings, monkeypatch):
    study = saved(tmp_path)
    with monkeypatch.context() as as_before:
        as_before.setattr(run, "spelt_one_way", lambda study, comparison, in_any_order: comparison)
        first = analysis.alexnet(study, BA, preset=PRESETS["quick"], shuffles=99)
    assert numbers(AlexNetRequest(comparison=ALL, shuffles=99).stored(study)) == pytest.approx(numbers(first))


def test_a_stored_result_serves_all_levels_and_their_names(tmp_path):
    study = saved(tmp_path)
    analysis.compare(study, ALL, shuffles=99)
    assert analysis.CompareRequest(comparison=AB, shuffles=99).stored(study).comparison == AB
    assert analysis.CompareRequest(comparison=BA, shuffles=99).stored(study) is None  # Its signs differ.
    groups = [Comparison("group", levels) for levels in ((), ("g1", "g0"))]
    assert len({ObserversRequest(comparison=each, decode="levels").key(study) for each in groups}) == 1


@pytest.mark.parametrize("levels", [("a", "b"), ("g0", "g1")])
@pytest.mark.parametrize("method", ["compare", "difference_maps", "measures", "scanpaths", "grid_maps"])
def test_swapped_levels_give_the_same_p(method, levels):
    study = Design(Layout((6, 7), images=2, repetitions=2), ALL, SOME_EFFECT).study(1)
    factor, more = (
        "condition" if "a" in levels else "group",
        {"rois": rois_of(study)} if method == "measures" else {},
    )
    one, other = (
        getattr(analysis, method)(study, Comparison(factor, each), shuffles=99, **more)
        for each in (levels, levels[::-1])
    )
    assert one.p == other.p
