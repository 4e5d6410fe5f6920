"""People's scores, their reliabilities, and their correlations with traits."""

import io

import numpy as np
import pandas as pd
import pingouin
import pytest
from PIL import Image
from scipy import stats

from analysis import (
    Comparison,
    GazediffError,
    Rectangle,
    Roi,
    data_dictionary,
    import_study,
    individuals,
    read_rois,
    save_study,
    table,
)
from analysis.catalogue import exhibit_of
from analysis.figures.exhibit import Look
from analysis.inference.correlation import correlations
from analysis.inference.reliability import Items, half_means, split_half
from analysis.reporting.paper_tables import tables_for_text
from tests.support import most_alarms, shared, study_of

QUICK = {"only": ["dwell_ms"], "shuffles": 199}


def trials_of(values, **columns):
    """One fixation a trial, whose duration is 500 ms plus 20 for each unit of the (people, pictures) values.

    A column is (people, 1), (pictures,) or (people, pictures).
    """
    person, picture = np.indices(values.shape)
    labels = {name: np.broadcast_to(each, values.shape).ravel() for name, each in columns.items()}
    rows = pd.DataFrame({"participant": person.ravel(), "stimulus": picture.ravel(), **labels}).astype(str)
    return rows.assign(x=100.0, y=100.0, duration=500 + 20 * values.ravel()).dropna()


def test_a_persons_row_has_their_traits_and_means_as_worked_by_hand(gazediff, tmp_path):
    rows = pd.DataFrame(
        [
            ("A", "one", 30, 100, 100),
            ("A", "one", 30, 500, 300),
            ("A", "two", 30, 100, 200),
            ("B", "one", 41, 500, 600),
            ("C", "two", 52, 500, 100),
        ],
        columns=["participant", "stimulus", "age", "x", "duration"],
    )
    study = study_of(rows.assign(y=100))
    study = save_study(study, tmp_path / "study", [Roi("one", "face", Rectangle(100, 100, 50, 50))])
    found = pd.read_csv(io.StringIO(gazediff("table", study.folder, "--per", "participant")))
    expected = {
        "age": [30, 41, 52],
        "trials": [2, 1, 1],
        "dwell_ms": [300, 600, 100],
        "dwell_share.face": [0.25, 0, np.nan],  # C saw no face.
        "first_fixation_ms.face": [100, np.nan, np.nan],
    }
    assert found["participant"].tolist() == ["A", "B", "C"]
    np.testing.assert_allclose(found[list(expected)], pd.DataFrame(expected))
    meanings = data_dictionary(study, "participant", list(found)).set_index("column")["meaning"]
    assert meanings["dwell_share.face"].startswith("Share of dwell time in 'face'. The participant's mean")


def test_two_pictures_give_the_reliability_worked_by_hand():
    values = np.array([[1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, 5]], float).T
    half_r = 14.5 / 17.5
    (score,) = individuals(study_of(trials_of(values)), **QUICK).scores
    assert score.reliability.estimate == pytest.approx(2 * half_r / (1 + half_r))


def test_reliability_and_correlations_agree_with_pingouin_and_scipy():
    rng = np.random.default_rng(0)
    level, age = rng.normal(size=(2, 60, 1))
    values, anxiety = level + 3 * rng.normal(size=(60, 30)) + rng.normal(size=30), level + age
    anxiety[:4] = np.nan
    study = study_of(trials_of(values, age=age, anxiety=np.where(np.isnan(anxiety), "", anxiety)))
    result = individuals(study, traits=["Anxiety"], **QUICK)
    alpha, ci = pingouin.cronbach_alpha(pd.DataFrame(values))
    assert result.scores[0].reliability.estimate == pytest.approx(alpha, abs=0.01)
    assert result.scores[0].reliability.ci == pytest.approx(ci, abs=0.04)
    assert not result.is_adjusted

    means, (found,) = values.mean(axis=1)[4:], result.correlations
    expected = stats.pearsonr(anxiety[4:, 0], means)
    assert (found.r, found.p, *found.ci) == pytest.approx((*expected, *expected.confidence_interval()))
    assert found.rank_r == pytest.approx(stats.spearmanr(anxiety[4:, 0], means).statistic)
    assert found.slope_se == pytest.approx(20 * stats.linregress(anxiety[4:, 0], means).stderr)
    assert result.answer.startswith("Across people, the total dwell time rises with anxiety (r = ")

    (partial,) = individuals(study, Comparison(slope="anxiety", adjust="age"), **QUICK).correlations
    people = pd.DataFrame({"x": anxiety[4:, 0], "y": means, "age": age[4:, 0]})
    _, r, ci, p = pingouin.partial_corr(people, "x", "y", "age").iloc[0]
    assert (partial.r, partial.p) == pytest.approx((r, p))
    assert partial.ci == pytest.approx(ci, abs=0.006)


