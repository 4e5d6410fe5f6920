"""What Windows and macOS do differently, as far as any system can play it."""

import codecs
import hashlib
import io
import re
import ssl
import sys
import unicodedata
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import psutil
import pytest
import requests
from PIL import Image

from analysis import GazediffError, import_study, open_study, read_rois, save_study
from analysis._base.progress import silent
from analysis.importing.examples import download
from analysis.study.csv_text import csv_bytes
from dashboard.cli.main import build_parser
from dashboard.jobs.family import ending_family
from dashboard.state.paths import typed_path
from tests.importing.made_up import session
from tests.servers import TOKEN, Server
from tests.support import eventually, study_of, table_of, within

POISONED = """
import mimetypes
for suffix in (".js", ".css", ".svg"):
    mimetypes.add_type("text/plain", suffix)
from dashboard.cli.main import main
main()
"""


def test_scripts_and_styles_keep_their_types_whatever_the_system_calls_them(demo):
    command = [sys.executable, "-c", POISONED, "serve", demo.folder, "--no-browser"]
    with Server(command=command) as server, requests.Session() as browser:
        page = browser.get(f"{server.url}/?token={TOKEN}").text
        served = {
            (
                Path(path).suffix,
                re.search(r"/([\w+]+)", browser.get(server.url + path).headers["Content-Type"])[1],
            )
            for path in re.findall(r'(?:src|href)="(/[^"?]+)', page)
        }
    assert served == {(".js", "javascript"), (".css", "css"), (".svg", "svg+xml")}


LAUNCHER = "import subprocess, sys; subprocess.call([sys.executable, '-c', *sys.argv[1:]])"
WORKER = "import sys, time; open(sys.argv[1], 'w').close(); time.sleep(300)"


@pytest.mark.parametrize("fails", [False, True])
def test_a_worker_behind_a_launcher_stands_still_and_then_dies(tmp_path, fails):
    launcher = psutil.Popen([sys.executable, "-c", LAUNCHER, WORKER, tmp_path / "begun"])
    eventually((tmp_path / "begun").exists)
    family = [launcher, *launcher.children(recursive=True)]
    with pytest.raises(OSError, match="full") if fails else nullcontext(), ending_family(launcher):
        eventually(lambda: all(each.status() == psutil.STATUS_STOPPED for each in family))
        if fails:
            raise OSError("The disk is full.")
    assert len(family) > 1
    assert all(has_ended(each) for each in family)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_ending_a_process_that_is_gone_is_no_error():
    process = psutil.Popen([sys.executable, "-c", ""])
    process.wait()
    with ending_family(process):
        assert has_ended(process)


@pytest.mark.parametrize("pasted", ['"my data"', " 'my data'\n", "“my data”", 'my data"', "my data"])
def test_a_pasted_path_loses_its_quotation_marks(pasted):
    assert typed_path(pasted) == Path("my data")


def test_marks_that_belong_to_a_name_stay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("'pilot'").mkdir()
    for name in ("'pilot'", "the students'", "~$open in Excel.xlsx"):
        assert typed_path(name) == Path(name)
    assert typed_path('"~/data"') == Path.home() / "data"


def test_every_path_of_every_command_may_be_pasted():
    parser = build_parser()
    given = parser.parse_args(["report", '"a b"', "--by", "c", "--out", '"d e"', "--rois", "'f'"])
    assert (given.study, given.out, given.rois) == (Path("a b"), Path("d e"), Path("f"))
    assert parser.parse_args(["import", '"g"', '"h"']).files == [Path("g"), Path("h")]


def test_an_exported_table_tells_excel_its_encoding_and_can_be_imported(tmp_path):
    content = csv_bytes(pd.DataFrame({"participant": ["Zoë"], "stimulus": ["=café"], "x": [1.5], "y": [2]}))
    assert content == codecs.BOM_UTF8 + "participant,stimulus,x,y\nZoë,'=café,1.5,2\n".encode()
    (tmp_path / "table.csv").write_bytes(content)
    study = import_study(tmp_path / "table.csv", tmp_path / "study", size_px=(10, 10))
    assert (study.levels("participant"), list(study.stimuli)) == (["Zoë"], ["=café"])


@pytest.mark.parametrize("clutter", [".DS_Store", "desktop.ini", "Thumbs.db"])
def test_a_folder_with_only_the_systems_own_files_is_empty(tmp_path, clutter):
    (tmp_path / clutter).write_bytes(b"\0")
    save_study(study_of(table_of(within(2, 2))), tmp_path)
    assert len(open_study(tmp_path).fixations) == 32
    assert (tmp_path / clutter).exists()


def test_a_decomposed_file_name_finds_its_image_for_rois(tmp_path):
    study = study_of(table_of(within(2, 2), stimuli=("café", "park")))
    path = tmp_path / unicodedata.normalize("NFD", "café.ias")
    path.write_text("RECTANGLE\t1\t10\t10\t50\t50\tcup\n")
    assert [roi.stimulus for roi in read_rois(path, study)] == ["café"]


@pytest.mark.parametrize("line", ["実験", "実験　　者", "テスト"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_shift_jis_line_in_the_header_changes_nothing(tmp_path, line, encoding):
    Image.new("RGB", (600, 400)).save(tmp_path / "café.png")
    body = session().replace("park", "café").encode(encoding)
    (tmp_path / "p.asc").write_bytes(f"** {line}\r\n".encode("shift_jis") + body)
    study = import_study(tmp_path / "p.asc", tmp_path / "study", stimuli=tmp_path)
    assert ([each.picture is not None for each in study.stimuli.values()], len(study.fixations)) == (
        [True],
        12,
    )


def test_an_edf_library_that_crashes_as_it_loads_is_no_damaged_file(tmp_path, monkeypatch):
    (tmp_path / "eyelinkio.py").write_text("import os; os._exit(9)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "p.edf").write_bytes(b"SR_RESEARCH_1000FILE")
    with pytest.raises(GazediffError, match="does not load on this computer"):
        import_study(tmp_path / "p.edf", tmp_path / "study", size_px=(10, 10))


def test_a_download_has_certificates_where_python_finds_none(tmp_path, monkeypatch):
    contexts = []
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    monkeypatch.setattr(
        download, "urlopen", lambda *_, context, **__: contexts.append(context) or io.BytesIO()
    )
    download.fetch_checked("https://files.invalid", {"empty": hashlib.sha256().hexdigest()}, tmp_path, silent)
    assert contexts[0].verify_mode == ssl.CERT_REQUIRED
    assert contexts[0].get_ca_certs()
