"""A paper's Results: the primary test, the confounds once, and the secondary tests, with tables and figures."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from analysis._base.words import counted, joined, p_equals, p_value
from analysis.inference.verdicts import Verdict
from analysis.pipeline.tested import Tested
from analysis.question.balance import Imbalance
from analysis.reporting.captions import Captions
from analysis.reporting.document import Document, Heading, Paragraph, Table
from analysis.reporting.findings import Findings, Section
from analysis.reporting.paper_tables import tables_for_text

Tests = dict[str, Tested[Any]]  # by heading
# A longer table would not fit on a page.
_MOST_ROWS = 36


def add_results(document: Document, findings: Findings, captions: Captions) -> None:
    tests = {each.heading: each.result for each in findings.tests if isinstance(each.result, Tested)}
    document.add(Heading("Results", 1))
    primary = findings.primary
    if primary:
        role = "" if findings.only_describes else f"{'Planned' if findings.planned else 'Primary'} test: "
        document.add(Heading(role + primary.heading, 2))
        _add_analysis(document, primary, captions)
    _add_overview(document, findings, tests)
    if findings.omissions:
        document.add(Heading("Analyses that could not be run", 2), *map(Paragraph, findings.omissions))
    _add_confounds(document, tests)
    for section in findings.analyses:
        if section is not primary:
            document.add(Heading(section.heading, 2))
            _add_analysis(document, section, captions)


def _add_analysis(document: Document, section: Section, captions: Captions) -> None:
    result = section.result
    texts = [text for text in result.results().split("\n\n") if text]
    tables, pointers = _tables(document, section)
    if isinstance(result, Tested) and result.falls_with_confounds:
        test = f"the test of {result.lead_claim}" if result.lead_claim else "this test"
        pointers.insert(0, f"With the confounds held equal, {test} no longer passed.")
    figures = captions.in_text(section)
    pointers += [captions.pointer(each) for each in figures]
    document.add(
        *map(Paragraph, texts), Paragraph(" ".join(pointers)) if pointers else None, *tables, *figures
    )


def _tables(document: Document, section: Section) -> tuple[list[Table], list[str]]:
    """The tables that fit on a page, and the sentences that point to them and to the longer ones."""
    tables, too_long = [], []
    printed: list[str] = []
    for each in tables_for_text(section.result):
        if len(each.texts) > _MOST_ROWS:
            too_long.append(f"The {each.title} take {len(each.texts):,} rows, and are among the full tables.")
        else:
            label = document.label("Table ")
            tables.append(Table(label, f"{section.heading}: {each.title}.", each.texts, each.note))
            printed.append(f"{label} {'' if printed else 'gives '}the {each.title}")
    return tables, [*([f"{joined(printed)}."] if printed else []), *too_long]


def _add_overview(document: Document, findings: Findings, tests: Tests) -> None:
    if not tests:
        return
    rows = [
        {
            "Test": heading,
            "Participants": f"{result.people:,}",
            "Images": f"{result.images:,}",
            "Fixations": f"{result.fixations.kept:,}",
            "p": p_value(result.lead_test.deciding_p),
            "Outcome": _outcome(result),
        }
        for heading, result in tests.items()
    ]
    label = document.label("Table ")
    lines = [f"{label} lists the tests of the comparison, with the data that each rests on."]
    primary = findings.primary and findings.primary.result
    passing = [heading for heading, result in tests.items() if result.headline.passes]
    if isinstance(primary, Tested) and not primary.headline.passes and passing:
        lines.append("Since the primary test did not pass, a secondary test that did is exploratory.")
    document.add(
        Heading("Summary of the tests", 2),
        Paragraph(" ".join(lines)),
        Table(
            label,
            "The tests of the comparison.",
            pd.DataFrame(rows),
            "Counts are of what each test could use. Each p is corrected within its own test.",
        ),
    )


def _outcome(result: Tested[Any]) -> str:
    """The verdict that goes with the p beside it."""
    test = result.lead_test
    if result.falls_with_confounds:
        return "Differs, but not with the confounds held equal"
    if test.verdict_p != test.deciding_p:
        return f"Not found in people in general; in these participants, {p_equals(test.verdict_p)}"
    if result.leads and not test.passes and test.verdict == Verdict.NO_EVIDENCE:
        return "Inconclusive"
    if result.names_images and test.verdict == Verdict.DIFFERS:
        return f"Holds for people in general, on {len(result.leads):,} of {counted(result.images, 'image')}"
    return (
        f"Holds {result.reach}" if test.verdict in (Verdict.DIFFERS, Verdict.IN_SAMPLE) else str(test.verdict)
    )


def _add_confounds(document: Document, tests: Tests) -> None:
    """The balance is that of the first test. The others' own are among their files."""
    checked = {heading: result for heading, result in tests.items() if result.balance}
    if not checked:
        return
    first_heading, first = next(iter(checked.items()))
    title, note = (
        "What else could differ between the levels.",
        f"These are plain means, in the trials of ‘{first_heading}’. Fixations beside the image count too.",
    )
    tables = [Table(document.label("Table "), title, _balance(first), note)]
    lines = [f"{tables[0].label} gives the balance of the design."]
    rows = [each for result in checked.values() for each in result.balance]
    if unbalanced := [each for each in rows if each.is_unbalanced]:
        lines.append(f"The levels were unbalanced in {_titles(unbalanced)}.")
    else:
        lines.append("Nothing met the criterion for a possible confound.")
    if tied := [each for each in rows if each.is_inseparable]:
        lines.append(f"The effect cannot be told apart from that of {_titles(tied)} in this design.")
    repeated = {
        heading: result for heading, result in checked.items() if result.held_lead or _separable(result)
    }
    if repeated:
        title = "The tests, repeated with what was unbalanced held equal."
        note = "A confound is what changed a verdict, or the estimate, when it was held equal."
        tables.append(Table(document.label("Table "), title, _held_equal(repeated), note))
        lines.append(f"{tables[1].label} gives the tests again with this held equal.")
        fallen = [f"‘{heading}’" for heading, result in repeated.items() if result.falls_with_confounds]
        lines += [f"{joined(fallen, len(fallen))} then no longer passed."] if fallen else []
    document.add(Heading("Balance and confounds", 2), Paragraph(" ".join(lines)), *tables)


