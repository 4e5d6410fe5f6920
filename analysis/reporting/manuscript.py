"""A methods and results text in APA style, written from the results themselves."""

import platform
from collections import Counter
from importlib.metadata import version

from analysis._base.references import REFERENCES
from analysis._base.version import __version__
from analysis._base.words import joined, p_value
from analysis.method.sentences import not_tested, procedure
from analysis.method.tested import Tested
from analysis.methods.decoding.result import DecodingResult
from analysis.methods.summary import to_add
from analysis.question.balance import CRITERION
from analysis.question.covariates import title_of
from analysis.reporting.findings import Findings


def manuscript(findings: Findings) -> dict[str, list[str]]:
    """Paragraphs, by heading. The first result is the study's summary."""
    summary, *tests = findings.results
    texts = [summary.methods(), _design(findings.main), *(each.methods() for each in tests), _software()]
    results = [_balance(findings.main), *(each.results() for each in tests), _variants(findings)]
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    return {
        # What several analyses share is said once, after the last of them.
        "Method": list(dict.fromkeys(reversed(paragraphs)))[::-1],
        "Results": list(dict.fromkeys(filter(None, results))),
        "References": [
            REFERENCES[key] for key in sorted({key for each in findings.results for key in each.cites})
        ],
    }


def _design(main: DecodingResult) -> str:
    term, limits, headline = main.term, main.comparison.limits, main.headline
    whom = "people in general" if headline.can_generalise else "these participants only"
    least = (headline.can_generalise and headline.smallest_p_population) or headline.smallest_p
    lines = [f"We asked whether {term.claim()}."]
    if not term.is_slope:
        lines.append(f"The levels of {term.column} were {joined(list(term.levels), 12)}.")
    if term.other:
        lines.append(f"The levels of {term.other} were {joined(list(term.other_levels), 12)}.")
    if limits:
        lines.append(f"Only these data counted: {joined(limits, len(limits))}.")
    if main.comparison.item:
        lines.append(f"The images are versions of the items named by {main.comparison.item}.")
    if main.comparison.aligned:
        lines.append("The images were taken to share a layout, so their fixations went into one common map.")
    if term.adjust:
        lines.append(f"Linear regression held equal: {', '.join(map(title_of, term.adjust))}.")
    lines += [
        "Unless stated, tests were permutation tests for an effect in any direction, at α = .05, in which a "
        "trial's fixations stayed together.",
        *procedure(main),
        f"Unless stated, p speaks of {whom}.",
        f"The number of permutations allows it no value below {p_value(least)}." if least > 0.001 else "",
        "The overall test is the primary one. The other analyses are secondary: each is corrected within "
        "itself, but not for the others.",
        _confounds(main),
        main.fixations.describe(),
        *not_tested(main.not_tested),
    ]
    return " ".join(filter(None, lines))


def _confounds(main: DecodingResult) -> str:
    checked = f"As possible confounds we checked {joined([each.title for each in main.balance], len(main.balance))}."
    return " ".join([checked, CRITERION, *main.held_steps])


def _balance(main: DecodingResult) -> str:
    if not main.confounds:
        return f"The design showed no imbalance in {joined([each.title for each in main.balance], 8, 'or')}."
    cells = main.term.cells
    rows = [
        f"{each.title} ({'; '.join(f'{cell}: {text}' for cell, text in zip(cells, each.by_cell, strict=True))})"
        for each in main.confounds
    ]
    repeated = " Tests are also given with confounds held equal." if main.held_equal else ""
    return f"The design was not balanced in {joined(rows, len(rows))}.{repeated}"


def _variants(findings: Findings) -> str:
    """Trying settings until one passes would find effects in noise."""
    counts = Counter(each.request.title for each in findings.results if isinstance(each, Tested))
    repeated = [f"{title} ({count})" for title, count in counts.items() if count > 1]
    if not repeated:
        return ""
    return to_add(
        f"these were run with several settings: {joined(repeated)}. Say which were planned, and cut the rest"
    )


def _software() -> str:
    versions = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "scikit-learn"))
    return f"Analyses used gazediff {__version__} (Python {platform.python_version()}, {versions})."
