import math

import numpy as np
import pingouin
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analysis.inference.pvalues import Null, RunningNulls, holm, largest, step_down_maximum, summed
from analysis.inference.schemes import ParticipantScheme, schemes_of
from analysis.inference.shuffles import Shuffles
from analysis.question.coding import coding_of, contrasts
from tests.support import design_of, groups, images_of, table_of, within


def estimates(table, values_of=None, count=1_000, scheme=-1):
    """For each image, (arrangements, features) estimates. By default each trial is a feature of its own."""
    own = [*schemes_of(design_of(table), Shuffles(count)).values()][scheme]
    found = []
    for image in images_of(table):
        features = np.eye(len(image.cell)) if values_of is None else values_of(image)[:, None]
        found.append(own.effects(image.name, image.trial_id, features).estimates(slice(None))[:, 0])
    return found


def unordered(table):
    """With nothing to tell that level a came first."""
    return table.rename(columns={"trial": "repetition"})


def cells_of(sizes):
    return {f"P{n}": size for n, size in enumerate([*sizes, (1, 2)])}


cell_sizes = st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3)), min_size=1, max_size=3)


@given(cell_sizes)
def test_trial_shuffles_keep_each_participants_counts_and_enumerate_when_few(sizes):
    table = table_of(cells := cells_of(sizes), fixations=1).pipe(unordered)
    (image,), (weights,) = images_of(table), estimates(table, scheme=0)
    is_a = weights > 0
    assert (is_a[0] == (image.cell == 0)).all()
    for person, (in_a, _) in enumerate(cells.values()):
        assert (is_a[:, image.person == person].sum(axis=1) == in_a).all()
    possible = math.prod(math.comb(a + b, a) for a, b in cells.values())
    if possible <= 1_000:
        assert len(np.unique(is_a, axis=0)) == len(is_a) == possible
    else:
        assert len(is_a) == 1_001


@given(cell_sizes, st.sampled_from([0, -1]))
def test_habits_cancel_under_every_arrangement(sizes, scheme):
    table = table_of(cells_of(sizes), fixations=1)
    (habits,) = estimates(table, lambda image: 10.0**image.person, 50, scheme)
    (with_effect,) = estimates(table, lambda image: 10.0**image.person + (image.cell == 0), 50, scheme)
    assert habits == pytest.approx(0, abs=1e-9)
    assert with_effect[0] == with_effect.max() > 0


def test_a_participant_is_swapped_alike_on_every_image():
    table = table_of(within(14, 1), 1, stimuli=("all", "few"))
    everyone, few = estimates(
        table[(table["stimulus"] == "all") | table["participant"].isin(["P1", "P2", "P3"])]
    )
    assert len(np.unique(few, axis=0)) == 8
    assert everyone[:, 2:8] == pytest.approx(few)


def test_counterbalanced_labels_move_together():
    table = table_of(groups(4, 4), 1, stimuli=("one", "two"))
    flipped = table["condition"].map({"a": "b", "b": "a"})
    one, two = estimates(
        table.assign(condition=flipped.where(table["stimulus"] == "two", table["condition"]))
    )
    assert len(np.unique(one.round(9), axis=0)) == math.comb(8, 4)
    assert one == pytest.approx(-two)


def test_groups_are_shuffled_together_on_all_images_whatever_is_missing():
    table = table_of(groups(6, 6), 1, stimuli=("one", "two"))
    one, two = estimates(table[(table["stimulus"] == "one") | ~table["participant"].isin(["P0", "P1", "P2"])])
    assert len(one) == math.comb(12, 6)
    assert (np.sign(one[:, 3:]) == np.sign(two)).all()


@pytest.mark.parametrize(("cells", "kind"), [(within(7, 1), "samples"), (groups(4, 5), "independent")])
def test_exact_p_equals_scipys(cells, kind):
    table = table_of(cells, fixations=1, shift_px=40)
    (differences,) = estimates(table, lambda image: image.position_px[:, 0])
    samples = [table.loc[table["condition"] == level, "x"] for level in "ba"]
    expected = stats.permutation_test(
        samples, lambda b, a: b.mean() - a.mean(), permutation_type=kind, alternative="greater"
    )
    assert Null(-differences[:, 0]).p == pytest.approx(expected.pvalue)


@pytest.mark.parametrize("count", [1, 3])
def test_running_totals_equal_those_of_all_nulls_at_once(count):
    nulls, running = list(map(Null, np.random.default_rng(0).normal(size=(count, 50)))), RunningNulls()
    for each in nulls:
        running.add(each)
    assert running.summed.z == pytest.approx(summed(nulls).z)
    assert running.largest.z == pytest.approx(largest(nulls).z)


@given(st.lists(st.floats(1e-6, 1), min_size=1, max_size=8))
def test_holm_equals_pingouin(p):
    assert holm(np.array(p)) == pytest.approx(pingouin.multicomp(p, method="holm")[1])


@given(st.integers(0, 999))
def test_step_down_equals_removing_the_strongest_image_one_at_a_time(seed):
    joint = np.random.default_rng(seed).normal(size=(60, 5))
    joint[0] += [0, 1, 2, 3, 0]
    remaining, so_far, expected = list(np.argsort(-joint[0])), 0, np.empty(5)
    while remaining:
        so_far = max(so_far, np.mean(joint[:, remaining].max(axis=1) >= joint[0, remaining[0]]))
        expected[remaining.pop(0)] = so_far
    assert step_down_maximum(joint) == pytest.approx(expected)


@given(st.integers(2, 6), st.integers(2, 6))
def test_a_latin_squares_lists_are_permuted_in_every_way_that_keeps_their_sizes(first, second):
    lists = np.repeat([0, 1], [first, second])
    within_contrast = lists - lists.mean()
    person, image = np.indices((len(lists), 2)).reshape(2, -1)
    rows = {"one": np.flatnonzero(image == 0), "two": np.flatnonzero(image == 1)}
    coding = coding_of(person, [contrasts(lists[person] ^ image, 2)])
    scheme = ParticipantScheme(coding, Shuffles(), rows, np.arange(len(person)))
    permuted = (scheme.between_contrasts[:, 0] * within_contrast).round(9)
    assert permuted[0] == pytest.approx(within_contrast)
    assert len(np.unique(permuted, axis=0)) == len(permuted) == math.comb(first + second, first)
    assert np.sort(permuted, axis=1) == pytest.approx(np.tile(within_contrast, (len(permuted), 1)))
