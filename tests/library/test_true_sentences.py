"""Over random designs with unequal and missing cells, every method's words agree with its numbers."""

import re
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import Comparison, GazediffError
from analysis._base.progress import silent
from analysis.inference.verdicts import Verdict
from analysis.pipeline.tested import Tested
from benchmarks.designs import Design, Layout, rois_of

SEEDS = range(12)
NUMBER = re.compile(r"(?<![\w.‘])\d[\d,]*(?:\.\d+)?(?:e[−-]\d+)?|(?<![\w.])\.\d+")
# Levels of confidence and of significance, and the fewest people that a claim takes.
STATED_RULES = re.compile(
    r"95%|[<>] \.001|> \.999|at least \d+ participants(, and 4 pictures)?|\d+×\d+|‘[^’]*’"
)


def random_design(seed):
    rng = np.random.default_rng(seed)
    assignment = ("all", "latin", "random", "pictures")[seed % 4]
    layout = Layout(
        groups=tuple(rng.integers(4, 9, 2)),
        levels=int(rng.integers(2, 4)),
        assignment=assignment,
        images=int(rng.integers(6, 9) if assignment == "pictures" else rng.integers(2, 7)),
        repetitions=int(rng.integers(1, 3)),
        missing=rng.uniform(0.05, 0.3),
    )
    comparison = [
        Comparison("condition"),
        Comparison("condition", ["b", "a"], adjust=["age"]),
        Comparison("group"),
        Comparison("condition", interaction="group"),
        Comparison(slope="age"),
    ][seed % 5]
    size = rng.choice([0, 1.5, 3])

    def dose(trials, rng):
        is_first = trials["level"] == 0 if "condition" in (comparison.factor,) else 1
        of_people = trials["group"] == 0 if "group" in (comparison.factor, comparison.interaction) else 1
        by_age = (trials["age"] - 18) / 20 if comparison.slope else 1
        return size * is_first * of_people * by_age * rng.uniform(0.3, 1.7, 99)[trials["image"]]

    return Design(layout, comparison, {"place": dose, "pace": lambda trials, rng: 0.1 * dose(trials, rng)})


def requests_of(study, comparison):
    shared = {"comparison": comparison, "shuffles": 199}
    on_rois = shared | {"rois": tuple(rois_of(study, 2))}
    only = ("mean_duration_ms", "fixation_share", "time_to_first_ms", "first_fixation_ms")
    factors = tuple(filter(None, [comparison.factor or "group", comparison.interaction]))
    return {
        "compare": analysis.CompareRequest(**shared),
        "maps": analysis.MapsRequest(**shared, sigma_deg=3),
        "measures": analysis.MeasuresRequest(**on_rois, only=only),
        "roi": analysis.RoiRequest(**on_rois, margins_px=(-30, 0, 30)),
        "scanpaths": analysis.ScanpathsRequest(**on_rois),
        "time course": analysis.CourseRequest(**shared, bin_ms=800),
        "ROI course": analysis.RoiCourseRequest(**on_rois, bin_ms=400),
        "gridmap": analysis.GridRequest(**shared, side_cells=5),
        "model": analysis.ModelRequest(
            comparison=comparison.filters_only, outcome="mean_duration_ms", factors=factors
        ),
    }


@cache
def results_of(seed):
    design = random_design(seed)
    study, results = design.study(seed), {}
    for name, request in requests_of(study, design.comparison).items():
        with suppress(GazediffError):
            results[name] = request.run(study, silent)
    assert {"measures", "roi", "model"} <= results.keys()
    return results


def tables_of(result):
    return [result.table, *result.more_tables.values()]


def findings_of(result):
    margins = [each for area in getattr(result, "areas", ()) for each in area.findings]
    others = ("findings", "follow_up_findings", "transitions")
    entropy = [result.entropy] if hasattr(result, "entropy") else []
    return [*margins, *entropy, *(each for name in others for each in getattr(result, name, ()))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_difference_is_that_of_its_means(seed):
    results = results_of(seed)
    findings = [each for result in results.values() for each in findings_of(result) if each.is_estimated]
    assert findings
    for each in (own for own in findings if own.term.is_signed):
        step = -np.diff(each.at)[0] if each.term.is_slope else 1
        assert each.term.effect_of(np.array(each.means)) == pytest.approx(each.difference * step, abs=1e-6)
        assert each.ci is None or np.mean(each.ci) == pytest.approx(each.difference, abs=1e-6)
    if (grid := results.get("gridmap")) and not (grid.term.is_slope or grid.term.adjust):
        for image in grid.stimuli:
            assert image.difference == pytest.approx(grid.term.effect_of(image.means))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_verdict_agrees_with_the_p_beside_it(seed):
    for name, result in results_of(seed).items():
        for table in (each for each in tables_of(result) if "verdict" in each):
            general, own = table["p_population"].astype(float), table["p_adjusted"]
            assert (general[table["verdict"] == Verdict.DIFFERS] <= 0.05).all(), name
            assert (own[table["verdict"] == Verdict.IN_SAMPLE] <= 0.05).all(), name
            is_none = table["verdict"] == Verdict.NO_EVIDENCE
            assert (own[is_none] > 0.05).all(), name
            assert not (general[is_none] <= 0.05).any(), name
        if isinstance(result, Tested) and (first_p := re.search(r"\(p ([=<>]) (\.\d+)", result.statement)):
            passes = float(first_p[2]) <= 0.05
            claims = not re.match("No |The evidence for", result.statement)
            assert claims == passes or "borderline" in result.statement, result.statement


def numbers_in(table):
    """Its values, also as percentages, and how many of its rows there are, and pass, and are distinct."""
    values = [float(each) for each in table.select_dtypes("number").to_numpy(float).ravel()]
    texts = [*map(str, table.columns), *table.select_dtypes(exclude="number").astype(str).to_numpy().ravel()]
    values += [as_number(each) for text in texts for each in NUMBER.findall(str(text))]
    groups = [table, *(own for name in ("roi", "measure") if name in table for _, own in table.groupby(name))]
    if {"roi", "measure"} <= {*table}:
        groups += [own for _, own in table.groupby(["roi", "measure"], dropna=False)]
    p_columns = [name for name in table.select_dtypes("number") if re.fullmatch(r"p(_\w+)?", name)]
    counts = [len(own) for own in groups] + [
        (own[name] <= 0.05).sum() for own in groups for name in p_columns
    ]
    known = pd.Series(values, dtype=float).abs().dropna()
    return np.r_[known, 100 * known, counts, table.astype(str).nunique()]


def as_number(text):
    return float(text.replace(",", "").replace("−", "-"))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_number_in_a_sentence_is_in_that_results_tables(seed):
    for name, result in results_of(seed).items():
        known = np.concatenate([numbers_in(each) for each in tables_of(result)])
        text = re.sub(
            r"\d+ more", "", STATED_RULES.sub("", f"{result.answer} {result.detail} {result.results()}")
        )
        for written in NUMBER.findall(text):
            digits, _, exponent = written.partition("e")
            last_place = 10.0 ** (as_number(exponent or "0") - len(digits.partition(".")[2]))
            is_there = np.abs(known - as_number(written)).min() <= 0.51 * last_place
            assert is_there, f"{name}: {written} in {text[max(0, text.index(written) - 80) :][:160]}"
