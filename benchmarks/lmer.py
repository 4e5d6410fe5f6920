"""Runs the R code that `model` prints, and keeps R's answers as fixtures, so that the tests need no R.

Run: python -m benchmarks.lmer [CASE...]. It needs Rscript, with lmerTest, emmeans and jsonlite.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis import Comparison, Ellipse, ModelResult, Roi, Study, import_study, model, study_from_table
from analysis.methods.model.r_code import SCRIPT_FILE
from benchmarks import model_designs as designs
from benchmarks.designs import SPOTS_PX, Design, Layout
from benchmarks.model_designs import Trials, each, grid, usual

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "lmer"
REAL_DATA = ROOT.parent / "shared" / "data"
_SAVE = """
columns <- function(table) Filter(is.numeric, as.data.frame(table))
jsonlite::write_json(list(
  versions = paste("lmerTest", packageVersion("lmerTest"), "emmeans", packageVersion("emmeans")),
  effects = if (exists("effects", inherits = FALSE)) cbind(effect = rownames(effects), columns(effects)),
  means = columns(summary(means)),
  contrasts = if (exists("families")) do.call(rbind, lapply(families, columns))
), "answers.json", digits = I(8), auto_unbox = TRUE, dataframe = "columns", null = "null")
"""


def study_of(trials: Trials, outcome: str = "score", **columns: Any) -> Study:
    """One fixation a trial, which carries the trial's numbers."""
    table = pd.DataFrame(
        {
            "participant": [f"P{code}" for code in trials.person],
            "stimulus": [f"image{code}" for code in trials.picture],
            "trial": np.arange(len(trials.person)),
            "x": 50,
            "y": 50,
            outcome: trials.values.round(6),
            **{name: [f"{name}{code}" for code in codes] for name, codes in trials.factors.items()},
            **({} if trials.covariate is None else {"load": trials.covariate.round(6)}),
            **columns,
        }
    )
    return study_from_table(table, size_px=(100, 100))


def _thinned(design: Callable[..., Trials], **sizes: int) -> Callable[[], Study]:
    """With a tenth of the trials missing, since balance would hide many a fault."""

    def study() -> Study:
        rng = np.random.default_rng(1)
        trials = design(rng, 0.3, **sizes)
        return study_of(trials.only(rng.random(len(trials.values)) > 0.1))

    return study


