"""Small, ragged studies, put to every method with every kind of term. Each gives a whole result, or a refusal."""

import json
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import analysis
from analysis import Cleaning, Comparison, Ellipse, GazediffError, Rectangle, Roi, clean, table
from analysis._base.progress import silent
from analysis._base.records import record_bytes, record_from
from analysis.methods.network.inference import NetworkFit
from analysis.methods.network.run import Networks
from tests.support import HEIGHT, WIDTH, study_of


class Untrained(analysis.AlexNetRequest):
    """AlexNet's split and inference, on scores that are drawn at random."""

    def run(self, study, report=None):
        networks, fits = Networks(study, self), {}
        for name, split in networks._splits.items():
            scores = np.random.default_rng(0).dirichlet(np.ones(split.image.cells), len(split.level)).T
            fit = NetworkFit(name, self.comparison, self.settings, self.seed, "cpu", scores, scores)
            fits[name] = networks._as_asked(split, fit, networks._orders[0])
        return networks.infer(fits)


TERMS = {
    "levels": {"factor": "condition"},
    "two levels": {"factor": "condition", "levels": ["b", "a"]},
    "against": {"factor": "condition", "levels": ["a"], "against": ["b", "c"]},
    "groups": {"factor": "group"},
    "mixed interaction": {"factor": "condition", "interaction": "group"},
    "interaction within": {"factor": "condition", "interaction": "repetition"},
    "slope": {"slope": "age"},
    "slope within": {"slope": "trial"},
    "slopes of groups": {"slope": "age", "interaction": "group"},
    "adjust": {"factor": "condition", "adjust": ["order", "constant"]},
    "lost data": {"factor": "condition", "adjust": ["lost"]},
    "groups adjusted": {"factor": "group", "adjust": ["age"]},
    "pictures": {"factor": "kind"},
    "pictures by condition": {"factor": "kind", "interaction": "condition"},
    "aligned": {"factor": "condition", "aligned": True},
    "item": {"factor": "kind", "item": "pair"},
}
METHODS = {
    "compare": lambda rng, rois: (analysis.CompareRequest, {}),
    "alexnet": lambda rng, rois: (Untrained, {"preset": pick(rng, "quick", "paper")}),
    "heatmaps": lambda rng, rois: (analysis.HeatmapsRequest, {"weighting": pick(rng, "count", "dwell")}),
    "maps": lambda rng, rois: (
        analysis.MapsRequest,
        {"weighting": pick(rng, "count", "dwell"), "sigma_deg": 3},
    ),
    "measures": lambda rng, rois: (
        analysis.MeasuresRequest,
        {"rois": rois, "versus": pick(rng, [], [], ["spot"])},
    ),
    "roi": lambda rng, rois: (
        analysis.RoiRequest,
        {
            "rois": rois,
            "margins_px": [-70, 0, 25],
            "measure": pick(
                rng, "share", "dwell", "first", "dwell_share", "first_run_ms", "fixations_before"
            ),
            "across": pick(rng, "stimulus", "stimulus", "stimulus", "roi", "group"),
            "anova_levels": pick(rng, "two", "two", "two", "all"),
        },
    ),
    "scanpaths": lambda rng, rois: (
        analysis.ScanpathsRequest,
        {"rois": rois, "stays": pick(rng, True, False)},
    ),
    "course": lambda rng, rois: (analysis.CourseRequest, {"bin_ms": 200}),
    "roi course": lambda rng, rois: (analysis.RoiCourseRequest, {"rois": rois, "bin_ms": 200}),
    "grid": lambda rng, rois: (analysis.GridRequest, {"side_cells": 3}),
    "alarms": lambda rng, rois: (analysis.AlarmsRequest, {"rois": rois, "runs": 1}),
    "power": lambda rng, rois: (
        analysis.PowerRequest,
        {"runs": 1, "designs": [(12, 1)], "stimulus": "scene0"},
    ),
}


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def ragged_trials(rng):
    shape = pick(rng, 1, 2, 5, 6, 7, 9, 13), pick(rng, 1, 3, 4, 5), pick(rng, 2, 3, 3), pick(rng, 1, 2)
    person, image, level, repetition = np.indices(shape).reshape(4, -1)
    is_kept = rng.random(len(person)) >= pick(rng, 0, 0, 0.1, 0.5)
    is_kept &= pick(rng, True, True, level == (person + image) % shape[2], level == person % shape[2])
    is_kept[0] = True
    trials = pd.DataFrame(
        {
            "participant": [f"P{each}" for each in person],
            "stimulus": [f"scene{each}" for each in image],
            "condition": np.array(["a", "b", "c"])[level],
            "trial": rng.permutation(len(person)) + 1,
            "repetition": repetition + 1,
            "group": np.where(person % 2, "old", "young"),
            "age": rng.choice(["20", "23", "31", "47", "60", ""], shape[0])[person],
            "kind": np.where(image % 2, "happy", "sad"),
            "pair": [f"face{each // 2}" for each in image],
            "constant": "same",
        }
    )
    return trials[is_kept]


