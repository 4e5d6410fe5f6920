"""A paper's Method. Each result brings its own paragraphs, and what several share is said once."""

import platform
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from analysis._base.version import __version__
from analysis._base.words import counted, joined
from analysis.methods.compare.result import DecodingResult
from analysis.methods.heatmaps import Heatmaps
from analysis.methods.summary import to_add
from analysis.pipeline.request import Request
from analysis.pipeline.sentences import not_tested
from analysis.pipeline.tested import Tested
from analysis.question.covariates import title_of
from analysis.question.selection import NO_DEGREES, select
from analysis.reporting.abstract import plain_title
from analysis.reporting.contents import columns_of_roles
from analysis.reporting.document import Document, Heading, Paragraph
from analysis.reporting.findings import Findings, Section

# The paragraphs of the study's own summary.
_OF_THE_STUDY = ("Participants", "Apparatus", "Data processing")


def add_method(document: Document, findings: Findings) -> None:
    document.add(Heading("Method", 1))
    headings = iter(_OF_THE_STUDY)
    for text in findings.summary.result.methods().split("\n\n"):
        heading = next(headings, None)
        document.add(Heading(heading, 2) if heading else None, Paragraph(text))
    document.add(Heading("Statistical analysis", 2), Paragraph(_plan(findings)))
    if not findings.comparison.has_term:
        document.add(Paragraph(_description(findings)))
    elif any(isinstance(each, Tested) for each in findings.results):
        document.add(Paragraph(_question(findings)))
    if columns := columns_of_roles(findings.study, findings.settings):
        document.add(Paragraph(_roles(columns, findings)))
    for sections, texts in _by_owners(findings.analyses).items():
        run_in = _names(sections, findings.analyses)
        document.add(*(Paragraph(text, "" if index else run_in) for index, text in enumerate(texts)))
    document.add(Paragraph(_software(), "Software"))


def _names(sections: Sequence[Section], of_all: Sequence[Section]) -> str:
    if len(sections) > 1 and list(sections) == list(of_all):
        return "All analyses"
    rest = [f"‘{each.heading}’" for each in of_all if each not in sections]
    if len(rest) < len(sections) - 1:
        return f"All analyses but {joined(rest, len(rest))}"
    return "; ".join(each.heading for each in sections)


def _by_owners(sections: Sequence[Section]) -> dict[tuple[Section, ...], list[str]]:
    """Each paragraph once, under the analyses that it is true of: single ones first, and all of them last."""
    owners: dict[str, list[Section]] = defaultdict(list)
    for section in sections:
        for text in dict.fromkeys(_paragraphs(section)):
            owners[text].append(section)
    groups: dict[tuple[Section, ...], list[str]] = defaultdict(list)
    for text, own in owners.items():
        groups[tuple(own)].append(text)
    return dict(sorted(groups.items(), key=lambda group: len(group[0])))


def _paragraphs(section: Section) -> list[str]:
    result = section.result
    texts = [*result.methods().split("\n\n"), *result.notes, *not_tested(result.not_tested)]
    # Heatmaps that stand for several images have the count of the first alone.
    is_of_several = isinstance(result, Heatmaps) and not (
        result.comparison.has_term or result.request.stimulus
    )
    texts.append(result.fixations.describe() if result.fixations.kept and not is_of_several else "")
    return [text for text in texts if text not in ("", NO_DEGREES)]  # The apparatus has that one.


def _roles(columns: Sequence[str], findings: Findings) -> str:
    has_maps = any(isinstance(each, DecodingResult) for each in findings.results)
    maps = " The overall test and the maps take no ROIs, so a preference for what changes its place can cancel in them."
    return f"The ROIs varied from trial to trial with {joined(list(columns), 12)}.{maps * has_maps}"


def _description(findings: Findings) -> str:
    limits = findings.comparison.limits
    only = f" Only these data counted: {joined(limits, len(limits))}." if limits else ""
    together = ", with the levels of every factor taken together" if findings.study.factors else ""
    return f"We described the gaze as it is{together}.{only}"


def _question(findings: Findings) -> str:
    comparison = findings.comparison
    term, limits = select(findings.study, comparison).term, comparison.limits
    who = "We" if isinstance(findings.tests[0].result, Tested) else "We also"
    lines = [f"{who} asked whether {term.claim()}."]
    if not term.is_slope:
        lines.append(f"The levels of {term.column} were {joined(list(term.levels), 12)}.")
    if term.other:
        lines.append(f"The levels of {term.other} were {joined(list(term.other_levels), 12)}.")
    if limits:
        lines.append(f"Only these data counted: {joined(limits, len(limits))}.")
    if comparison.item:
        lines.append(f"The images are versions of the items named by {comparison.item}.")
    if comparison.aligned:
        lines.append("The images were taken to share a layout, so their fixations went into one common map.")
    if term.adjust:
        lines.append(f"Linear regression held equal: {', '.join(map(title_of, term.adjust))}.")
    lines.append("Differences were computed from unrounded means.")
    return " ".join(lines)


def _plan(findings: Findings) -> str:
    """Trying settings until one passes would find effects in noise, so the reader is told of every run."""
    primary, secondary = findings.primary, len(findings.tests) - bool(findings.primary)
    if primary is None:
        lines = ["The planned test has no result, so there is no primary test."]
    elif findings.only_describes:
        others = ["Each test is corrected only within itself."] if secondary else []
        return " ".join(["No test was marked as planned.", *others, *_other_runs(findings)])
    elif findings.planned:
        lines = [
            f"The primary test, ‘{primary.heading}’, was planned {to_add('when, and where it was registered')}."
        ]
    else:
        lines = [f"No test was marked as planned. We treat ‘{primary.heading}’ as the primary test."]
    if secondary == 1:
        lines.append("The one other test is secondary, and is corrected only within itself.")
    elif secondary:
        lines.append(
            f"The other {secondary} tests are secondary: each is corrected within itself, but not for the others."
        )
    return " ".join([*lines, *_other_runs(findings)])


def _other_runs(findings: Findings) -> list[str]:
    contents, lines = findings.contents, []
    reported = [each.request for each in findings.results]
    shown = [each for each in contents.other_runs if each in reported]
    unshown = [each for each in contents.other_runs if each not in reported]
    if shown:
        lines.append(f"The secondary tests include {_runs(shown, 'with other settings')}.")
    unreported = [
        unshown and _runs(unshown, "of this comparison with other settings"),
        contents.earlier_runs
        and _runs(contents.earlier_runs, "of this comparison on earlier versions of the ROIs or the data"),
        contents.other_comparisons and f"tests of {counted(contents.other_comparisons, 'other comparison')}",
    ]
    if texts := [each for each in unreported if isinstance(each, str)]:
        lines.append(f"We also made, and do not report, {joined(texts)}.")
    return lines


def _runs(requests: Sequence[Request[Any]], how: str) -> str:
    counts = Counter(map(plain_title, requests))
    return (
        f"{counted(len(requests), 'run')} {how} ({'; '.join(f'{title}: {n}' for title, n in counts.items())})"
    )


def _software() -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "scikit-learn"))
    return f"Analyses used gazediff {__version__} (Python {platform.python_version()}, {versions})."
