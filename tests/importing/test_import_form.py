"""Advice names each option in the words of the interface that is in use."""

import ast
import re

import pytest

from analysis import GazediffError, ImportSettings, open_study
from analysis._base.cache import private_folder
from analysis._base.interface import COMMAND, PYTHON, worded_for
from analysis._base.progress import silent
from analysis.importing.importer import SavedImport
from analysis.importing.options import OPTIONS, SWITCHES, as_role, option
from analysis.importing.roi_files import options as roi_options
from dashboard.jobs.tasks import AddTask, ImportTask
from dashboard.state.import_options import on_the_add_tab, on_the_import_tab, other_names_in, settings_from
from tests.support import ROOT

TABLE = "participant,stimulus,x,y,duration\nP1,park,150,200,200\nP1,park,300,250,250\n"


def test_other_names_join_the_roles():
    settings = settings_from({"other_names": "detail=aoi name; group = grp;"}, [("x", "px")])
    assert settings.columns == (("x", "px"), ("detail", "aoi name"), ("group", "grp"))


@pytest.mark.parametrize(
    ("name", "given", "python", "command", "page"),
    [
        (as_role, ["x"], 'columns={"x": COLUMN}', "--map x=COLUMN", "“x” under Columns"),
        (
            as_role,
            ["onset", "a t"],
            'columns={"onset": "a t"}',
            '--map onset="a t"',
            "“a t” as “onset” under Columns",
        ),
        (
            as_role,
            ["a b", "A"],
            'columns={"a b": "A"}',
            '--map "a b=A"',
            "“a b=A” in “Other names” under Columns",
        ),
        (option, ["screen_px"], "screen_px=(width, height)", "--screen WxH", "“Screen in pixels”"),
        (option, ["screen_px", "8x6"], "screen_px=(8, 6)", "--screen 8x6", "“Screen in pixels” set to “8x6”"),
        (
            option,
            ["coordinates", "norm"],
            'coordinates="norm"',
            "--coordinates norm",
            "“Positions are” set to “PsychoPy's norm units”",
        ),
        (roi_options.option, ["ignore_times"], "ignore_times=True", "--ignore-times", "“Ignore times”"),
    ],
)
def test_each_interface_has_its_own_words(name, given, python, command, page):
    for interface, words in (
        (worded_for(PYTHON), python),
        (worded_for(COMMAND), command),
        (on_the_import_tab(), page),
    ):
        with interface:
            assert name(*given) == words


def test_the_add_tab_says_where_to_find_what_it_lacks():
    with on_the_add_tab():
        assert option("design") == "“Design table”"
        assert option("skip_unmatched") == "“Leave out trials whose image has no picture”"
        assert option("screen_px") == "screen_px=(width, height) (in Python)"


def test_jobs_advise_in_their_tabs_words(load, tmp_path, gazediff):
    study = load({"p.csv": TABLE}, size_px=(600, 400))
    (new := tmp_path / "new.csv").write_text(TABLE.replace("P1", "P2").replace(",y,", ",up,"))
    with pytest.raises(GazediffError, match="“y” under Columns"):
        ImportTask(SavedImport((new,), ImportSettings()), tmp_path / "out").run(study, silent)
    with pytest.raises(GazediffError, match="“y=COLUMN” in “Other names” under Columns"):
        AddTask((new,)).run(study, silent)
    assert "--map y=COLUMN." in gazediff("add", study.folder, new, fails=True)
    AddTask((new,), columns=other_names_in("y=up")).run(study, silent)
    assert open_study(study.folder).levels("participant") == ["P1", "P2"]


def test_an_upload_goes_by_its_own_name(load):
    (pictures := private_folder("uploads") / "batch" / "pictures").mkdir(parents=True)
    with on_the_import_tab(), pytest.raises(GazediffError, match=r"^pictures has no picture"):
        load({"p.csv": TABLE}, stimuli=pictures)


def test_no_error_about_an_upload_has_its_path(load):
    (pictures := private_folder("uploads") / "batch" / "damaged").mkdir(parents=True)
    (pictures / "park.png").write_text("no picture")
    for fail in (
        lambda: load({"p.csv": TABLE}, stimuli=pictures),
        (pictures / "gone" / "park.png").read_text,
    ):
        with pytest.raises(GazediffError, match=r"park\.png") as refusal, on_the_import_tab():
            fail()
        assert "batch" not in str(refusal.value)


def test_every_number_of_the_form_takes_a_decimal_comma():
    numbers = [name for name, each in OPTIONS.items() if each.hint == "N"]
    for name in (each for each in numbers if each not in ("screen_width_cm", "distance_cm")):
        assert settings_from({name: "2,5"}, ()) == settings_from({name: "2.5"}, ())
    screen = {"screen_px": "800x600", "screen_width_cm": "53,5", "distance_cm": "60,5"}
    settings = settings_from(screen | {"placement": "0,5; 0; 400; 300"}, ())
    assert (settings.screen_width_cm, settings.distance_cm) == (53.5, 60.5)
    assert settings.placement == (0.5, 0, 400, 300)


def test_saved_notes_are_the_same_from_any_interface(load):
    files = {"p.csv": TABLE, "other.ias": "RECTANGLE 1 10 10 90 90 door\n", "log.csv": "a,b\n1,2\n"}
    files["p.csv"] += "P1,lake,150,200,200\n"
    with on_the_import_tab():
        notes = load(files, size_px=(600, 400)).notes
    assert notes == load(files, size_px=(600, 400)).notes
    assert "--stimulus NAME (in `gazediff rois STUDY --add FILE`)" in " ".join(notes)


def test_advice_has_no_flag_of_its_own_and_names_only_options_that_exist():
    for path in (ROOT / "analysis/importing").rglob("*.py"):
        if path.name == "options.py" or "examples" in path.parts:
            continue
        known = roi_options.OPTIONS if "roi_files" in path.parts else OPTIONS | SWITCHES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant):
                assert not re.search(r"(?<!-)--[a-z]", str(node.value)), path
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "option":
                assert node.args[0].value in known, path
