"""A whole report: page, deck, figures, tables, text and script."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from analysis._base.checked import checked
from analysis._base.errors import GazediffError
from analysis._base.progress import Reporter, progress_bar
from analysis.figures.exhibit import Exhibit
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.method.result import Result
from analysis.methods.summary import Summary
from analysis.question.comparison import Comparison
from analysis.reporting.abstract import scope_of
from analysis.reporting.findings import Findings, findings_of
from analysis.reporting.folder import file_stem, require_free, table_bytes, write_export
from analysis.reporting.manuscript import manuscript
from analysis.reporting.pins import Pin, pins_of
from analysis.reporting.script import reproducing_script
from analysis.study.model import Study
from analysis.study.rois.shapes import Roi

PAGE_FILE, DECK_FILE = "report.html", "slides.pptx"
TEXT_FILE, SCRIPT_FILE = "methods_and_results.txt", "reproduce.py"
Item = TypeVar("Item")


@dataclass(frozen=True)
class Report:
    results: tuple[Result[Any], ...]
    omissions: tuple[str, ...]  # what could not be run, and why
    files: tuple[str, ...]


def write_report(
    study: Study,
    comparison: Comparison,
    folder: str | PathLike[str],
    *,
    rois: Sequence[Roi] | None = None,
    names: Sequence[str] = (),
    union: bool = False,
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Report:
    """Write a report of every quick method, and of all else that was run or pinned for this comparison.

    folder: where it goes. Only files that an earlier report wrote are replaced.
    rois, names, union: as for `roi_sweep`.
    The other parameters are those of `compare`.
    """
    folder = checked("folder", folder, Path)
    require_free(folder, [PAGE_FILE, DECK_FILE, TEXT_FILE, SCRIPT_FILE])
    with progress_bar(report) as reporter:
        findings = findings_of(
            study, comparison, reporter, rois=rois, names=names, union=union, shuffles=shuffles, seed=seed
        )
        files = _files(findings, reporter)
    write_export(folder, files)
    return Report(findings.results, findings.omissions, tuple(sorted(files)))


def _files(findings: Findings, report: Reporter) -> dict[str, bytes]:
    # matplotlib and python-pptx would slow every import of the library.
    from analysis.reporting.deck import Slide
    from analysis.reporting.drawing import draw_all
    from analysis.reporting.page import report_page

    study, text = findings.study, manuscript(findings)
    named = _named((result.request.name, result) for result in findings.results)
    tables = {name: result.table for name, result in named.items()}
    tables |= _named(
        (f"{name}-{own}", table)
        for name, result in named.items()
        for own, table in result.more_tables.items()
    )
    files = {f"tables/{name}.csv": table_bytes(table, study) for name, table in tables.items()}
    slides = [
        Slide(_pinned(pin, study), pin.note, pin.scope(study))
        for pin in pins_of(study)
        if not pin.lack(study)
    ]
    if not slides:
        for section in findings.sections:
            scope = scope_of(
                study, None if isinstance(section.result, Summary) else section.result.comparison
            )
            slides += [Slide(each, "", scope) for each in section.of_all + section.by_image[:1]]
    exhibits = [each for section in findings.sections for each in section.exhibits]
    figures = _named((shown.name, shown) for exhibit in exhibits for shown in exhibit.figures)
    deck, drawn = draw_all(
        study, [each.figure for each in figures.values()], findings.subtitle, slides, report
    )
    previews = {}
    for (name, shown), each in zip(figures.items(), drawn, strict=True):
        files |= {f"figures/{name}.{kind}": content for kind, content in each.files.items()}
        previews[id(shown)] = each.preview
    paragraphs = [each for heading, own in text.items() for each in (heading, *own)]
    return files | {
        PAGE_FILE: report_page(findings, text, previews).encode(),
        DECK_FILE: deck,
        TEXT_FILE: "\n\n".join(paragraphs).encode() + b"\n",
        SCRIPT_FILE: reproducing_script(study, named).encode(),
    }


def _named(items: Iterable[tuple[str, Item]]) -> dict[str, Item]:
    """By file names that differ even where letter case is ignored."""
    named: dict[str, Item] = {}
    for name, item in items:
        stem, count = file_stem(name), 1
        while stem.casefold() in map(str.casefold, named):
            count += 1
            stem = f"{file_stem(name)}-{count}"
        named[stem] = item
    return named


def _pinned(pin: Pin, study: Study) -> Exhibit:
    try:
        return pin.exhibit(study)
    except GazediffError as error:
        return Exhibit("This pinned view has no result.", str(error))
