"""A 95% interval of accuracy holds the truth about 95 times in 100: neither far fewer, nor nearly always."""

import numpy as np
import pytest

from analysis import Viewers
from analysis.methods.compare.accuracy import votes_of
from analysis.methods.compare.holdout import held_out_accuracy, split_trials
from analysis.methods.compare.kernel import cross_validate, densities
from analysis.methods.gridmap.svm import accuracy_with_interval, held_out_hits
from analysis.question.design import work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from benchmarks.simulated import COMPARISON, Scenario


def coverage(found, truth):
    return np.mean([low <= truth <= high for _, (low, high) in found])


def trained_once(image, seed):
    split = split_trials(image, seed)
    chances = split.drawing_weights(held_out=False, trials_equal=True)
    return held_out_accuracy(
        split, votes_of(densities(image, [chances * (split.level == n) for n in (0, 1)])), seed
    )


@pytest.mark.parametrize("effect", [0, 0.2])
def test_of_a_decoder_of_fixations(effect):
    scenario = Scenario(Viewers(repetitions=3), effect, images=3)
    designs = (work_out_design(select(scenario.study(seed), COMPARISON)) for seed in range(200, 260))
    images = [image for design in designs for image in images_of(design)]
    for decoder in (cross_validate, trained_once):
        found = [(each.value, each.interval) for each in map(decoder, images, range(len(images)))]
        truth = np.mean([value for value, _ in found]) if effect else 0.5
        assert 0.91 <= coverage(found, truth) <= 0.985, decoder


def test_of_the_svm_on_grids():
    rng, level = np.random.default_rng(0), np.repeat([0, 1], [8, 12])
    hits = (held_out_hits(rng.normal(size=(20, 30)), level, np.arange(20)) for _ in range(200))
    assert 0.92 <= coverage([accuracy_with_interval(each, level) for each in hits], 0.5) <= 0.985


def test_a_perfect_svm_still_has_an_interval():
    accuracy, (low, high) = accuracy_with_interval(np.ones(20), np.arange(20) % 2)
    assert 0.7 < low < 0.85 < accuracy == high == 1
