"""The one engine behind every term: against its formulas written out, and on noise with and without an effect."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from analysis import Comparison
from analysis.inference.contrast import Contrast
from analysis.inference.effects import all_z_scores
from analysis.inference.fields import shuffled_field
from analysis.inference.pooled import Values, pools_of
from analysis.inference.pvalues import Null
from analysis.inference.schemes import schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.inference.whom import most_general
from analysis.question.design import work_out_design
from analysis.question.selection import select
from benchmarks.designs import Design, Layout
from benchmarks.scenarios import CONDITION, GROUP, INTERACTION, NO_EFFECT

ONE_IMAGE = {
    "three levels, ragged": Design(Layout((7,), 3, images=1, repetitions=2, missing=0.2), CONDITION),
    "two levels, some people with one": Design(Layout((14,), images=1, missing=0.35), CONDITION),
    "three groups": Design(Layout((3, 4, 5), 1, images=1, repetitions=2, missing=0.2), GROUP),
    "interaction": Design(Layout((4, 6), 3, images=1), INTERACTION),
    "slope": Design(Layout((9,), 1, images=1), Comparison(slope="age")),
    "groups, given age": Design(Layout((4, 6), 1, images=1), Comparison("group", adjust="age")),
    "levels, given order": Design(
        Layout((8,), images=1, repetitions=2), Comparison("condition", adjust="order")
    ),
}


def design_of(simulated):
    return work_out_design(select(simulated.study(0), simulated.comparison))


def effects_of(design, features, shuffles=20):
    """Of the design's only image, under the shuffles of people."""
    return most_general(schemes_of(design, Shuffles(shuffles))).effects(
        "scene0", design.trial_id[design.is_tested], features
    )


def written_out(coding, between_contrasts):
    """(trials, degrees) h(m), from full matrices, and each trial's root weight."""
    unit = np.unique(coding.unit, return_inverse=True)[1]
    varies = coding.varies_in_unit[:, None]
    root_weight = np.sqrt(np.where(varies, 1, 0.5) / np.bincount(unit)[unit, None])
    own_means = np.eye(unit.max() + 1)[unit] * varies
    nuisance = root_weight * np.hstack([own_means, np.ones_like(root_weight), coding.nuisance])
    residual_maker = np.eye(len(unit)) - nuisance @ np.linalg.pinv(nuisance)
    within_contrast = root_weight * coding.within_contrast
    if coding.between_contrast is None:
        within_contrast = residual_maker @ within_contrast
    return residual_maker @ np.hstack(
        [each[unit, None] * within_contrast for each in between_contrasts]
    ), root_weight


@pytest.mark.parametrize("simulated", ONE_IMAGE.values(), ids=ONE_IMAGE)
def test_estimates_and_noise_weights_equal_those_of_a_full_projection(simulated):
    design = design_of(simulated)
    coding = design.by_people.of(design.is_tested)
    features = np.random.default_rng(0).normal(size=(len(coding.unit), 4))
    effects, unit = effects_of(design, features), Contrast(coding).owner
    for row in range(5):
        arrangement = slice(row, row + 1)
        h, root_weight = written_out(coding, effects.between_contrasts(arrangement)[0])
        assert effects.estimates(arrangement)[0] == pytest.approx(h.T @ (root_weight * features), abs=1e-8)
        assert effects.weights_of(arrangement)[0] == pytest.approx(
            np.bincount(unit, (h**2).sum(axis=1)), abs=1e-8
        )


