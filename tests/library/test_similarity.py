"""Similarity scores against cases worked by hand, and against independent programs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter

from analysis import (
    Comparison,
    GazediffError,
    ModelRequest,
    Rectangle,
    Roi,
    Stimulus,
    study_from_table,
    table,
)
from analysis.methods.measures.scan import Scan
from analysis.methods.similarity.baseline import OtherPictures
from analysis.methods.similarity.kinds import KINDS, pair_scores
from analysis.methods.similarity.maps import unit_maps
from analysis.methods.similarity.references import Reference
from analysis.methods.similarity.scores import scores

SIZE_PX = 300, 200


def study_of(paths, size_px=SIZE_PX, **settings):
    """paths: by each trial's labels, its (x, y, duration) rows."""
    rows = [
        {**dict(labels), "x": x, "y": y, "onset": 1_000 * number, "duration": duration}
        for labels, path in paths.items()
        for number, (x, y, duration) in enumerate(path)
    ]
    return study_from_table(pd.DataFrame(rows), size_px=size_px, **settings)


def trial(participant, stimulus, **more):
    return (("participant", participant), ("stimulus", stimulus), *more.items())


def random_path(rng, count):
    return np.column_stack([rng.uniform((1, 1), SIZE_PX, (count, 2)), rng.uniform(100, 500, count)])


def whole_scan(study):
    return Scan.of(study, Comparison(), np.arange(len(study.trials)))


def drawn_map(path):
    """Pixel by pixel. A thirtieth of the longer side stands for a degree."""
    pixels = np.zeros(SIZE_PX)
    np.add.at(pixels, tuple(path[:, :2].astype(int).T), path[:, 2])
    return gaussian_filter(pixels, 10, mode="reflect").ravel()


def on_pixels(path):
    return np.column_stack([np.floor(path[:, :2]) + 0.5, path[:, 2]])


def test_maps_correlate_as_maps_drawn_pixel_by_pixel_do():
    rng = np.random.default_rng(0)
    paths = [on_pixels(random_path(rng, count)) for count in (1, 5, 12, 30, 60)]
    maps = unit_maps(whole_scan(study_of({trial(f"p{n}", "a"): path for n, path in enumerate(paths)})))
    np.testing.assert_allclose(maps @ maps.T, np.corrcoef([drawn_map(each) for each in paths]), atol=0.002)


def as_records(path):
    return np.rec.fromarrays(path.T, names="start_x,start_y,duration")


def test_multimatch_agrees_with_multimatch_gaze():
    multimatch_gaze = pytest.importorskip("multimatch_gaze")
    rng = np.random.default_rng(1)
    paths = [random_path(rng, count) for count in (2, 3, 3, 4, 7, 8, 15, 26)]
    scan = whole_scan(study_of({trial(f"p{n}", "a"): path for n, path in enumerate(paths)}))
    first, second = np.nonzero(~np.eye(len(paths), dtype=bool))
    ours = [pair_scores(scan, first, second, kind) for kind in KINDS if kind.startswith("multimatch")]
    theirs = [
        multimatch_gaze.docomparison(as_records(paths[i]), as_records(paths[j]), list(SIZE_PX))
        for i, j in zip(first, second, strict=True)
    ]
    np.testing.assert_allclose(np.transpose(ours), theirs, atol=1e-8)


def test_multimatch_by_hand():
    """On a diagonal of 500, the saccades (100, 0) and (0, 100) meet (100, 0) and (0, -50), 30 px lower."""
    paths = {
        trial("p1", "a"): [(100, 100, 200), (200, 100, 400), (200, 200, 100)],
        trial("p2", "a"): [(100, 130, 100), (200, 130, 400), (200, 80, 900)],
    }
    scan = whole_scan(study_of(paths, (400, 300)))
    found = [pair_scores(scan, [0], [1], kind)[0] for kind in KINDS if kind.startswith("multimatch")]
    assert found == pytest.approx([1 - 75 / 1_000, 1 - 0.5, 1 - 25 / 500, 1 - 30 / 500, 1 - 0.25])


def spelled(word):
    """A letter is a cell of the grid, whose cells are 60 by 40 px."""
    cells = [divmod(ord(letter) - ord("a"), 5) for letter in word]
    return [(60 * column + 30, 40 * row + 20, 200) for row, column in cells]