def _three_factors(rng: np.random.Generator, effect: float) -> Trials:
    person, picture = grid(18, 18)
    factors = {"a": (person + picture) % 3, "b": person // 9, "c": picture // 9}
    return Trials(person, picture, factors, usual(rng, person, picture, factors["a"], effect))


def _one_picture(rng: np.random.Generator, effect: float) -> Trials:
    person, a, b = grid(20, 2, 2)
    values = usual(rng, person, 0 * person, a, effect) + each(rng, 0.7, person, b)
    return Trials(person, 0 * person, {"a": a, "b": b}, values)


def _one_row_each(rng: np.random.Generator, effect: float) -> Trials:
    person = np.arange(30)
    return Trials(person, 0 * person, {"a": person % 3}, usual(rng, person, 0 * person, person % 3, effect))


def _competing_in_groups(rng: np.random.Generator, effect: float) -> Trials:
    """Three values share a trial in one group, and rise together in the other."""
    person, picture, a = grid(12, 8, 3)
    values = usual(rng, person, picture, a, effect)
    values += np.where(person % 2, -0.5, 0.5) * values.reshape(-1, 3).mean(axis=1).repeat(3)
    return Trials(person, picture, {"a": a, "b": person % 2}, values)


def _reaction_times() -> Study:
    rng = np.random.default_rng(2)
    trials = designs.with_covariate(rng, 0.3)
    sites = [f"site{code}" for code in trials.person % 3]
    return study_of(trials, rt=(600 * np.exp(0.3 * trials.values)).round(), site=sites)


def _awkward_names() -> Study:
    trials = designs.counterbalanced(np.random.default_rng(3), 0.3, 12, 9, levels=3)
    labels = np.array(['"); stop("', "=\\ü😀", "NA "])[trials.factors["a"]]
    return study_of(trials, "2 (größe)", function=labels)


def real_study(name: str) -> Study:
    size_px = {"wynn2020": (800, 600), "bujia2022": (1024, 768)}[name]
    with tempfile.TemporaryDirectory() as folder:
        imported = import_study(REAL_DATA / name / "fixations.csv.gz", Path(folder) / name, size_px=size_px)
        return Study(name, imported.fixations, imported.stimuli)


@dataclass(frozen=True)
class Case:
    """`study` makes a simulated study, or names a real one."""

    study: Callable[[], Study] | str
    factors: tuple[str, ...] = ("a",)
    outcome: str = "score"
    settings: dict[str, Any] = field(default_factory=dict)
    pool_variances: bool = True

    def result(self, real: Callable[[str], Study] = real_study) -> ModelResult:
        study = real(self.study) if isinstance(self.study, str) else self.study()
        return model(study, self.outcome, self.factors, pool_variances=self.pool_variances, **self.settings)


def _gaze() -> Study:
    return Design(Layout((8,), 2, images=6, repetitions=2), Comparison("condition")).study(1)


_ROIS = [
    Roi(f"scene{n}", f"spot{spot}", Ellipse(SPOTS_PX[spot][0], SPOTS_PX[spot][1], 90, 80))
    for n in range(6)
    for spot in range(3)
]
_AT_TEST = {"where": {"phase": "test"}}
CASES = {
    "two_levels": Case(_thinned(designs.counterbalanced)),
    "no_factor": Case(_thinned(designs.counterbalanced), ()),
    "three_factors": Case(_thinned(_three_factors), ("a", "b", "c")),
    "zero_or_one": Case(_thinned(designs.zero_or_one)),
    "three_pictures": Case(_thinned(designs.counterbalanced, pictures=3)),
    "one_picture": Case(_thinned(_one_picture), ("a", "b")),
    "one_row_each": Case(_thinned(_one_row_each)),
    "log_and_covariates": Case(_reaction_times, outcome="rt", settings={"covariates": ["load", "site"]}),
    "awkward_names": Case(_awkward_names, ("function",), "2 (größe)"),
    "default_four_levels": Case(_thinned(designs.counterbalanced, levels=4), pool_variances=False),
    "default_repeats": Case(_thinned(designs.repeats), pool_variances=False),
    "default_chosen": Case(_thinned(designs.chosen_levels), pool_variances=False),
    "default_covariate": Case(
        _thinned(designs.with_covariate), settings={"covariates": ["load"]}, pool_variances=False
    ),
    "default_one_picture": Case(_thinned(_one_picture), ("a", "b"), pool_variances=False),
    "default_groups": Case(_thinned(designs.noisy_small_group), ("a", "b"), pool_variances=False),
    "default_groups_one_row": Case(_thinned(_one_row_each), pool_variances=False),
    "default_rois": Case(_thinned(designs.roi_as_factor), ("a", "b"), pool_variances=False),
    "default_competing_groups": Case(_thinned(_competing_in_groups), ("a", "b"), pool_variances=False),
    "rois": Case(_gaze, ("condition", "roi"), "dwell_share", {"rois": _ROIS}),
    "default_trials": Case(_gaze, ("condition", "roi"), "dwell_share", {"rois": _ROIS}, pool_variances=False),
    "bujia2022_fixations": Case(
        "bujia2022", ("allowed",), "fixations", {"where": {"allowed": [2, 4, 8, 12]}}
    ),
    "bujia2022_found": Case("bujia2022", ("allowed",), "found"),
    "wynn2020_accuracy": Case("wynn2020", ("probe_type", "cue_ms"), "accuracy", _AT_TEST),
    "wynn2020_fixations": Case("wynn2020", ("cue_percent",), "fixations", _AT_TEST),
}


def answers_of_r(result: ModelResult) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in result.r_files.items():
            (folder / file).write_bytes(content + (_SAVE.encode() if file == SCRIPT_FILE else b""))
        subprocess.run(["Rscript", SCRIPT_FILE], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return json.loads((folder / "answers.json").read_text())


def beside_r(result: ModelResult, answers: dict[str, Any]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Our numbers and R's, by kind. R goes through cells with the first factor fastest, and we with the last."""
    pairs = {}

    def add(kind: str, ours: list[Any], table: dict[str, Any], *names: str) -> None:
        theirs = next(table[name] for name in names if name in table)
        pairs[kind] = np.array(ours, float), np.array(theirs, float).ravel()

    def in_r_order(levels: dict[str, str]) -> list[int]:
        return [result.levels[name].index(level) for name, level in reversed(levels.items())]

    if effects := answers["effects"]:
        # R puts covariates before interactions, and unit means and fixed pictures among them.
        ours = sorted(result.effects, key=lambda effect: len(effect.names))
        names = np.atleast_1d(effects["effect"])
        is_ours = [not ("unit.mean" in name or "stimulus" in name) for name in names]
        effects = {name: np.atleast_1d(values)[is_ours] for name, values in effects.items()}
        tests = [effect.test for effect in ours if effect.test]
        add("F", [test.F for test in tests], effects, "F value")
        add("p", [test.p for test in tests], effects, "Pr(>F)")
        if "DenDF" in effects:
            add("df of F", [test.df2 for test in tests], effects, "DenDF")
    means = sorted(result.means_by(*result.request.crossed), key=lambda mean: in_r_order(mean.levels))
    add("mean", [result.shown(mean.size.value) for mean in means], answers["means"], "emmean", "response")
    add("df of a mean", [mean.size.df for mean in means], answers["means"], "df")
    if table := answers["contrasts"]:
        families = list(dict.fromkeys((each.factor, *each.within) for each in result.contrasts))
        own = sorted(
            result.contrasts,
            key=lambda each: (families.index((each.factor, *each.within)), in_r_order(each.within)),
        )
        sizes = [each.size for each in own]
        add("contrast", [result.shown(size.value) for size in sizes], table, "estimate", "ratio")
        add("t", [size.value / (size.standard_error or np.nan) for size in sizes], table, "t.ratio")
        add("df of a contrast", [size.df for size in sizes], table, "df")
        add("adjusted p", [each.p_adjusted for each in own], table, "p.value")
        add("interval", [result.shown(size.ci[1]) for size in sizes if size.ci], table, "upper.CL")
    return pairs


def main() -> None:
    FIXTURES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or CASES:
        result = CASES[name].result()
        answers = answers_of_r(result)
        (FIXTURES / f"{name}.json").write_text(json.dumps({"formula": result.formula} | answers) + "\n")
        gaps = {
            kind: np.max(np.abs(ours - theirs) / np.maximum(np.abs(theirs), 1))
            for kind, (ours, theirs) in beside_r(result, answers).items()
        }
        print(name, *(f"{kind} {gap:.0e}" for kind, gap in gaps.items()), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
