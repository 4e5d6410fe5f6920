"""Small seeded runs of the benchmarks behind docs/calibration.md."""

import numpy as np
import pandas as pd
import pytest

from analysis._base.arrays import group_means
from analysis.inference.pvalues import Null, in_joint_rows, standardised
from analysis.inference.schemes import schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.calibration import simulated
from benchmarks.calibration_decoders import SCENARIOS, outcomes, summary
from benchmarks.scenarios import NO_EFFECT
from tests.support import most_alarms

MAPS, CELLS = 300, 3


def test_no_method_raises_many_alarms_over_all_designs():
    """Losing fixations does change the measures and the transitions, so that design has no place here.

    Every second design is enough for a gross fault. benchmarks.calibration has the rates of them all.
    """
    designs = [each for each in NO_EFFECT.values() if "lost" not in each.planted][::2]
    found = pd.DataFrame(simulated(design, seed) for seed, design in enumerate(designs))
    alarms = found.drop(columns="classical ANOVA").astype(float).sum()
    assert alarms.max() <= most_alarms(len(found), len(alarms)), alarms
    assert alarms.sum() > 0


def maps_without_an_effect(design, layout):
    """(trials, maps × cells). People have habits, which go with their shares of the levels, and blocks offsets."""
    rng, coding = np.random.default_rng(0), design.by_people

    def drawn(count):
        return rng.normal(size=(count, MAPS * CELLS))

    values = drawn(len(coding.unit)) + 0.5 * drawn(design.people)[coding.unit]
    if not coding.is_between:
        values += 2 * group_means(coding.within_contrast[:, :1], coding.unit)[coding.unit] * drawn(1)
    if layout.blocks:
        order = np.lexsort([design.selection.study.trials["trial"], coding.unit])
        offsets = drawn(design.people * len(layout.blocks))
        values[order] += np.repeat(offsets, len(order) // len(offsets), axis=0)
    return values


# A factor of the pictures has no test of single images. test_engine.py has its pooled one.
BY_IMAGE = {name: each for name, each in NO_EFFECT.items() if each.layout.assignment != "pictures"}


@pytest.mark.parametrize("simulation", BY_IMAGE.values(), ids=BY_IMAGE)
def test_no_single_design_raises_many_alarms_on_its_maps(simulation):
    """Hundreds of studies share one design and its shuffles, which is quick enough to judge each design alone."""
    design = work_out_design(select(simulation.study(0), simulation.comparison))
    values, maps = maps_without_an_effect(design, simulation.layout), np.repeat(np.eye(MAPS), CELLS, axis=0)
    for scheme in schemes_of(design, Shuffles(99)).values():
        by_image = []
        for name, rows in design.rows.items():
            effects = scheme.effects(name, design.trial_id[rows], values[rows])
            by_image.append(in_joint_rows(standardised(effects.agreement(maps)), effects.joint_rows))
        for over_images in (np.sum(by_image, axis=0), np.max(by_image, axis=0)):
            alarms = sum(Null(each).p <= 0.05 for each in over_images.T)
            assert alarms <= most_alarms(MAPS, 2 * len(BY_IMAGE))


def measured(name, preset=None, studies=15):
    return summary(SCENARIOS[name], [outcomes(SCENARIOS[name], preset, seed) for seed in range(studies)])


@pytest.mark.parametrize(
    "name",
    [
        "No effect, within 7 people",
        "No effect, groups of 6 and 14",
        "No effect, those 6 have a fifth of the trials",
    ],
)
def test_noise_raises_few_alarms_where_the_published_test_raises_many(name):
    rate = measured(name)
    assert 0 < 150 * rate["an image"] <= most_alarms(150)
    assert rate["coverage"] >= 0.92
    assert rate["published"] > 0.15


def test_people_in_general_have_no_effect_where_personal_ones_average_to_nothing():
    tables = pd.concat(
        outcomes(SCENARIOS["Effects average to nothing (SD 0.3)"], None, seed) for seed in range(15)
    )
    assert tables["alone"].sum() <= most_alarms(150) < (tables["p"] <= 0.05).sum()


def test_a_varying_effect_is_found_and_its_interval_holds():
    rate = measured("Effect 0.3, SD 0.3")
    assert rate["an image"] > 0.3
    assert rate["coverage"] >= 0.9
    assert rate["half-width"] < 0.2


@pytest.mark.parametrize(
    ("preset", "name"),
    [
        ("quick", "No effect, within 7 people"),
        ("paper", "No effect, within 7 people"),
        ("paper", "No effect, groups of 6 and 14"),
    ],
)
def test_network_inference_raises_few_alarms(preset, name):
    assert 0 < 150 * measured(name, preset)["an image"] <= most_alarms(150)


def test_network_inference_finds_an_effect():
    assert np.all(measured("Effect 0.2", "quick", studies=5)[["an image", "headline"]] > [0.2, 0.7])