def _separable(result: Tested[Any]) -> list[Imbalance]:
    return [each for each in result.confounds if not each.is_inseparable]


def _titles(rows: Sequence[Imbalance]) -> str:
    titles = list(dict.fromkeys(each.title for each in rows))
    return joined(titles, len(titles))


def _balance(result: Tested[Any]) -> pd.DataFrame:
    """A row for each level, since there can be many."""
    columns = [result.term.cells, *(each.by_cell for each in result.balance)]
    headings = [result.term.column, *(each.title for each in result.balance)]
    return pd.DataFrame(zip(*columns, strict=True), columns=headings)


def _held_equal(tests: Tests) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "Test": f"{heading}: {result.lead_claim}" if result.lead_claim else heading,
            "Held equal": joined(list(result.held_columns), len(result.held_columns)) or "not possible",
            "p": p_value(result.lead_test.deciding_p),
            "p, held equal": p_value(result.held_lead.deciding_p if result.held_lead else None),
            "Confounds": _titles(result.confounds) or "none",
            "No longer passing": joined(_lost_claims(result), 4) or None,
        }
        for heading, result in tests.items()
    )
    return rows.dropna(axis="columns", how="all").fillna("–")


def _lost_claims(result: Tested[Any]) -> list[str]:
    """The parts or measures that pass only as long as nothing is held equal."""
    held = result.held_claims or {}
    return [
        name for name, test in result.claims.items() if test.passes and name in held and not held[name].passes
    ]
