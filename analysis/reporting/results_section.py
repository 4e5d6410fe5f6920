"""A paper's Results: the primary test, the confounds once, and the secondary tests, with tables and figures."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from analysis._base.words import capitalised, joined, p_value
from analysis.method.tested import Tested
from analysis.reporting.captions import Captions
from analysis.reporting.document import Document, Heading, Paragraph, Table
from analysis.reporting.findings import Findings, Section
from analysis.reporting.paper_tables import tables_for_text

Tests = dict[str, Tested[Any]]  # by heading


def add_results(document: Document, findings: Findings, captions: Captions) -> None:
    tests = {each.heading: each.result for each in findings.tests if isinstance(each.result, Tested)}
    document.add(Heading("Results", 1))
    primary = findings.primary
    if primary:
        document.add(Heading(f"{'Planned' if findings.planned else 'Primary'} test: {primary.heading}", 2))
        _add_analysis(document, primary, captions)
    _add_overview(document, findings, tests)
    _add_confounds(document, tests)
    for section in findings.analyses:
        if section is not primary:
            document.add(Heading(section.heading, 2))
            _add_analysis(document, section, captions)


def _add_analysis(document: Document, section: Section, captions: Captions) -> None:
    result = section.result
    texts = [text for text in result.results().split("\n\n") if text]
    if isinstance(result, Tested) and falls_with_confounds(result):
        texts[0] += " This result does not survive the check for confounds."
    tables = {
        title: Table(document.label("Table "), f"{section.heading}: {title.lower()}.", table)
        for title, table in tables_for_text(result).items()
    }
    figures = captions.in_text(section)
    pointers = [f"{table.label} gives the {title.lower()}." for title, table in tables.items()]
    pointers += [captions.pointer(each) for each in figures]
    document.add(*map(Paragraph, texts), Paragraph(" ".join(pointers)) if pointers else None)
    document.add(*tables.values(), *figures)


def falls_with_confounds(result: Tested[Any]) -> bool:
    return result.headline.passes and result.held_equal is not None and not result.held_equal.passes


def _add_overview(document: Document, findings: Findings, tests: Tests) -> None:
    if not tests:
        return
    rows = [
        {
            "Test": heading,
            "Participants": f"{result.people:,}",
            "Images": f"{result.images:,}",
            "Fixations": f"{result.fixations.kept:,}",
            "p": p_value(result.headline.deciding_p),
            "Outcome": str(result.headline.verdict),
        }
        for heading, result in tests.items()
    ]
    label = document.label("Table ")
    lines = [f"{label} lists each permutation test, with the data that it rests on."]
    primary = findings.primary and findings.primary.result
    passing = [heading for heading, result in tests.items() if result.headline.passes]
    if isinstance(primary, Tested) and not primary.headline.passes and passing:
        lines.append("Since the primary test did not pass, a secondary test that did is exploratory.")
    document.add(
        Heading("All tests", 2),
        Paragraph(" ".join([*lines, *findings.omissions])),
        Table(
            label, "The permutation tests.", pd.DataFrame(rows), "Each p is corrected within its own test."
        ),
    )


def _add_confounds(document: Document, tests: Tests) -> None:
    """Of the comparison that most tests share. A test of another has its row among those held equal."""
    checked = [result for result in tests.values() if result.balance]
    if not checked:
        return
    first = checked[0]
    document.add(Heading("Balance and confounds", 2))
    balance = Table(document.label("Table "), f"Balance over {first.comparison.describe()}.", _balance(first))
    confounded = {heading: result for heading, result in tests.items() if result.confounds}
    lines = [f"{balance.label} describes the levels by what else could differ between them."]
    if not confounded:
        document.add(Paragraph(f"{lines[0]} None of this met the criterion for a confound."), balance)
        return
    held = Table(
        document.label("Table "), "The tests with their confounds held equal.", _held_equal(confounded)
    )
    confounds = [each for result in confounded.values() for each in result.confounds]
    lines.append(f"The criterion for a confound was met by {_titles(confounds)}.")
    if tied := [each for each in confounds if each.is_inseparable]:
        lines.append(f"The effect cannot be told apart from that of {_titles(tied)} in this design.")
    if not any(result.held_equal for result in confounded.values()):
        document.add(Paragraph(" ".join(lines)), balance)
        return
    lines.append(f"{held.label} gives each affected test with its confounds held equal.")
    if fallen := [f"‘{heading}’" for heading, result in confounded.items() if falls_with_confounds(result)]:
        lines.append(f"{capitalised(joined(fallen, len(fallen)))} then no longer passed.")
    document.add(Paragraph(" ".join(lines)), balance, held)


def _titles(confounds: Sequence[Any]) -> str:
    titles = list(dict.fromkeys(each.title for each in confounds))
    return joined(titles, len(titles))


def _balance(result: Tested[Any]) -> pd.DataFrame:
    """A row for each level, since there can be many."""
    columns = [result.term.cells, *(each.by_cell for each in result.balance)]
    headings = ["Level", *(capitalised(each.title) for each in result.balance)]
    return pd.DataFrame(zip(*columns, strict=True), columns=headings)


def _held_equal(tests: Tests) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Test": heading,
            "Confounds": _titles(result.confounds),
            "p": p_value(result.headline.deciding_p),
            "p, held equal": p_value(result.held_equal.deciding_p) if result.held_equal else "not possible",
        }
        for heading, result in tests.items()
    )
