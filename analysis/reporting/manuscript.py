"""A methods and results text in APA style, written from the results themselves."""

import platform
from collections import Counter
from importlib.metadata import version

from analysis._base.version import __version__
from analysis._base.words import joined, p_value
from analysis.method.sentences import not_tested, procedure
from analysis.method.tested import Tested
from analysis.methods.decoding.result import DecodingResult
from analysis.methods.summary import to_add
from analysis.question.balance import COUNT, CRITERION, VIEWING
from analysis.question.covariates import title_of
from analysis.reporting.findings import Findings

REFERENCES = {
    "Chen & Qin, 2010": (
        "Chen, S. X., & Qin, Y.-L. (2010). A two-sample test for high-dimensional data with applications to "
        "gene-set testing. The Annals of Statistics, 38(2), 808–835. https://doi.org/10.1214/09-AOS716"
    ),
    "Dunn et al., 2024": (
        "Dunn, M. J., Alexander, R. G., Amiebenomo, O. M., Arblaster, G., Atan, D., Erichsen, J. T., "
        "Ettinger, U., Giardini, M. E., Gilchrist, I. D., Hamilton, R., Hessels, R. S., Hodgins, S., "
        "Hooge, I. T. C., Jackson, B. S., Lee, H., Macknik, S. L., Martinez-Conde, S., Mcilreavy, L., "
        "Muratori, L. M., . . . Sprenger, A. (2024). Minimal reporting guideline for research involving "
        "eye tracking (2023 edition). Behavior Research Methods, 56(5), 4351–4357. https://doi.org/10.3758/s13428-023-02187-1"
    ),
    "Kaplan & Meier, 1958": (
        "Kaplan, E. L., & Meier, P. (1958). Nonparametric estimation from incomplete observations. Journal "
        "of the American Statistical Association, 53(282), 457–481. https://doi.org/10.1080/01621459.1958.10501452"
    ),
    "Krejtz et al., 2014": (
        "Krejtz, K., Szmidt, T., Duchowski, A. T., & Krejtz, I. (2014). Entropy-based statistical analysis "
        "of eye movement transitions. In Proceedings of the Symposium on Eye Tracking Research and "
        "Applications (pp. 159–166). ACM. https://doi.org/10.1145/2578153.2578176"
    ),
    "Krizhevsky et al., 2012": (
        "Krizhevsky, A., Sutskever, I., & Hinton, G. E. (2012). ImageNet classification with deep "
        "convolutional neural networks. In Advances in Neural Information Processing Systems 25 (pp. 1097–1105)."
    ),
    "Lee et al., 2019": (
        "Lee, S., Hwang, Y., Jin, Y., Ahn, S., & Park, J. (2019). Effects of individuality, education, and "
        "image on visual attention: Analyzing eye-tracking data using machine learning. Journal of Eye "
        "Movement Research, 12(2), 4. https://doi.org/10.16910/jemr.12.2.4"
    ),
    "Maris & Oostenveld, 2007": (
        "Maris, E., & Oostenveld, R. (2007). Nonparametric statistical testing of EEG- and MEG-data. Journal "
        "of Neuroscience Methods, 164(1), 177–190. https://doi.org/10.1016/j.jneumeth.2007.03.024"
    ),
    "Prosser et al., 2026": (
        "Prosser, Metzger, & Toscani [AUTHOR: initials] (2026). A data-driven "
        "approach for comparing gaze allocation across "
        "conditions. Journal of Eye Movement Research, 19(2), 33. https://doi.org/10.3390/jemr19020033"
    ),
    "Salvucci & Goldberg, 2000": (
        "Salvucci, D. D., & Goldberg, J. H. (2000). Identifying fixations and saccades in eye-tracking "
        "protocols. In Proceedings of the Symposium on Eye Tracking Research & Applications (pp. 71–78). ACM. https://doi.org/10.1145/355017.355028"
    ),
    "Westfall & Young, 1993": (
        "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple testing: "
        "Examples and methods for p-value adjustment. Wiley."
    ),
}
_HELD_EQUAL = {
    VIEWING: "by cutting all trials at the same time",
    COUNT: "by keeping at most the same number of each trial's first fixations",
}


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
    checked += f" {CRITERION}"
    if not main.held_equal:
        return checked
    ways = [
        f"{each.title} {_HELD_EQUAL.get(each.column, 'by linear regression')}"
        for each in main.confounds
        if not each.is_inseparable
    ]
    return f"{checked} Tests were repeated holding equal {joined(ways, len(ways))}."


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
