import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KernelDensity

from analysis import Comparison, GazediffError, compare
from analysis.inference.gaussians import Blobs
from analysis.inference.verdicts import Verdict
from analysis.methods.compare import wording
from analysis.methods.features.place import Places
from analysis.simulation.demo import VIEWERS, demo_scenes
from tests.support import (
    AB,
    PPD,
    groups,
    images_of,
    interleaved,
    study_of,
    table_of,
    with_third_level,
    within,
)

ALL = Comparison("condition")
DESIGNS = {
    "within": {"P0": (2, 3), "P1": (1, 2), "P2": (3, 3), "P3": (2, 1)},
    "between": groups(3, 5, repetitions=2),
    "one participant": {"P0": (4, 6)},
}


def ragged(cells):
    return table_of(cells, fixations=5, shift_px=50).sample(frac=0.8, random_state=1)


@given(st.integers(0, 999), st.sampled_from([0.5, 1, 8]))
def test_blobs_give_the_gaussian_kernel(seed, sigma_deg):
    position_px = np.random.default_rng(seed).normal(300, 50, (8, 2))
    blobs = Blobs.for_kernel(position_px, sigma_deg * PPD)
    exact = rbf_kernel(position_px, gamma=0.5 / (sigma_deg * PPD) ** 2)
    assert (blobs.across @ blobs.across.T) * (blobs.down @ blobs.down.T) == pytest.approx(
        exact, rel=3e-4, abs=1e-9
    )


@pytest.mark.parametrize(("sigma_deg", "error"), [(1, 0.05), (2, 0.001)])
def test_waves_give_the_mean_gaussian_kernel_between_trials_away_from_the_edge(sigma_deg, error):
    (image,) = images_of(table_of(within(3, 2), fixations=3, spread_px=30))
    places, sigma_px = Places(image), sigma_deg * PPD
    products = 1 + (places.means * places.waves.spectra(sigma_deg)[:, 0]) @ places.means.T
    exact = rbf_kernel(image.position_px, gamma=0.5 / sigma_px**2).reshape(12, 3, 12, 3).mean(axis=(1, 3))
    assert products * 2 * np.pi * sigma_px**2 / (600 * 400) == pytest.approx(exact, abs=error)


def test_typicality_is_the_log_density_under_the_other_participants_gaze():
    (image,) = images_of(table_of(within(5, 2), fixations=6, spread_px=30))
    person, logs = image.person[image.trial], np.empty(len(image.trial))
    for each in range(5):
        others = KernelDensity(bandwidth=PPD).fit(image.position_px[person != each])
        density = 600 * 400 * np.exp(others.score_samples(image.position_px[person == each]))
        logs[person == each] = np.log(0.05 + 0.95 * density)
    assert Places(image).typicality() == pytest.approx(logs.reshape(-1, 6).mean(axis=1), abs=0.1)


THREE_LEVELS = [
    with_third_level(ragged(within(5, 2))),
    ragged(groups(3, 7, 2)).assign(
        condition=lambda rows: rows["condition"].mask(rows["participant"] > "P6", "c")
    ),
]


@pytest.mark.parametrize(
    "table", [*map(ragged, DESIGNS.values()), *THREE_LEVELS], ids=[*DESIGNS, "three within", "three groups"]
)
def test_accuracy_and_confusion_equal_scikit_learns_kernel_density_classifier(table):
    (image,) = images_of(table, ALL)
    level, unit, weight = image.cell[image.trial], image.unit[image.trial], image.share_of_trial
    predicted = np.empty(len(level), int)
    for held_out in np.unique(unit):
        densities = [
            KernelDensity(bandwidth=PPD, leaf_size=999)
            .fit(image.position_px[rows], sample_weight=weight[rows])
            .score_samples(image.position_px[unit == held_out])
            for rows in ((level == each) & (unit != held_out) for each in range(image.cells))
        ]
        predicted[unit == held_out] = np.argmax(densities, axis=0)
    result = compare(study_of(table), ALL, shuffles=20)
    assert result["scene"].accuracy == pytest.approx(
        balanced_accuracy_score(level, predicted, sample_weight=weight)
    )
    assert result.confusion.to_numpy() == pytest.approx(
        confusion_matrix(level, predicted, sample_weight=weight, normalize="true")
    )