@pytest.mark.parametrize("features", [2, 40], ids=["by estimates", "by products between people"])
def test_agreement_within_people_is_the_sum_over_pairs_of_different_people(features):
    design = design_of(Design(Layout((5,), 3, images=1), CONDITION))
    values, spectrum = np.random.default_rng(0).normal(size=(15, features)), np.linspace(1, 0.1, features)
    by_person = values[np.lexsort([design.cell, design.by_people.unit])].reshape(5, 3, -1)
    departures = ((by_person - by_person.mean(axis=1, keepdims=True)) * np.sqrt(spectrum)).reshape(5, -1)
    products, pairs = departures @ departures.T, list(permutations(range(5), 2))
    effects = effects_of(design, values, shuffles=32)
    expected = [
        sum(signs[i] * signs[k] * products[i, k] for i, k in pairs)
        / np.sqrt(sum(products[i, i] * products[k, k] for i, k in pairs))
        for signs in effects.between_contrasts(slice(None))[:, 0]
    ]
    assert effects.agreement(spectrum[:, None])[:, 0] == pytest.approx(expected, rel=1e-6)


def test_agreement_between_groups_is_chen_and_qins_distance_over_its_standard_error():
    design = design_of(Design(Layout((3, 5), 1, images=1), GROUP))
    values = np.random.default_rng(0).normal(size=(8, 6))
    effects, centred = effects_of(design, values), values - values.mean(axis=0)
    products, expected = centred @ centred.T, []
    for a in effects.between_contrasts(slice(None))[:, 0] > 0:
        others = 1 - np.eye(8)
        unbiased = np.select([np.outer(a, a), np.outer(~a, ~a)], [1 / 6, 1 / 20], -1 / 15) * others
        noise = np.where(a, 1 / 3, 1 / 5) ** 2 * products.diagonal()
        expected.append((unbiased * products).sum() / np.sqrt(noise @ others @ noise))
    ours = effects.agreement(np.ones((6, 1)))[:, 0]
    assert ours / ours.std() == pytest.approx(expected / np.std(expected), rel=1e-5)


@pytest.mark.parametrize("simulated", ONE_IMAGE.values(), ids=ONE_IMAGE)
def test_agreement_averages_to_nothing_however_noisy_single_people_are(simulated):
    design = design_of(simulated)
    unit = design.by_people.unit[design.is_tested]
    # Features of one trial each add up to the expectation of independent noise.
    effects = effects_of(design, np.diag(1.0 + 2 * (unit % 3 == 0)))
    assert effects.agreement(np.ones((len(unit), 1)))[0, 0] == pytest.approx(0, abs=0.05)


def test_a_pool_adds_up_its_images_effects_and_noise():
    design = design_of(Design(Layout((9,), 2, "latin", images=5, missing=0.1), CONDITION))
    noise = np.random.default_rng(0).normal(size=(len(design.trials), 3))
    # Without people's own means, which a pool takes out and a single image cannot.
    held = pd.get_dummies(design.trials[["participant", "image"]]).to_numpy(float)
    values = Values(design.trial_id, noise - held @ np.linalg.lstsq(held, noise)[0])
    (scheme,) = schemes_of(design, Shuffles(20)).values()
    estimates, weights = 0, np.zeros((21, 9))
    for rows in design.rows.values():
        own = scheme.effects_of(Contrast(design.by_people.of(rows)), values.values[rows])
        estimates += own.estimates(slice(None))
        weights[:, np.unique(design.by_people.unit[rows])] += own.weights
    pooled = pools_of(scheme, values)[0][1].effects()
    assert pooled.estimates(slice(None)) == pytest.approx(estimates)
    assert pooled.weights == pytest.approx(weights)


def noise_for(design, features):
    """People and pictures differ, people differ in the effect, and all that is to be held equal has an effect."""
    rng, coding = np.random.default_rng(1), design.by_people
    picture = design.trials["image"].cat.codes.to_numpy()

    def drawn(count):
        return rng.normal(size=(count, features))

    values = drawn(len(picture)) + drawn(design.people)[coding.unit] + drawn(picture.max() + 1)[picture]
    if design.people > 1 and not coding.is_between:
        values += (
            0.7
            * drawn(design.people)[coding.unit]
            * (coding.within_contrast / coding.within_contrast.std(axis=0))[:, :1]
        )
    return values + coding.nuisance @ drawn(coding.nuisance.shape[1])