def test_alignment_on_the_grid_by_hand():
    words = ["kitten", "sitting", "k", "kitten"]
    scan = whole_scan(study_of({trial(f"p{n}", "a"): spelled(word) for n, word in enumerate(words)}))
    found = pair_scores(scan, [0, 1, 0, 1, 0], [1, 0, 2, 2, 3], "alignment")
    assert found == pytest.approx([1 - 3 / 7, 1 - 3 / 7, 1 / 6, 0, 1])


def revisits(rng, people=3, pictures=4):
    """Two viewings at study and one at test."""
    return {
        trial(f"p{person}", f"s{picture}", trial=number, phase=phase, group="AAB"[person % 3]): on_pixels(
            random_path(rng, rng.integers(3, 9))
        )
        for person in range(people)
        for picture in range(pictures)
        for number, phase in enumerate(["study", "study", "test"])
    }


def test_similarity_to_own_gaze_by_plain_loops():
    paths = revisits(np.random.default_rng(2))
    scan, arrays = whole_scan(study_of(paths)), np.array(list(paths.values()), object).reshape(3, 4, 3)
    own = Reference("phase", "study", is_own=True)
    by_maps, by_length = scores(scan, own), scores(scan, own, "multimatch_length")
    studied = [drawn_map(np.vstack(each[:2])) for each in arrays[1]]
    z = np.arctanh(np.corrcoef(drawn_map(arrays[1, 2, 2]), studied)[0, 1:])
    tested = 12 + 2 * 3 + 2
    assert by_maps.matched[tested] == pytest.approx(z[2], abs=0.002)
    assert by_maps.mismatched[tested] == pytest.approx(z[[0, 1, 3]].mean(), abs=0.002)
    pairs = pair_scores(scan, [tested] * 12, range(12, 24), "multimatch_length").reshape(4, 3)[:, :2]
    assert by_length.net[tested] == pytest.approx(pairs[2].mean() - pairs[[0, 1, 3]].mean())
    assert np.array_equal(np.isnan(by_maps.net), scan.study.trials["phase"] == "study")


@pytest.mark.parametrize("kind", ["similarity", "multimatch_position", "alignment"])
def test_similarity_to_others_leaves_the_person_out_and_weighs_levels_equally(kind):
    study = study_of(revisits(np.random.default_rng(3), people=6))
    scan, is_of_maps = Scan.of(study, Comparison("group"), np.arange(72)), kind == "similarity"
    pairs = pair_scores(scan, [0] * 72, range(72), kind).reshape(6, 4, 3)
    pairs = np.tanh(pairs) if is_of_maps else pairs
    by_level = np.array([pairs[people].mean(axis=(0, 2)) for people in ([1, 3, 4], [2, 5])])
    by_level = np.arctanh(by_level) if is_of_maps else by_level
    net = by_level[:, 0] - by_level[:, 1:].mean(axis=1)
    assert scores(scan, kind=kind).net[0] == pytest.approx(net.mean(), abs=1e-6)
    assert scores(scan, Reference("group", "B"), kind).net[0] == pytest.approx(net[1], abs=1e-6)


def test_recurrence_by_hand():
    """In a b a b b c, the pairs 1-3, 2-4, 2-5 and 4-5 recur. 1-3 and 2-4 make a diagonal, and 2-4 and 2-5 a row."""
    paths = {
        trial("p1", "a"): spelled("agaggy"),
        trial("p2", "a"): spelled("ag"),
        trial("p3", "a"): spelled("a"),
    }
    names = ["recurrence", "recurrence_determinism", "recurrence_laminarity", "recurrence_centre"]
    found = table(study_of(paths), only=names)[names].to_numpy()
    expected = [[8 / 30, 2 / 4, 2 / 8, (2 + 2 + 3 + 1) / 20], [0, *[np.nan] * 3], [np.nan] * 4]
    np.testing.assert_allclose(found, expected, atol=1e-8)


