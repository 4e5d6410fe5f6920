"""Computers with and without torch."""

import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest
from packaging.requirements import Requirement

import run
from analysis import PRESETS, GazediffError, alexnet, save_study
from analysis._base import torch_check
from tests.support import AB, ROOT, study_of, table_of, within

OLD, NEW = f"{run.TORCH_BUILDS}/cu126", f"{run.TORCH_BUILDS}/cu130"


@pytest.mark.parametrize(
    ("system", "machine", "has_torch"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("linux", "ppc64le", False),
    ],
)
def test_torch_is_required_only_where_it_exists(system, machine, has_torch):
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    (torch,) = [each for each in map(Requirement, needed) if each.name == "torch"]
    assert torch.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == has_torch


@pytest.mark.parametrize(
    ("system", "cards", "index"),
    [
        ("win32", "8.9, 581.29\n", NEW),
        ("win32", "8.6, 560.94\n", OLD),
        ("win32", "6.1, 581.29\n", OLD),
        ("win32", "12.0, 572.16\n", NEW),
        ("win32", "6.1, 581.29\n8.9, 581.29\n", NEW),
        ("win32", "", None),
        ("win32", "No devices were found\n", None),
        ("linux", "9.0, 580.65.06\n", None),
        ("linux", "7.0, 535.104.05\n", OLD),
    ],
)
def test_the_build_of_torch_fits_the_card_and_its_driver(system, cards, index):
    assert run.torch_index(system, cards) == index


@pytest.fixture
def pip(monkeypatch):
    """Stands in for pip on a computer with an old card. Returns the installations that succeed."""

    def install(fails):
        done = []

        def call(command, **_):
            if not fails(command):
                done.append(command[len(run.PIP_INSTALL) :])
            return int(fails(command))

        monkeypatch.setattr(run.subprocess, "call", call)
        monkeypatch.setattr(run, "nvidia_cards", lambda: "6.1, 560.94\n")
        run.install_packages("")
        return done

    return install


def test_the_gpus_build_comes_first_and_else_the_usual_one(pip):
    assert pip(lambda _: False) == [["--upgrade", "--index-url", OLD, "torch>=2.9"], ["--editable", "."]]
    assert pip(lambda command: OLD in command) == [["torch>=2.9"], ["--editable", "."]]


def test_where_there_is_no_torch_the_rest_is_installed(pip, capsys):
    others, own = pip(lambda command: any(word.startswith("torch") for word in command))
    assert {"numpy", "dash"} <= {Requirement(each).name for each in others}
    assert own == ["--no-deps", "--editable", "."]
    assert "without torch" in capsys.readouterr().err


WITHOUT_TORCH = """
import sys

class NoTorch:
    def find_spec(self, name, *_):
        if name == "torch":
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, NoTorch())
from dashboard.cli.main import main

asked = [sys.argv[1], "--by", "condition", "--shuffles", "9"]
commands = (["doctor"], ["alexnet", *asked], ["compare", *asked], ["check", *asked, "--only", "alarms", "--runs", "10"])
print([main(words) for words in commands])
"""


def test_without_torch_only_alexnet_is_refused(tmp_path):
    study = save_study(study_of(table_of(within(4, 2))), tmp_path / "study")
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, study.folder], capture_output=True, encoding="utf-8"
    )
    assert ran.stdout.splitlines()[-1] == "[0, 1, 0, 0]", ran.stderr
    assert "AlexNet needs torch, which is not installed" in ran.stdout
    assert "gazediff: AlexNet needs torch, which is not installed" in ran.stderr


def test_trained_networks_open_without_torch(tmp_path, monkeypatch):
    study = save_study(study_of(table_of(within(3, 2))), tmp_path / "study")
    tiny = replace(PRESETS["quick"], training_pictures=2, batch_size=2, epochs=1)
    trained = alexnet(study, AB, preset=tiny, shuffles=9)
    monkeypatch.setattr(torch_check, "torch_problem", lambda: "There is no torch.")
    assert alexnet(study, AB, preset=tiny, shuffles=9).table.equals(trained.table)
    with pytest.raises(GazediffError, match="There is no torch"):
        alexnet(study, AB, preset=tiny, shuffles=9, seed=1)


def test_a_torch_that_does_not_load_is_named_with_its_cause(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise OSError('c10.dll is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    assert "does not load (c10.dll is missing)" in torch_check.torch_problem()
