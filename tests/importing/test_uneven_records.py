"""Nested records whose lists are not all as long as their scanpath."""

import json

import pytest

from analysis import GazediffError
from tests.support import columns_of

SIZE = {"size_px": (400, 300)}


def record(name, count, **more):
    places = [10 * n for n in range(1, count + 1)]
    return {"name": name, "subject": 1, "X": places, "Y": places, "T": [200] * count} | more


@pytest.mark.parametrize("odd", [{"T": [300, 310, 90]}, {"T": [300]}, {"T": 300}, {"T": []}, {"Y": [5]}])
def test_a_record_with_uneven_lists_is_named_and_can_be_left_out(load, odd):
    files = {"s.json": json.dumps([record("pier", 3), record("kite", 2, **odd)])}
    with pytest.raises(GazediffError, match=r"scanpath 2 \(name 'kite'.* 1 of 2 scanpaths.*--skip-faulty"):
        load(files, **SIZE)
    study = load(files, skip_faulty=True, **SIZE)
    assert columns_of(study, "stimulus", "duration") == [["pier", 200]] * 3
    assert "faulty: 1 scanpath" in study.notes[0]
    assert study.accounts[0].left_out == {"of faulty trials, whose lists differ in length": 2}


def test_uneven_times_can_be_done_without(load):
    files = {"s.json": json.dumps([record("pier", 3), record("kite", 2, T=[1, 2, 3])])}
    study = load(files, columns={"unused": "T"}, **SIZE)
    assert (len(study.fixations), study.has("duration")) == (5, False)


def test_a_pair_is_no_column_where_a_trial_has_two_fixations(load):
    def person(name, *counts):
        pairs = {"image_size": [300, 400], "home": [7, 8]} if len(counts) > 1 else {"image_size": [300, 400]}
        return json.dumps([record(f"i{n}", n, subject=name, pupil=[5] * n, **pairs) for n in counts])

    study = load({"a.json": person("A", 2, 3), "b.json": person("B", 3, 5), "c.json": person("C", 2)}, **SIZE)
    assert (len(study.fixations), study.factors) == (15, ["pupil"])
