"""A wheel and a git URL, installed outside the checkout, and a folder with the user's own analysis.py."""

import json
import os
import subprocess
import sys

import pytest
import requests

from tests.servers import TOKEN, Server
from tests.support import ROOT


def pip(*words):
    subprocess.check_call([sys.executable, "-m", "pip", *words, "-q", "--no-deps", "--no-build-isolation"])


@pytest.fixture(scope="module", params=["wheel", "git"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        pip("wheel", ROOT, "--wheel-dir", folder)
    elif not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    pip("install", next(folder.glob("*.whl"), f"git+{ROOT.as_uri()}"), "--target", folder / "site")
    return folder / "site"


@pytest.fixture
def own_folder(tmp_path):
    (tmp_path / "analysis.py").write_text("raise SystemExit('The file of the user was imported.')")
    return tmp_path


def test_an_installed_copy_does_the_main_job(site, own_folder):
    def printed(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=own_folder, env=environment, text=True)

    assert {path.name for path in site.glob("[!g]*")} == {"analysis", "bin", "dashboard"}
    assert str(site) in printed(sys.executable, "-P", "-c", "import analysis; print(analysis.__file__)")
    assert "region of interest" in printed(
        sys.executable, "-P", "-c", "from dashboard.components.terms import terms; print(terms(['ROI']))"
    )
    (gazediff,) = (site / "bin").iterdir()
    printed(gazediff, "demo", "--out", "demo")
    answer = json.loads(
        printed(gazediff, "compare", "demo", "--by", "condition", "--shuffles", "99", "--json")
    )
    assert len(answer["stimuli"]) == 10
    assert answer["overall"]["p"] <= 0.01


def test_an_installed_copy_serves_its_own_assets(site, demo):
    with (site / "analysis/_assets/style.css").open("a") as style:
        style.write("/* the installed copy */")
    with Server(demo.folder, PYTHONPATH=str(site)) as server, requests.Session() as browser:
        browser.get(f"{server.url}/?token={TOKEN}")
        assert "the installed copy" in browser.get(f"{server.url}/assets/style.css").text
        assert "Classification images" in browser.get(f"{server.url}/_dash-layout").text


def test_a_reports_script_runs_beside_the_users_own_analysis_py(report, own_folder):
    study, out = report
    (own_folder / "reproduce.py").write_bytes((out / "reproduce.py").read_bytes())
    printed = subprocess.check_output([sys.executable, "reproduce.py", study.folder], cwd=own_folder)
    assert b"p_adjusted" in printed
