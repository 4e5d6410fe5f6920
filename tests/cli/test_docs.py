"""The manual is true: its examples print what it shows, and what it names exists.

Blocks marked `text` need the reader's own files.
"""

import argparse
import importlib
import inspect
import pkgutil
import re
import shlex
from dataclasses import fields
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import analysis
from dashboard import pages
from dashboard.cli.main import build_parser, main
from dashboard.components import frame
from dashboard.components.terms import definitions
from tests.support import AB, ROOT, study_of, table_of, within

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.glob("*.md"))
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def examples(page):
    return [block for block in FENCED.findall(text_of(page)) if block[0] in ("sh", "python", "output")]


def section(page, heading):
    return text_of(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows_of(text):
    """The cells of each table's rows."""
    rows = [line for line in text.splitlines() if line.startswith("| ") and "`" in line]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in rows]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def shows(printed, excerpt):
    """Whatever the line breaks. `...` stands for anything."""
    pieces = (re.escape(" ".join(piece.split())) for piece in excerpt.split("..."))
    return re.search(".*?".join(pieces), " ".join(printed.split())) is not None


def run_command(line):
    _, *words = shlex.split(line, comments=True)
    assert main(words) == 0, line
    if "--out" in words:
        out = Path(words[words.index("--out") + 1])
        if words[0] == "report":
            assert "Simulated" in (out / "report.html").read_text(encoding="utf-8")
        else:
            assert len(analysis.open_study(out).fixations)


def run_examples(page, capsys):
    """Returns the names that its Python defines."""
    names, printed = {"__name__": "__main__"}, ""
    for language, code in examples(page):
        if language == "output":
            assert shows(printed, code), f"{page} shows\n{code}\nbut its example prints\n{printed}"
            continue
        if language == "python":
            exec(code, names)
        else:
            for line in code.replace("\\\n", " ").splitlines():
                run_command(line)
        printed = capsys.readouterr().out
    return names


@pytest.mark.parametrize("name", [page.name for page in PAGES if examples(page)])
def test_examples_print_what_the_manual_shows(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(name, capsys)


def test_the_example_of_a_new_method_counts_and_is_stored(capsys, tmp_path):
    request = run_examples("code.md", capsys)["CountRequest"](comparison=AB, left_of_px=300)
    table = table_of(within(4, 1))
    study = analysis.save_study(study_of(table), tmp_path / "study")
    request.run(study)
    assert request.stored(study).by_image == {"scene": (table["x"] < 300).sum()}


def test_the_notebook_finds_its_effect_and_writes_a_report_without_dash(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(DOCS / "notebook.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    loaded = "import sys; print(sorted({'analysis', 'dash', 'dashboard', 'torch'} & {*sys.modules}))"
    notebook.cells.append(nbformat.v4.new_code_cell(loaded))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": str(tmp_path)}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert outputs[-1].text.strip() == "['analysis']"
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 2
    printed = "".join(output.get("text", "") for output in outputs)
    assert shows(printed, "dwell time ... differs between sound and silence")
    page = (tmp_path / "report/report.html").read_text(encoding="utf-8")
    assert "Gaze differs between sound and silence" in page
    assert "Simulated" in page


def options_by_command():
    (commands,) = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    return {
        name: {flag for action in parser._actions for flag in action.option_strings} - {"-h", "--help"}
        for name, parser in commands.choices.items()
    }


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def test_the_manual_has_every_command_and_option_and_no_other():
    real = options_by_command()
    usages = [usage for row in rows_of(text_of("command-line.md")) for usage in quoted(row[0])]
    listed = {usage.split()[1]: flags_in(usage) for usage in usages if usage.startswith("gazediff ")}
    assert listed.keys() == real.keys()
    for command, flags in listed.items():
        assert flags <= real[command], command
    assert set().union(*real.values()) - flags_in(" ".join(map(text_of, PAGES))) == set()


def test_the_json_has_the_keys_that_the_manual_lists(demo, gazediff, tmp_path):
    (two_rois := tmp_path / "rois.csv").write_text(
        "stimulus,name,shape,cx,cy,rx,ry\nbells,left,ellipse,200,200,150,150\nbells,right,ellipse,550,300,150,150"
    )
    rest = "--where", "stimulus=bells", "--shuffles", 99, "--json"
    for command, key, holds in rows_of(section("command-line.md", "JSON")):
        if command:
            few = ("--stimulus", "bells", "--runs", 1) if command == "`check`" else ()
            term = ("--rois", two_rois) if "without a term" in command else ("--by", "condition")
            content = gazediff(*quoted(command), demo.folder, *term, *rest, *few)
        value = content
        for name in quoted(key)[0].split("."):
            value = value[name]
            value = value[0] if isinstance(value, list) and value else value
        assert [name for name in quoted(holds) if name not in value] == [], key


def test_python_takes_the_arguments_that_the_manual_lists():
    settings = {each.name for each in fields(analysis.ImportSettings)}
    cells = " ".join(
        row[0] for heading in ("Studies", "Methods") for row in rows_of(section("python.md", heading))
    )
    calls = dict(re.findall(r"`(\w+)\((.*?)\)`", cells))
    assert {name for name in analysis.__all__ if inspect.isfunction(getattr(analysis, name))} <= calls.keys()
    for name, arguments in calls.items():
        signature, given = inspect.signature(getattr(analysis, name)), arguments.split(", ")
        positional = [each for each in given if not each.endswith("=")]
        keywords = {each.removesuffix("=") for each in given if each.endswith("=")}
        signature.bind(*positional, **dict.fromkeys(keywords))
        assert positional == list(signature.parameters)[: len(positional)], name
        assert keywords <= signature.parameters.keys() | settings, name


def test_the_glossary_defines_every_pages_terms_in_plain_text():
    for module in pkgutil.iter_modules(pages.__path__, "dashboard.pages."):
        importlib.import_module(module.name)
    used = {name for page in frame.PAGES.values() for name in page.terms}
    assert "ROI" in used
    assert used - definitions().keys() == set()
    assert [name for name, text in definitions().items() if re.search(r"[`*\[]", text)] == []
    assert list(definitions()) == sorted(definitions(), key=str.lower)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_their_anchors_lead_somewhere():
    broken = []
    for page in [ROOT / "README.md", ROOT / "CHANGELOG.md", DOCS / "notebook.ipynb", *PAGES]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", FENCED.sub("", text_of(page))):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name} links to {path}#{anchor}")
    assert broken == []