@pytest.mark.parametrize("cells", DESIGNS.values(), ids=DESIGNS)
def test_the_ways_of_large_studies_change_nothing(monkeypatch, cells):
    def numbers():
        result = compare(study_of(ragged(cells)), AB, shuffles=50)
        return [*result["scene"].ci, *result["scene"].decoded.null, *(each.p for each in result.parts)]

    whole = numbers()
    monkeypatch.setattr("analysis.inference.gaussians.PATCH_FIXATIONS", 7)
    monkeypatch.setattr("analysis.inference.schemes._MOST_KEPT_BYTES", 0)
    monkeypatch.setattr("analysis.inference.noise._BLOCK_VALUES", 50)
    monkeypatch.setattr("analysis.inference.effects._BLOCK_VALUES", 50)
    monkeypatch.setattr("analysis._base.arrays._FEW_PRODUCTS", 0)
    for module in ("_base.arrays", "inference.schemes"):
        monkeypatch.setattr(f"analysis.{module}.MANY_ROWS", 2)
    assert numbers() == pytest.approx(whole, abs=1e-5)


def test_folds_of_people_give_about_the_accuracy_of_holding_out_each(monkeypatch):
    table = table_of(within(45, 2), shift_px=50)
    each = compare(study_of(table), AB, shuffles=20)["scene"]
    monkeypatch.setattr("analysis.methods.compare.kernel.MOST_PAIRS", 0)
    folds = compare(study_of(table), AB, shuffles=20)["scene"]
    assert (folds.accuracy, *folds.ci) == pytest.approx((each.accuracy, *each.ci), abs=0.02)


@pytest.mark.parametrize("cells", DESIGNS.values(), ids=DESIGNS)
def test_the_order_of_rows_and_of_levels_changes_no_number(cells):
    table = ragged(cells)
    first = compare(study_of(table), AB, shuffles=200)
    second = compare(study_of(table[::-1]), Comparison("condition", "ba"), shuffles=200)
    numbers = [
        (each["scene"].accuracy, each["scene"].p, each["scene"].p_population) for each in (first, second)
    ]
    assert numbers[1] == pytest.approx(numbers[0])
    assert second.classification_image("scene").values == pytest.approx(
        -first.classification_image("scene").values, abs=1e-7
    )


def test_each_levels_classification_image_points_at_its_own_place():
    table = with_third_level(table_of(within(7, 3), shift_px=300, spread_px=30))
    table.loc[table["condition"] == "c", "x"] -= 150
    found = compare(study_of(table), ALL, shuffles=200).classification_image("scene")
    _, rows, columns = found.values.shape
    assert columns / rows == 1.5
    for values, stable, expected_x in zip(found.values, found.stable, (150, 450, 300), strict=True):
        assert (values.argmax() % columns + 0.5) / columns * 600 == pytest.approx(expected_x, abs=30)
        assert stable.ravel()[values.argmax()]
        assert values.sum() == pytest.approx(0, abs=1e-5)


def test_a_slope_has_no_classification_image_and_names_what_shows_it():
    result = compare(study_of(table_of(within(6, 2))), Comparison(slope="trial"), shuffles=99)
    with pytest.raises(GazediffError, match="Heatmaps"):
        result.classification_image("scene")


def test_the_demo_shows_its_planted_effects_and_no_others(demo):
    result = compare(demo, Comparison("condition", VIEWERS.levels))
    planted = {scene.stimulus.name for scene in demo_scenes() if scene.effect}
    assert {image.stimulus for image in result.stimuli if image.differs} == planted
    assert {name for name in result if result.classification_image(name).stable.any()} == planted
    assert "on 4 of 10 images" in result.answer


def test_one_participant_gets_a_result_that_claims_no_more():
    result = compare(study_of(interleaved(table_of({"P0": (6, 6)}, shift_px=150))), AB)
    assert result["scene"].p == pytest.approx(2 / 924)
    assert result["scene"].p_population is result.pooled.p_population is None
    assert result["scene"].verdict == Verdict.IN_SAMPLE
    assert result.answer.startswith("In this participant only, gaze differs")


def test_a_design_that_cannot_reach_significance_says_so():
    result = compare(study_of(table_of(within(3, 1), shift_px=300)), AB)
    assert result["scene"].smallest_p == 0.25
    assert "too little data" in result.answer


@pytest.mark.parametrize("cells", [within(5, 2), groups(4, 4), within(1, 4)])
def test_identical_fixations_give_chance(cells):
    image = compare(study_of(table_of(cells).assign(x=100.0, y=100.0)), AB, shuffles=99)["scene"]
    assert (image.accuracy, image.p) == (0.5, 1)


def test_a_disagreement_with_the_published_test_is_explained(prosser):
    result = compare(prosser, Comparison("condition", ("consistent", "no_sound")))
    for image in result.stimuli:
        assert (wording.why_published_disagrees(image) is None) == (
            image.differs == image.published.significant
        )
        assert image.smallest_p_population == 2 / 64


@pytest.mark.parametrize("repetitions", [1, 3])
def test_people_who_each_always_look_at_one_place_give_nothing(repetitions):
    table = table_of(within(7, repetitions), fixations=3)
    table[["x", "y"]] = table.groupby("participant")[["x", "y"]].transform("first")
    assert compare(study_of(table), AB, shuffles=200)["scene"].p == 1