# Blocks need noise of their own, and are in test_blocks.py.
UNBLOCKED = {name: each for name, each in NO_EFFECT.items() if not each.layout.blocks}


@pytest.mark.parametrize("simulated", UNBLOCKED.values(), ids=UNBLOCKED)
def test_noise_passes_one_time_in_twenty_and_an_effect_nearly_always(simulated):
    """1,000 single measures and 250 maps of 4 cells, each pooled over the images. Limits are 3.3 standard errors."""
    design = design_of(simulated)
    scheme, noise = most_general(schemes_of(design, Shuffles(199))), noise_for(design, 1_000)
    term = design.by_people.term[:, :1]

    def shares_found(values):
        effects = pools_of(scheme, Values(design.trial_id, values))[0][1].effects()
        maps = effects.agreement(np.repeat(np.eye(250), 4, axis=0)) if is_plain else None
        singly = np.mean([Null(np.abs(z)).p <= 0.05 for z in all_z_scores(effects).T])
        return singly, singly if maps is None else np.mean([Null(each).p <= 0.05 for each in maps.T])

    is_plain = design.kind != "pictures"
    singly, as_maps = shares_found(noise)
    assert 0.027 <= singly <= 0.073
    assert as_maps <= 0.096
    assert min(shares_found(noise + 2.5 * term / term.std())) > 0.8


@pytest.mark.parametrize(("people", "levels", "missing"), [(8, 2, 0), (9, 2, 0), (12, 2, 0.3), (12, 3, 0)])
def test_the_strongest_of_twelve_measures_passes_one_time_in_twenty_in_a_small_latin_square(
    people, levels, missing
):
    """2,000 families. Limits are 3.3 standard errors, and 8 people can give only 1 or 2 in 35."""
    design = design_of(Design(Layout((people,), levels, "latin", images=12, missing=missing), CONDITION))
    values = Values(design.trial_id, noise_for(design, 24_000))
    z = all_z_scores(pools_of(most_general(schemes_of(design, Shuffles(399))), values)[0][1].effects())
    found = [Null(each).p <= 0.05 for each in np.abs(z).reshape(len(z), -1, 12).max(axis=2).T]
    assert (0.017 if people == 8 else 0.034) <= np.mean(found) <= 0.066


def test_one_image_of_people_with_one_level_makes_no_lists():
    design = design_of(Design(Layout((6,), images=5), CONDITION))
    person = design.by_people.unit
    is_lost = (design.trials["image"] == "scene0") & (person < 4) & (design.cell == person % 2)
    design = design.only(~is_lost.to_numpy())
    assert len(design.rows["scene0"]) == 8
    assert most_general(schemes_of(design, Shuffles(999))).arrangements == 2**6


@pytest.mark.parametrize(
    "simulated",
    [
        Design(Layout((12,), 2, "latin", images=2), CONDITION),
        Design(Layout((24,), 3, "latin", images=9, missing=0.1), CONDITION),
        NO_EFFECT["Four lists of two levels, 12 people"],
    ],
    ids=["two lists", "three levels", "four lists"],
)
def test_the_peak_of_sparse_maps_passes_one_time_in_twenty_in_a_small_latin_square(simulated):
    """2,000 maps of 25 cells, in each of which a person has gaze 4 times in 10. Limits are 3.3 standard errors."""
    design = design_of(simulated)
    name, rows = next(iter(design.rows.items()))
    rng = np.random.default_rng(0)
    maps = rng.random((len(rows), 50_000)) * (rng.random((len(rows), 50_000)) < 0.4)
    effects = most_general(schemes_of(design, Shuffles(399))).effects(name, design.trial_id[rows], maps)
    found = [shuffled_field(each, (5, 5), with_clusters=False).peaks.p <= 0.05 for each in effects.split(25)]
    assert 0.034 <= np.mean(found) <= 0.066
