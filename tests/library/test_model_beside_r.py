"""`model` against what lmerTest and emmeans gave for its own R code. `benchmarks.lmer` makes the fixtures."""

import json
import shutil
import subprocess
from functools import cache

import pytest

from benchmarks.lmer import CASES, FIXTURES, answers_of_r, beside_r, real_study
from tests.support import shared


@cache
def real(name):
    shared(f"data/{name}")
    return real_study(name)


def assert_agreement(result, answers):
    for kind, (ours, theirs) in beside_r(result, answers).items():
        assert ours == pytest.approx(theirs, rel=1e-3, abs=1e-4), kind


@pytest.mark.parametrize("name", CASES)
def test_f_df_means_and_contrasts_are_those_of_r(name):
    result, answers = CASES[name].result(real), json.loads((FIXTURES / f"{name}.json").read_text())
    assert result.formula == answers["formula"]
    assert_agreement(result, answers)


def test_the_r_code_runs_whatever_the_names():
    packages = "library(lmerTest); library(emmeans); library(jsonlite)"
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", packages], capture_output=True).returncode
    ):
        pytest.skip("needs R, with lmerTest, emmeans and jsonlite")
    result = CASES["awkward_names"].result()
    assert_agreement(result, answers_of_r(result))
