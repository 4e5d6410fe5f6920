"""Maps' scores, gains and measures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter
from scipy.optimize import minimize
from scipy.special import log_softmax

from analysis import (
    Comparison,
    GazediffError,
    Stimulus,
    Study,
    add_maps,
    data_dictionary,
    import_study,
    individuals,
    measures,
    model,
    salience,
    table,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.figures.printing.keys import require_drawable
from analysis.methods.curves import Cells
from analysis.methods.salience import densities
from analysis.methods.salience.scorer import MapScorer, gaze_of
from analysis.question.covariates import covariate
from analysis.question.salience.gaze import CELLS, SIDE, over_other_pictures
from analysis.study.columns import typed_table
from benchmarks import salience as calibration
from benchmarks.peers.salience import for_pysaliency
from tests.support import shared

ALL = Comparison()
STEPS = np.array([[0, 0], [1, 3]])  # Its mean is 1, and its SD √1.5.


def study_of(rows, sizes_px=None, px_per_degree=10, **maps):
    rows = pd.DataFrame(rows, columns=["participant", "stimulus", "x", "y", "group"][: len(rows[0])])
    stimuli = {
        name: Stimulus(name, *(sizes_px or {}).get(name, (96, 96))) for name in rows["stimulus"].unique()
    }
    return Study("test", typed_table(rows), stimuli, px_per_degree, simulated=True, maps=maps)


def scorer_of(study):
    return MapScorer(gaze_of(Cells(study, ALL).scan))


@pytest.mark.parametrize("kind", [np.uint8, np.int64, np.float32])
def test_scores_worked_by_hand(kind):
    rows = [("P", "a", 90, 90), ("P", "a", 5, 5), ("P", "a", 500, 5)]
    rows += [("P", "b", 10, 190), ("P", "b", 190, 190), ("P", "b", 48, 10)]
    steps = STEPS.astype(kind)
    study = study_of(rows, {"b": (200, 200)}, m={"a": steps, "b": steps})
    each = table(study, "fixation", only=["value:m", "nss:m", "auc:m", "sauc:m"]).head(3)
    # The other picture's fixations have the values 1, 3 and 0.
    expected = [[3, 2 / 1.5**0.5, 3.5 / 4, 2.5 / 3], [0, -1 / 1.5**0.5, 1 / 4, 0.5 / 3], [np.nan] * 4]
    np.testing.assert_allclose(each[["value:m", "nss:m", "auc:m", "sauc:m"]], expected)
    assert table(study).loc[0, ["nss:m", "auc:m"]].tolist() == pytest.approx([0.5 / 1.5**0.5, 9 / 16])


def test_tables_have_the_studys_own_maps_and_the_rest_when_named():
    study = calibration.simulated(calibration.Scenario(("random",), people=3, pictures=3), 0)
    for per, usual in (("trial", []), ("participant", []), ("fixation", ["value:random"])):
        assert [name for name in table(study, per) if ":" in name] == [*usual, "nss:random", "auc:random"]
        named = table(study, per, only=["ig:random", "cc:centre"])
        assert named[["ig:random", "cc:centre"]].notna().any().all()
        assert "Information gain of ‘random’" in data_dictionary(study, per, ["ig:random"])["meaning"][0]
    by_trial = salience(study, ALL).by_trial
    names = ["nss:random", "sauc:random", "ig:random", "auc:centre"]
    np.testing.assert_allclose(by_trial[names], table(study, only=names)[names], atol=1e-5)


def of_two_sizes():
    rng, sizes_px = np.random.default_rng(0), {"a": (320, 240), "b": (150, 200), "c": (320, 240)}
    rows = [("P", name, *rng.beta(2, 2, 2) * size) for name, size in sizes_px.items() for _ in range(12)]
    maps = {name: gaussian_filter(rng.random(size[::-1]), 6) for name, size in sizes_px.items()}
    maps["c"] = (255 * (maps["c"] - maps["c"].min()) / np.ptp(maps["c"])).astype(np.uint8)
    return study_of(rows, sizes_px, 14, m=maps)


def test_the_correlation_is_that_of_the_whole_maps():
    study, expected = of_two_sizes(), []
    for name, rows in study.fixations.groupby("stimulus"):
        gaze = np.zeros((own := study.maps["m"][name]).shape)
        np.add.at(gaze, (rows["y"].astype(int), rows["x"].astype(int)), 1)
        expected.append(np.corrcoef(gaussian_filter(gaze, 14).ravel(), own.ravel())[0, 1])
    np.testing.assert_allclose(table(study, only=["cc:m"])["cc:m"], expected, atol=0.01)


@pytest.mark.filterwarnings("ignore")
def test_scores_agree_with_pysaliency():
    pysaliency = pytest.importorskip("pysaliency", exc_type=ImportError)
    study = of_two_sizes()
    theirs, *data = for_pysaliency(study, "m")
    ours = table(study, "fixation", only=["nss:m", "auc:m", "sauc:m", "ig:m"])
    for name, score in (("nss:m", theirs.NSSs), ("auc:m", theirs.AUCs), ("sauc:m", theirs.sAUCs)):
        np.testing.assert_allclose(ours[name], score(*data), atol=1e-9)
    correlations = theirs.CCs(data[0], pysaliency.FixationMap(*data, kernel_size=14))
    np.testing.assert_allclose(table(study, only=["cc:m"])["cc:m"], correlations, atol=0.01)

    # It gets our two densities, on pictures with a pixel for each cell.
    scorer, grids = (
        scorer_of(study),
        pysaliency.Stimuli([np.full((SIDE, SIDE), n, np.uint8) for n in range(3)]),
    )
    gaze, centre = scorer.gaze, densities.Densities(scorer.gaze).centre
    fixations = pysaliency.Fixations.create_without_history(*(gaze.place * SIDE).T, gaze.picture)

    def as_model(bits):
        class Fitted(pysaliency.Model):
            def _log_density(self, stimulus):
                return log_softmax(np.log(2) * bits[stimulus[0, 0]].astype(float)).reshape(SIDE, SIDE)

        return Fitted()

    gains = as_model(centre + scorer.bits("m")).information_gains(grids, fixations, as_model(centre))
    np.testing.assert_allclose(ours["ig:m"], gains, atol=1e-4)


def test_a_map_that_knows_the_half_gains_its_worked_bits():
    """Three quarters of the gaze lie in the half that the map marks: ¾ log2(1.5) + ¼ log2(0.5) bits."""
    rng, left = np.random.default_rng(0), np.array([[1, 0], [1, 0]])
    x = np.r_[rng.uniform(0, 48, (20, 300)).T, rng.uniform(48, 96, (20, 100)).T].T
    rows = [
        ("P", f"S{n}", 95.99 - own if n % 2 else own, rng.uniform(0, 96)) for n in range(20) for own in x[n]
    ]
    study = study_of(rows, m={f"S{n}": 1 - left if n % 2 else left for n in range(20)})
    assert table(study, only=["ig:m"])["ig:m"].mean() == pytest.approx(0.1887, abs=0.02)


def test_the_fit_is_the_maximum_that_scipy_finds():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3, 3, CELLS)).astype(np.float32)
    counts = rng.poisson(0.05 * np.exp(features[:, 1] - features[:, 2] / 2)).astype(np.float32)

    def loss(weights):
        return ((weights - [1, 0, 0]) ** 2).sum() / 2 - (counts * log_softmax(weights @ features, 1)).sum()

    found = densities._fit(features, counts, np.array([1.0, 0, 0]))
    np.testing.assert_allclose(found, minimize(loss, np.zeros(3)).x, atol=0.002)


def test_the_floor_leaves_out_the_picture_and_the_ceiling_the_person():
    places = {"a": (11, 11), "b": (85, 85)}
    rows = [(person, name, *place) for name, place in places.items() for person in "PQ"] + [
        ("R", "a", 85, 85)
    ]
    scores = salience(study_of(rows, px_per_degree=3), ALL).by_trial.set_index(["participant", "stimulus"])
    assert scores.loc[("R", "a"), "auc:centre"] > 0.9 > 0.5 > scores.loc[("P", "a"), "auc:centre"]
    assert scores.loc[("P", "b"), ["auc:people", "cc:people"]].tolist() == pytest.approx([1 - 0.5 / CELLS, 1])
    assert scores.loc[("R", "a"), "auc:people"] < 0.5


def test_levels_weigh_equally_in_the_ceiling():
    rows = [(f"P{n}", "a", 21, 21, "many") for n in range(6)] + [
        (f"Q{n}", "a", 75, 75, "few") for n in range(2)
    ]
    nss = salience(study_of(rows, px_per_degree=3), Comparison("group"), shuffles=19).by_trial["nss:people"]
    assert nss.min() == pytest.approx(nss.max(), rel=1e-3)


def test_habit_worked_by_hand():
    """P's value is 3 on a, and a's map gives P's other two trials 0 and the mean of 1 and 3. Q has no other picture."""
    rows = [("P", "a", 90, 90), ("P", "b", 5, 5), ("P", "c", 5, 90), ("P", "c", 90, 90), ("Q", "a", 5, 5)]
    maps = np.tile(np.kron(STEPS, np.ones((SIDE // 2, SIDE // 2))).ravel(), (3, 1))
    assert over_other_pictures(scorer_of(study_of(rows)).gaze, maps) == pytest.approx(
        [3 - 1, 0 - 2.5, 2 - 1.5, 0 - 1]
    )


@pytest.mark.parametrize("name", ["centre and habits", "two lists that lean as their maps do"])
def test_the_centre_and_habits_give_a_map_no_gain(name):
    p = [p for seed in range(6) for p in calibration.p_values(calibration.SCENARIOS[name], seed).values()]
    assert sum(each <= 0.05 for each in p) <= 1


def test_a_planted_gain_is_found_and_its_noisy_copy_adds_nothing():
    result = salience(calibration.simulated(calibration.Scenario(("random", "copy"), planted=0.5), 0), ALL)
    passing = {(each.map, each.other) for each in result.gains if each.passes}
    assert passing == {("random", "centre"), ("copy", "centre"), ("random", "copy")}
    assert result.answer.startswith("‘random’ predicts gaze beyond the centre")
    assert "‘copy’ was not found to add to ‘random’" in result.detail
    rows = {row["map"]: row for row in result.as_json()["maps"]}
    assert list(rows) == ["random", "copy", "centre", "people"]
    assert rows["random"]["information_gain_bits"] == result.gains[0].estimate.value
    assert rows["centre"]["information_gain_bits"] == 0
    for part in ("scores", "gains", "maps"):
        for shown in exhibit_of(result, Look(part=part)).figures:
            require_drawable(shown.figure)


def test_a_map_that_is_low_where_people_look_is_not_said_to_predict_gaze():
    study = calibration.simulated(calibration.Scenario(("random",), planted=0.5), 0)
    dark = {image: -values for image, values in study.maps["random"].items()}
    alone = salience(replace(study, maps={"dark": dark}), ALL)
    assert alone.answer.startswith("Gaze goes where ‘dark’ is low")
    both = salience(replace(study, maps={**study.maps, "dark": dark}), ALL)
    assert both.answer.startswith("‘random’ predicts gaze")
    assert "‘dark’ in reverse adds" in both.results()
    assert "gain of ‘dark’ comes from low values" in both.detail


def with_groups(scenario, changed):
    """Odd participants are group b, whose fixations `changed` gives."""
    study = calibration.simulated(scenario, 1)
    rows = study.fixations.astype({"participant": str, "stimulus": str})
    is_b = rows["participant"].str[1:].astype(int) % 2 == 1
    rows = pd.concat([rows[~is_b].assign(group="a"), changed(rows[is_b]).assign(group="b")])
    return replace(study, fixations=typed_table(rows))


def test_a_group_that_only_stays_nearer_the_centre_has_no_more_excess():
    study = with_groups(
        calibration.Scenario(("central",), people=20, pictures=8),
        lambda rows: rows.assign(x=rows["x"] / 2 + 160, y=rows["y"] / 2 + 120),
    )
    groups = Comparison("group")
    found = salience(study, groups, shuffles=199).levels.findings
    assert {each.key.measure: each.passes for each in found} == {
        "excess_nss:central": False,
        "nss:centre": True,
    }
    plain = measures(study, groups, only=["nss:central"], shuffles=199)
    assert plain.answer.startswith("The NSS of ‘central’ differs")
    held = measures(study, replace(groups, adjust=("nss:centre",)), only=["nss:central"], shuffles=199)
    assert abs(held.findings[0].difference) < 0.75 * abs(plain.findings[0].difference)


def test_a_group_that_follows_the_map_is_found_and_every_method_takes_the_score():
    def to_the_next_picture(rows):
        return rows.assign(stimulus=((rows["stimulus"].astype(int) + 1) % 8).astype(str))

    study = with_groups(calibration.Scenario(("random",), planted=0.6, pictures=8), to_the_next_picture)
    result = salience(study, Comparison("group"), shuffles=199)
    assert result.answer.startswith("The excess NSS of ‘random’ differs between a and b")
    assert {*result.more_tables["by level and fixation"]["level"]} == {"a", "b"}
    fitted = model(study, "auc:random", factors=["group"], covariates=["nss:centre"])
    assert fitted.as_json()["effects"][0]["p"] < 0.001
    assert "NSS of ‘random’" in individuals(study, ALL, only=["nss:random"]).answer


def test_what_is_held_equal_is_of_the_fixations_that_count():
    study = study_of([("P", "a", 90, 90), ("P", "a", 5, 5)], m={"a": STEPS})
    assert covariate(study, "auc:m", Comparison(fixation_numbers=(2, 2)).timing).tolist() == [1 / 4]


def test_edge_density_finds_the_patterned_part_and_a_blank_picture_is_at_chance(tmp_path):
    pixels = np.full((96, 96), 128, np.uint8)
    Image.fromarray(pixels).save(tmp_path / "b.png")
    pixels[:32, :32] = np.random.default_rng(0).integers(0, 256, (32, 32))
    Image.fromarray(pixels).save(tmp_path / "a.png")
    study = study_of([("P", "a", 16, 16), ("Q", "a", 80, 80), ("P", "b", 16, 16)])
    study = replace(study, stimuli={name: Stimulus(name, 96, 96, tmp_path / f"{name}.png") for name in "ab"})
    patterned, blank, plain = table(study, only=["auc:edges"])["auc:edges"]
    assert patterned > 0.85 > 0.5 == blank > plain


def test_an_image_that_came_after_the_maps_is_blank_in_tables_and_named_by_the_scores():
    study = study_of([("P", name, 90, 90) for name in "abc"], m={"a": STEPS, "b": STEPS})
    assert table(study, only=["ig:m"])["ig:m"].isna().tolist() == [False, False, True]
    with pytest.raises(GazediffError, match="The 'm' map of image 'c' is missing"):
        salience(study, ALL)


def test_deepgaze_by_fixation_number_on_real_search(tmp_path):
    data = shared("data/bujia2022")
    study = replace(import_study(data / "fixations.csv.gz", tmp_path, size_px=(1024, 768)), folder=None)
    rows = table(add_maps(study, "deepgaze", data / "deepgaze"), "fixation", only=["auc:deepgaze"])
    means = rows.groupby(["fixation", "stimulus"])["auc:deepgaze"].mean().groupby("fixation").mean()
    independent = [0.801, 0.768, 0.736, 0.717, 0.693, 0.691, 0.673, 0.682, 0.666, 0.668, 0.650]
    np.testing.assert_allclose(means.loc[2:12], independent, atol=0.03)
