"""A whole report: page, deck, figures, tables, text and script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter, progress_bar
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.model.request import ModelRequest
from analysis.methods.model.result import ModelResult
from analysis.pipeline.request import Request
from analysis.pipeline.result import Result
from analysis.question.comparison import IDENTITY, Comparison
from analysis.reporting.address import comparable_factors, comparison_in
from analysis.reporting.document import DataFile
from analysis.reporting.findings import Findings, Section, findings_of
from analysis.reporting.folder import require_free, table_bytes, unique_stem, write_export
from analysis.reporting.manuscript import manuscript
from analysis.reporting.planned import is_test, planned_test
from analysis.reporting.script import reproducing_script
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

PAGE_FILE, DECK_FILE = "report.html", "slides.pptx"
TEXT_FILE, SCRIPT_FILE = "methods_and_results.txt", "reproduce.py"
WORD_FILE = "methods_and_results.docx"


@dataclass(frozen=True)
class Report:
    first: Result[Any]  # the test that leads it
    results: tuple[Result[Any], ...]
    omissions: tuple[str, ...]  # what could not be run, and why
    files: tuple[str, ...]


def write_report(
    study: Study,
    comparison: Comparison | None,
    folder: str | PathLike[str],
    *,
    leading: Request[Any] | None = None,
    other_runs: bool = False,
    rois: Sequence[Roi] | None = None,
    names: Sequence[str] = (),
    union: bool = False,
    margin_px: float = 0,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Report:
    """Write a report of the planned test, the current results and the pins, with a draft of the paper and slides.

    Parameters
    ----------
    {MeasuresRequest}
    comparison
        The question. None takes that of the leading or the planned test, or else the dashboard's first.
        `Comparison()` describes the study as it is, and so does None if the study has no factor.
    folder
        Where the report goes. Only files that an earlier report wrote are replaced.
    leading
        A test that comes before the overall one, such as a `ModelRequest`. Only a planned test goes first.
    other_runs
        Whether to also report this comparison's runs with other settings. The text counts them either way.

    Returns
    -------
    Report
        Its `results`, its `files`, and the `omissions` that could not be run.

    Examples
    --------
    >>> one_image = Comparison(where={"stimulus": "street"})
    >>> "report.html" in write_report(study, one_image, "report", rois=[]).files
    True
    """
    folder = checked("folder", folder, Path)
    require_free(folder, [PAGE_FILE, DECK_FILE, TEXT_FILE, WORD_FILE, SCRIPT_FILE])
    if leading is not None and not (isinstance(leading, Request) and is_test(leading)):
        raise GazediffError(f"leading must be a test's request, such as a ModelRequest, not {leading!r:.80}.")
    comparison = comparison or usual_comparison(study, leading or planned_test(study))
    settings: dict[str, Any] = {
        "rois": rois,
        "names": names,
        "union": union,
        "margin_px": margin_px,
        "shuffles": shuffles,
        "seed": seed,
    }
    with progress_bar(report) as reporter:
        findings = findings_of(study, comparison, reporter, leading, other_runs, **settings)
        files = _files(findings, reporter)
    write_export(folder, files)
    return Report(findings.tests[0].result, findings.results, findings.omissions, tuple(sorted(files)))


def usual_comparison(study: Study, leading: Request[Any] | None) -> Comparison:
    """The leading test's. A model has only filters, and is followed by tests of its first factor."""
    if leading is not None and leading.comparison.factor != IDENTITY:
        return leading.comparison
    factors = comparable_factors(study)
    if isinstance(leading, ModelRequest):
        factors = [name for name in leading.crossed if name in factors] or factors
    if not factors:
        return leading.comparison.without_term if leading else Comparison()
    usual = comparison_in({"by": factors[:1]}, study)
    return replace(leading.comparison, factor=usual.factor, levels=usual.levels) if leading else usual


def _files(findings: Findings, report: Reporter) -> dict[str, bytes]:
    # matplotlib, python-pptx and python-docx would slow every import of the library.
    from analysis.reporting.drawing import draw_all
    from analysis.reporting.page import report_page
    from analysis.reporting.slides import cover_of, slides_of
    from analysis.reporting.word import word_file

    study = findings.study
    named: dict[str, Section] = {}
    for section in findings.sections:
        named[unique_stem(section.result.request.name, named)] = section
    tables = _tables(named)
    document = manuscript(findings, [_as_shown(each) for each in tables])
    figures = [each.figure for each in document.panels]
    deck, drawn = draw_all(study, figures, cover_of(findings), slides_of(findings), report)
    files = {each.path: table_bytes(each.rows, study) for each in tables}
    for stem, section in named.items():
        if isinstance(section.result, ModelResult):
            files |= {f"r/{stem}/{name}": content for name, content in section.result.r_files.items()}
    previews = {}
    for shown, each in zip(document.panels, drawn, strict=True):
        files |= {f"figures/{shown.name}.{kind}": content for kind, content in each.files.items()}
        previews[shown.name] = each.preview
    return files | {
        PAGE_FILE: report_page(findings, document, previews).encode(),
        DECK_FILE: deck,
        TEXT_FILE: document.as_text().encode(),
        WORD_FILE: word_file(document, previews),
        SCRIPT_FILE: reproducing_script(study, {name: each.result for name, each in named.items()}).encode(),
    }


def _tables(sections: Mapping[str, Section]) -> list[DataFile]:
    """Every table of every result. `sections` are by the name of their main table's file."""
    files, stems = [], list(sections)
    for stem, section in sections.items():
        files.append(DataFile(f"tables/{stem}.csv", section.heading, section.result.table))
        for name, rows in section.result.more_tables.items():
            stems.append(unique_stem(f"{stem}-{name}", stems))
            files.append(DataFile(f"tables/{stems[-1]}.csv", f"{section.heading}, {name}", rows))
    return files


def _as_shown(file: DataFile) -> DataFile:
    """The published bootstrap finds effects in noise. Its verdicts are for those who look for them in the file."""
    return replace(file, rows=file.rows.drop(columns="significant_as_published", errors="ignore"))