def test_pictures_that_only_some_saw_make_nobody_differ():
    rng = np.random.default_rng(1)
    is_on_list = np.arange(40)[:, None] % 2 == np.arange(40) // 20
    values = np.where(is_on_list, rng.normal(size=(40, 40)) + 3 * (np.arange(40) // 20), np.nan)
    result = individuals(study_of(trials_of(values, wave=np.arange(40)[:, None] % 2)), **QUICK)
    assert result.scores[0].grade == "too unreliable"
    assert result.answer.startswith("There is no evidence")
    assert "too unreliable to correlate with anything" in result.detail
    assert "did not all have values for the same pictures" in result.methods()


def test_groups_are_held_equal_when_named_and_pointed_out_when_not():
    rng, group = np.random.default_rng(2), np.arange(40)[:, None] % 2
    values, age = 2 * group + rng.normal(size=(40, 20)), 5 * group + rng.normal(size=(40, 1))
    study = study_of(trials_of(values, group=np.where(group, "old", "young"), age=age))
    pooled, apart = (individuals(study, each, **QUICK) for each in (None, Comparison("group")))
    assert (pooled.scores[0].grade, apart.scores[0].grade) == ("reliable", "too unreliable")
    assert pooled.correlations[0].p_adjusted < 0.05 < apart.correlations[0].p_adjusted
    assert any("People of every group" in note for note in pooled.notes)
    assert "with group held equal" in apart.answer
    assert {"old", "young"} < {
        each.get("name") for each in exhibit_of(apart, Look()).figures[0].figure["data"]
    }
    # A page's first question may be by a trait, whose values are no groups.
    by_trait = individuals(study, Comparison("age", study.levels("age")[:2]), **QUICK)
    assert by_trait.correlations == pooled.correlations


def test_a_difference_of_levels_is_scored_and_its_planted_correlation_found(gazediff, tmp_path):
    rng = np.random.default_rng(3)
    level, bias = rng.normal(size=(2, 40, 1))
    is_threat = (np.arange(40)[:, None] + np.arange(40)) % 2 == 0
    values = level + np.where(is_threat, bias, -bias) / 2 + rng.normal(size=(40, 40))
    rows = trials_of(values, cue=np.where(is_threat, "threat", "calm"), anxiety=bias, rt=np.round(values, 3))
    folder = save_study(study_of(rows), tmp_path / "study").folder
    words = [
        "--by",
        "cue",
        "--levels",
        "threat",
        "calm",
        "--measure",
        "dwell_ms",
        "--measure",
        "rt",
        "--json",
    ]
    found = gazediff("individuals", folder, *words)
    passing = {
        (each["measure"], each["contrast"]) for each in found["correlations"] if each["p_adjusted"] < 0.05
    }
    assert passing == {("dwell_ms", "threat less calm"), ("rt", "threat less calm")}
    means = pd.read_csv(io.StringIO(gazediff("table", folder, "--per", "participant", "--measure", "rt")))
    assert means["rt"].tolist() == pytest.approx(values.mean(axis=1), abs=0.001)
    difference = found["measures"][1]
    assert difference["ci"][0] < 1 / (1 + 2 / 20) < difference["ci"][1]
    plain = 20 * np.where(is_threat, values, -values).sum(axis=1) / 20
    assert [difference["scores"][str(each)] for each in range(40)] == pytest.approx(plain, abs=2)


@pytest.mark.parametrize("seed", range(3))
def test_the_plot_of_many_scores_has_the_difference_that_the_text_names(seed):
    rng = np.random.default_rng(seed)
    rows = pd.concat(
        [trials_of(rng.normal(size=(12, 8)), condition=np.tile(["a", "b"], 4)) for _ in range(3)],
        ignore_index=True,
    )
    # People differ in their durations, so that the best difference is not the best score.
    duration = rows["duration"] + 50 * rows["participant"].astype(int)
    study = study_of(rows.assign(x=rng.uniform(0, 599, len(rows)), duration=duration))
    rois = [
        Roi(picture, f"at {x}", Rectangle(x, 100, 100, 50)) for picture in study.stimuli for x in (100, 500)
    ]
    result = individuals(study, Comparison("condition"), rois=rois)
    bars = exhibit_of(result, Look()).figures[-1].figure["data"]
    listed = [click["open"] for each in bars for click in each.get("customdata", [])]
    assert len(listed) <= 11 < len(result.ranked)
    assert result.best_difference.name in result.detail
    assert {"focus": str(result.scores.index(result.best_difference))} in listed


def test_one_roi_less_another_is_scored():
    rng = np.random.default_rng(4)
    is_left = rng.random((12, 30)) < np.linspace(0.1, 0.9, 12)[:, None]
    study = study_of(trials_of(0.0 * is_left).assign(x=np.where(is_left, 100, 500).ravel()))
    sides = {"left": Rectangle(100, 100, 50, 50), "right": Rectangle(500, 100, 50, 50)}
    rois = [Roi(picture, *side) for picture in study.stimuli for side in sides.items()]
    result = individuals(study, rois=rois, versus=["right"], only=["dwell_ms"])
    scores = result.people.set_index("participant")["dwell_ms.left less right"]
    assert scores[[str(each) for each in range(12)]].tolist() == pytest.approx(
        500 * (2 * is_left.mean(axis=1) - 1)
    )
    # Everyone's total is the same.
    assert result.table["verdict"].tolist() == ["not estimated", "reliable", "reliable", "reliable"]
    assert tables_for_text(result)[0].texts["Score"].iloc[-1] == "Dwell time in ‘left less right’"
    for focus in (0, 3):
        assert exhibit_of(result, Look(focus=focus)).caption.startswith(f"The {result.scores[focus].name}")


def test_noise_is_seldom_reliable_or_correlated_and_the_interval_covers():
    rng, runs, counts = np.random.default_rng(5), 150, np.zeros(3)
    held, (person, picture) = np.ones((15, 1)), np.indices((15, 10)).reshape(2, -1)
    for _ in range(runs):
        noise, level = rng.normal(size=150), rng.normal(size=15)[person] / 10**0.5
        alike, differing = (
            split_half(half_means(Items(person, picture, each), 15, rng.random((10, 40))), held, 10)[0]
            for each in (noise, noise + level)
        )
        found = correlations(*rng.lognormal(size=(2, 15, 2)), held, np.zeros(15, int), 99, rng)
        is_missed = not differing.ci[0] < 0.5 < differing.ci[1]
        counts += [alike.p <= 0.05, is_missed, min(each.p_adjusted for each in found) <= 0.05]
    assert counts.max() <= most_alarms(runs, 3)


@pytest.mark.parametrize(
    ("shape", "settings", "message"),
    [
        ((5, 4), {}, "at least 6 participants, not 5"),
        ((8, 1), {}, "No reliability can be estimated"),
        ((8, 4), {"traits": ["stimulus"]}, "'stimulus' is no trait"),
        ((8, 4), {"only": ["dwell"]}, "no measure 'dwell'"),
        ((8, 4), {"comparison": Comparison("task")}, "no factor 'task'"),
    ],
)
def test_what_cannot_be_scored_is_refused(shape, settings, message):
    with pytest.raises(GazediffError, match=message):
        individuals(study_of(trials_of(np.random.default_rng(6).normal(size=shape))), **settings)


def test_the_share_of_faces_in_osie_is_as_reliable_as_its_raw_files_say(tmp_path):
    data = shared("data/osie")
    raw = pd.read_csv(data / "fixations.csv").query("0 <= x < 800 and 0 <= y < 600")
    shares = {}
    for file in (data / "masks/face").iterdir():
        own, mask = raw[raw["stimulus"] == int(file.stem)], np.array(Image.open(file).convert("L")) > 0
        is_on_face = pd.Series(mask[own["y"].astype(int), own["x"].astype(int)], own["participant"])
        shares[file.stem] = is_on_face.groupby(level=0).mean()
    shares, rng = pd.DataFrame(shares).sort_index(axis="columns"), np.random.default_rng(7)
    halves = (np.array_split(rng.permutation(shares.to_numpy().T), 2) for _ in range(2_000))
    half_r = np.mean([np.corrcoef(one.mean(axis=0), other.mean(axis=0))[0, 1] for one, other in halves])

    study = import_study(data / "fixations.csv", tmp_path / "osie", size_px=(800, 600))
    rois = read_rois(data / "masks/face", study).rois
    result = individuals(study, rois=rois, names=["face"], only=["fixation_share"])
    assert result.scores[0].reliability.estimate == pytest.approx(2 * half_r / (1 + half_r), abs=0.01)
    for people in (result.people, table(study, "participant", rois, names=["face"])):
        own = people.set_index("participant")["fixation_share.face"]
        assert own[shares.index].tolist() == pytest.approx(shares.mean(axis=1).tolist(), abs=1e-6)