def ragged_study(rng):
    trials = ragged_trials(rng)
    rows = trials.loc[trials.index.repeat(rng.integers(1, pick(rng, 2, 4, 8, 8), len(trials)))]
    x, y = rng.normal((WIDTH / 2, HEIGHT / 2), pick(rng, 0, 60, 60, 200), (len(rows), 2)).T
    x -= pick(rng, 0, 150) * (rows[["condition", "group", "kind"]].isin(["a", "old", "sad"]).sum(axis=1) - 1)
    is_empty_trial = rows["trial"] % pick(rng, 999, 5) == 0
    rows = rows.assign(
        x=np.where(is_empty_trial, pick(rng, np.nan, -20), x),
        y=y,
        onset=300 * rows.groupby("trial").cumcount() - pick(rng, 0, 0, 100),
        duration=pick(rng, 250, rng.integers(0, 290, len(rows))),
    )
    for column in ("x", "onset", "duration"):
        rows[column] = rows[column].mask(rng.random(len(rows)) < pick(rng, 0, 0, 0.15))
    lacking = pick(rng, [], [], [], [], ["onset"], ["duration"], ["onset", "duration"], ["trial"])
    study = study_of(rows.drop(columns=lacking), pick(rng, 20, None))
    return clean(study, pick(rng, Cleaning(), Cleaning(), Cleaning(merge_deg=3, drop_first=True)))


def some_rois(study, rng):
    shapes = {
        "left": Rectangle(150, 200, 150, 200),
        "spot": Ellipse(330, 200, 60, 60),
        "unseen": Ellipse(590, 9, 5, 5),
    }
    chance = pick(rng, 0, 0.3, 0.5, 0.5, 1, 1)
    return [
        Roi(stimulus, name, shape)
        for stimulus in study.stimuli
        for name, shape in shapes.items()
        if rng.random() < chance
    ]


def check_whole(result):
    texts = [result.answer, result.detail, result.methods(), result.results(), *result.account]
    assert result.answer.endswith(".")
    assert not re.search(r"\b(nan|inf|None)\b", " ".join(texts))
    assert len(result.table)
    assert all(isinstance(each, pd.DataFrame) for each in result.more_tables.values())
    content = json.dumps(result.as_json(), allow_nan=False)
    assert all(
        0 <= float(p) <= 1 for p in re.findall(r'"p(?:_adjusted|_population)?": ([-\d][^,}]*)', content)
    )
    if getattr(result, "has_accuracy", False):
        assert np.isfinite(result.classification_image(result.stimuli[0].stimulus).values).all()
    if result.request.is_stored:
        stored = record_from(record_bytes(result), type(result)).attached(result.request, result.study)
        assert json.dumps(stored.as_json()) == content


def put(method, term, seed):
    """The result, or None if it was refused."""
    rng = np.random.default_rng([seed, list(METHODS).index(method)])
    limits = pick(rng, {}, {}, {}, {}, {"window_ms": (250, 700)}, {"fixation_numbers": (2, 3)})
    with warnings.catch_warnings(action="error"):
        try:
            study = ragged_study(rng)
            kind, own = METHODS[method](rng, some_rois(study, rng))
            result = kind(comparison=Comparison(**TERMS[term], **limits), shuffles=99, **own).run(
                study, silent
            )
        except GazediffError:
            return None
        check_whole(result)
    return result


@pytest.mark.parametrize("method", METHODS)
def test_any_term_on_any_study_gives_a_whole_result_or_a_refusal(method):
    """The checks of a design run many tests each, so they get fewer studies."""
    rounds = 1 if method in ("alarms", "power") else 2
    results = [put(method, term, seed) for seed, term in enumerate(rounds * list(TERMS))]
    assert sum(each is not None for each in results) >= 3


@given(st.sampled_from(["trial", "roi", "fixation", "transition"]), st.integers(0, 10**6))
def test_any_study_gives_a_table_whose_columns_are_all_explained(per, seed):
    rng = np.random.default_rng(seed)
    with warnings.catch_warnings(action="error"):
        try:
            study = ragged_study(rng)
            rows = table(study, per, some_rois(study, rng))
        except GazediffError:
            return
    assert analysis.data_dictionary(study, per, list(rows))["column"].tolist() == list(rows)
    assert not np.isinf(rows.select_dtypes(float)).any(axis=None)
