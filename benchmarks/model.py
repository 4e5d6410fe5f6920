"""The mixed model's false alarms, power and speed, for docs/model.md.

Run: python -m benchmarks.model calibration [STUDIES] | logs [STUDIES] | speed | lmer
"""

import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from analysis import model, save_study
from analysis._base.words import ALPHA
from analysis.methods.model.r_code import SCRIPT_FILE
from analysis.reporting.folder import write_export
from benchmarks.lmer import study_of
from benchmarks.measuring import run_gazediff
from benchmarks.model_designs import DESIGNS, Trials, counterbalanced, each, grid, usual
from benchmarks.simulated import print_row, rates

_EFFECT = 0.4


def _passes(trials: Trials, pool_variances: bool = False) -> dict[str, float]:
    """Each effect's own test, without correction."""
    fit = trials.model(pool_variances).fit(trials.values)
    levels = {name: np.eye(codes.max() + 1) for name, codes in trials.factors.items()}
    pairs = {name: own[:, :1] - own[:, 1:] for name, own in levels.items()}
    questions = {name: {name: own} for name, own in pairs.items()} | {":".join(pairs): pairs}
    if trials.covariate is not None:
        questions["covariate"] = {"x": np.array([0.0, 1.0])}
    return {name: fit.test(question).p <= ALPHA for name, question in questions.items()}


def claims(design: str, effect: float, seed: int, pool_variances: bool = False) -> dict[str, float]:
    return _passes(DESIGNS[design](np.random.default_rng([1, seed]), effect), pool_variances)


def calibration(studies: int) -> None:
    print_row("Design", "False alarms, %", "Pooled", "Power, %", "Pooled")
    for design in DESIGNS:
        cells = []
        for effect in (0, _EFFECT):
            for pool_variances in (False, True):
                found = 100 * rates(partial(claims, design, effect, pool_variances=pool_variances), studies)
                cells.append(", ".join(f"{rate:.1f}" for rate in found[: 1 if effect else None]))
        print_row(design, *cells)


def _plain_and_logged(effect: float, sd_of_log: float, seed: int) -> dict[str, float]:
    trials = counterbalanced(np.random.default_rng([2, seed]), effect)
    plain = replace(trials, values=np.exp(sd_of_log * trials.values))
    return {"plain": _passes(plain)["a"], "log": _passes(trials)["a"]}


def logs(studies: int) -> None:
    """What the logarithm gains on log-normal reaction times."""
    print_row("SD of the log", "Effect", "Plain", "Logged")
    for sd_of_log in (0.3, 0.6):
        for effect in (0, _EFFECT):
            print_row(
                str(sd_of_log), str(effect), *rates(partial(_plain_and_logged, effect, sd_of_log), studies)
            )


def three_factors(people: int, pictures: int) -> Trials:
    """2 x 2 x 2, all within both people and pictures, which gives the most random effects."""
    rng = np.random.default_rng(0)
    person, picture = grid(people, pictures)
    cell = (person + picture) % 8
    values = (
        usual(rng, person, picture, cell % 2, _EFFECT)
        + each(rng, 0.2, person, cell)
        + each(rng, 0.2, picture, cell)
    )
    return Trials(person, picture, {"a": cell % 2, "b": cell // 2 % 2, "c": cell // 4}, values)


def speed() -> None:
    """The whole command, on 60,000 trials."""
    shapes = {
        "a": counterbalanced(np.random.default_rng(0), _EFFECT, 200, 300),
        "a b c": three_factors(200, 300),
    }
    for factors, trials in shapes.items():
        with tempfile.TemporaryDirectory() as folder:
            study = save_study(study_of(trials), Path(folder) / "study")
            before = os.times()
            used = run_gazediff("model", study.folder, "--outcome", "score", "--factors", *factors.split())
        cpu_s = sum(os.times()[2:4]) - sum(before[2:4])  # The child's, as a user and in the system.
        print_row(f"200 people, 300 pictures, factors {factors}", used, f"{cpu_s:.1f} CPU s")


def beside_lmer() -> None:
    """CPU seconds. Ours include every table and the R code, and lmerTest's only the fit and `anova`."""
    study = study_of(three_factors(40, 96))
    model(study, "score")  # Loads scipy.
    start_s = time.process_time()
    result = model(study, "score", ["a", "b", "c"], pool_variances=True)
    ours_s = time.process_time() - start_s
    code = result.r_code.partition("print(effects)")[0].replace(
        "model <- lmer", "start <- proc.time()\nmodel <- lmer"
    )
    # With lmer's own optimiser and tolerance, which are quicker than those of our R code.
    code = code.replace(", control = control)", ")") + "cat((proc.time() - start)[[1]])"
    with tempfile.TemporaryDirectory() as folder:
        write_export(Path(folder), result.r_files | {SCRIPT_FILE: code.encode()})
        theirs_s = float(
            subprocess.run(["Rscript", SCRIPT_FILE], cwd=folder, capture_output=True, check=True).stdout
        )
    print_row(
        "40 people, 96 pictures, 2 x 2 x 2",
        f"{ours_s:.2f} s",
        f"lmerTest {theirs_s:.0f} s",
        f"1/{theirs_s / ours_s:.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["calibration", "logs", "speed", "lmer"])
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    arguments = parser.parse_args()
    parts = {"calibration": partial(calibration, arguments.studies), "logs": partial(logs, arguments.studies)}
    (parts | {"speed": speed, "lmer": beside_lmer})[arguments.part]()


if __name__ == "__main__":
    main()