def test_alignment_spells_another_pictures_scanpath_with_this_pictures_rois():
    left, right = (50, 100, 200), (250, 100, 200)
    looks = {"a": ([left, left], [left, right]), "b": ([right, right], [right, right])}
    study = study_of(
        {
            trial("p1", picture, trial=number, phase=phase): own[number]
            for picture, own in looks.items()
            for number, phase in enumerate(["study", "test"])
        }
    )
    rois = [Roi("a", "face", Rectangle(0, 0, 100, 200)), Roi("b", "face", Rectangle(0, 0, 299, 200))]
    names = ["matched_alignment_to:phase=study", "mismatched_alignment_to:phase=study"]
    found = table(study, rois=rois, only=names, where={"phase": "test"})
    assert found[names].to_numpy().tolist() == [[0.5, 0.5], [1, 1]]


@pytest.mark.parametrize(
    ("name", "where"),
    [
        ("similarity_to:phase=study", {"phase": "test", "stimulus": "s1"}),
        ("alignment_to:phase=study", {"phase": "test", "participant": "p1"}),
        ("similarity_to_others", {"participant": "p1", "stimulus": "s1"}),
        ("similarity_to:group=B", {"group": "A"}),
        ("multimatch_vector_to_others:phase=study", {"phase": "test"}),
    ],
)
def test_filters_do_not_remove_the_reference(name, where):
    study = study_of(revisits(np.random.default_rng(4), people=6))
    whole = table(study, only=[name])
    expected = whole[(whole[list(where)] == pd.Series(where)).all(axis=1)][name]
    assert expected.notna().all()
    np.testing.assert_allclose(table(study, only=[name], where=where)[name], expected, atol=1e-6)


def test_the_baseline_keeps_to_pictures_of_like_size():
    study = study_of({trial("p1", name): spelled("a") for name in "abcd"})
    sizes = {"a": (300, 200), "b": (310, 205), "c": (200, 300), "d": (220, 400)}
    study = replace(study, stimuli={name: Stimulus(name, *size) for name, size in sizes.items()})
    pool, is_used = OtherPictures(study).of(np.arange(4), np.arange(4))
    assert [pool[row].tolist() for row in is_used] == [[1], [0], [3], [2]]


def test_a_limited_baseline_uses_every_picture_equally_often():
    study = study_of({trial("p1", f"s{number}"): spelled("a") for number in range(12)})
    _, is_used = OtherPictures(study).of(np.arange(12), np.arange(12), most=3)
    assert {*is_used.sum(axis=0), *is_used.sum(axis=1)} == {3}


def test_scores_are_blank_without_gaze_a_reference_or_another_picture():
    paths = revisits(np.random.default_rng(5), people=2, pictures=3)
    paths = {
        key: path
        for key, path in paths.items()
        if dict(key)["participant"] == "p0" or "s0" in dict(key).values()
    }
    paths[trial("p0", "s1", trial=2, phase="test", group="A")] = [(-50, 20, 100)]
    names = [f"{kind}_to:phase=study" for kind in ("similarity", "multimatch_length", "alignment")]
    found = table(study_of(paths), only=names, where={"phase": "test"})
    assert found[names].notna().to_numpy().tolist() == [[each] * 3 for each in (True, False, True, False)]
    alone = study_of(revisits(np.random.default_rng(5), people=1))
    names = [name.replace(":phase=study", "_others") for name in names]
    assert table(alone, only=names)[names].isna().all(axis=None)


def test_a_level_without_a_second_viewing_is_refused_with_the_way_out():
    study = study_of(revisits(np.random.default_rng(6)))
    with pytest.raises(GazediffError, match=r"have that level themselves.*similarity_to_others:phase=study"):
        table(study, only=["similarity_to:phase=study"], where={"phase": "study"})
    with pytest.raises(GazediffError, match=r"no measure.*It has.*similarity_to:phase=study"):
        table(study, only=["similarity_to:phase=studied"])


def test_names_keep_a_levels_capitals_and_dots_and_stay_out_of_the_usual_table():
    paths = revisits(np.random.default_rng(7), people=6)
    study = study_of({(*key[:-1], ("group", dict(key)["group"] + ".1")): path for key, path in paths.items()})
    name = "similarity_to_others:group=B.1"
    assert table(study, "participant", only=[name])[name].notna().all()
    assert (
        "group = B.1"
        in ModelRequest(outcome=name, factors=("phase",), comparison=Comparison()).run(study).answer
    )
    assert not [each for each in table(study) if "similarity" in each or "recurrence" in each]
