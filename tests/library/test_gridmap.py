import numpy as np
import pandas as pd
import pytest
from sklearn.svm import SVC

from analysis import Comparison, grid_maps
from analysis.methods.gridmap.svm import held_out_hits
from analysis.simulation.architecture import VIEWERS, architecture_scenes
from benchmarks.observers import GRID_SCENARIOS, grid_outcomes, grid_rates
from tests.support import AB, groups, interleaved, study_of, table_of, within


def planted_maps(level):
    noise = np.random.default_rng(0).gamma(1, 300, (len(level), 16))
    return noise + 250 * (level[:, None] == np.arange(16) // 4), level


def predicted(maps, level, training):
    centred = maps - maps[training].mean(axis=0)
    scaled = centred / np.sqrt((centred[training] ** 2).sum(axis=1).mean())
    return (
        SVC(kernel="linear", class_weight="balanced").fit(scaled[training], level[training]).predict(scaled)
    )


def test_the_svm_equals_scikit_learns_on_the_maps_themselves():
    maps, level = planted_maps(np.repeat([0, 1], [10, 15]))
    expected = [predicted(maps, level, ~each)[each][0] == level[each][0] for each in np.eye(25, dtype=bool)]
    assert held_out_hits(maps, level, np.arange(25)).tolist() == expected


def test_three_levels_are_decoded_by_the_votes_of_each_pairs_svm():
    maps, level = planted_maps(np.repeat([0, 1, 2], [7, 9, 8]))
    expected = []
    for held_out in range(24):
        votes = np.zeros(3)
        for absent in range(3):
            votes[predicted(maps, level, (np.arange(24) != held_out) & (level != absent))[held_out]] += 1
        is_best = votes == votes.max()
        expected.append(is_best[level[held_out]] / is_best.sum())
    assert 0.4 < np.mean(expected) < 1
    assert held_out_hits(maps, level, np.arange(24)) == pytest.approx(expected)


def test_the_difference_is_of_means_per_participant_with_rows_from_the_top():
    rows = [(f"A{n}", "a", 590, 30, 100 * n) for n in (1, 2)] + [
        (f"B{n}", "b", 10, 390, 60) for n in range(5)
    ]
    table = pd.DataFrame(rows, columns=["participant", "condition", "x", "y", "duration"]).assign(
        stimulus="scene"
    )
    difference = grid_maps(study_of(table), AB).stimuli[0].difference
    assert (difference[1, 19], difference[19, 0], np.count_nonzero(difference)) == (150, -60, 2)


@pytest.mark.parametrize("cells", [groups(6, 8), within(7, 2), within(1, 8)], ids=["groups", "within", "one"])
def test_any_design_is_decoded_from_counts_alone(cells):
    table = interleaved(table_of(cells, fixations=15, shift_px=250)).drop(columns="duration")
    result = grid_maps(study_of(table), AB, side_cells=5, shuffles=500)
    assert (result.unit, result.stimuli[0].differs, result.stimuli[0].accuracy) == ("fixations", True, 1)


def test_identical_maps_give_chance():
    image = grid_maps(study_of(table_of(groups(4, 5)).assign(x=9.0, y=9.0, duration=100)), AB).stimuli[0]
    assert (image.accuracy, image.p, image.marked.any()) == (0.5, 1, False)


def test_the_demos_planted_scenes_and_cells_are_found(architecture):
    result = grid_maps(architecture, Comparison("group", VIEWERS.levels), shuffles=2_000)
    for scene in architecture_scenes():
        image = result.find(scene.stimulus.name)
        assert image.differs == image.marked.any() == bool(scene.effect)
        for sign, spots in ((1, [scene.target]), (-1, scene.others)):
            for row, column in np.argwhere(image.marked == sign):
                assert (
                    min(
                        np.hypot((column + 0.5) * 51.2 - spot.x_px, (row + 0.5) * 37.9 - spot.y_px)
                        for spot in spots
                    )
                    < 130
                )


def test_noise_raises_few_alarms():
    scenario = next(iter(GRID_SCENARIOS.values()))
    rates = grid_rates(scenario, [grid_outcomes(scenario, seed) for seed in range(30)])
    assert rates.pop("coverage") >= 0.9
    assert max(rates.values()) <= 0.13
