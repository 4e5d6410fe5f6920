"""One finding in words: which way, by how much, how surely, and how far it holds."""

from analysis._base.words import ALPHA, capitalised, counted, joined, p_equals
from analysis.methods.measures.definitions import Measure
from analysis.pipeline.finding import Finding, Interval

_MOST_MEANS = 6


def size_of(finding: Finding, measure: Measure) -> str:
    """A finding's size in a short phrase, as in '8.1 points more with a than with b, 95% CI +3.0 to +13.2'."""
    if finding.difference is None:
        return _range_of_means(finding, measure)
    size, sign = _direction(finding, measure)
    if finding.ci_adjusted is None or finding.is_of_these_pictures or _disagreement(finding):
        return size
    return "{}, {} {} to {}".format(size, _interval_name(finding), *_ends(finding.ci_adjusted, sign, measure))


def _direction(finding: Finding, measure: Measure) -> tuple[str, int]:
    """The difference in words, and a sign, which is -1 if the words name the levels the other way round."""
    term, difference = finding.term, finding.difference or 0.0
    change = measure.change(difference)
    if term.is_slope:
        more = f" more in {term.other_levels[0]} than in {term.other_levels[-1]}" if term.other else ""
        return f"{change} for each unit of {term.column}{more}", 1
    if term.other:
        return f"{change} for {term.effect}", 1
    sign = -1 if difference < 0 else 1
    more, less = map(term.called, term.levels[::sign])
    return f"{change.lstrip('+−')} more with {more} than with {less}", sign


def _interval_name(finding: Finding) -> str:
    return "95% CI" if finding.ci_adjusted == finding.ci else "adjusted 95% CI"


def _ends(interval: Interval, sign: int, measure: Measure) -> list[str]:
    return [measure.change(each, with_unit=False) for each in sorted(sign * end for end in interval)]


def _known_means(finding: Finding) -> list[tuple[float, str]]:
    cells = map(finding.term.called, finding.term.cells)
    return [(mean, cell) for mean, cell in zip(finding.means, cells, strict=True) if mean is not None]


def _range_of_means(finding: Finding, measure: Measure) -> str:
    if len(known := _known_means(finding)) < 2:
        return ""
    return "from " + " to ".join(
        f"{measure.amount(mean)} with {cell}" for mean, cell in (min(known), max(known))
    )


def in_apa_style(finding: Finding, measure: Measure, is_adjusted: bool = False) -> str:
    """Means, the size, and then the tests. Each statistic stands beside its own p.

    `is_adjusted` says that the finding was corrected together with others.
    """
    parts = [_means(finding, measure), _size(finding, measure), _tests(finding, measure, is_adjusted)]
    why = _disagreement(finding)
    return "; ".join(filter(None, parts)) + (why and f" ({why})")


def _disagreement(finding: Finding) -> str:
    """Why the model's interval or p says one thing and the verdict another. Empty if they agree."""
    if not finding.is_permuted or finding.is_of_these_pictures:
        return ""
    if finding.ci_adjusted is not None:
        model_passes = finding.ci_adjusted[0] * finding.ci_adjusted[1] > 0
        model = f"the model's interval {'leaves out' if model_passes else 'includes'} 0"
    elif finding.p_pictures is not None:
        model_passes = finding.p_pictures <= ALPHA
        model = f"the model's test {'passes' if model_passes else 'does not pass'}"
    else:
        return ""
    if model_passes == (finding.deciding_p <= ALPHA):
        return ""
    if not finding.can_generalise:
        return f"{model}, but the verdict is that of the permutation test, for these participants only"
    return f"{model}, but the verdict is that of the permutation test, which assumes less"


def _means(finding: Finding, measure: Measure) -> str:
    if finding.term.is_slope:
        return ""
    if len(known := _known_means(finding)) > _MOST_MEANS:
        return f"means {_range_of_means(finding, measure)}"
    return "M = " + joined([f"{measure.amount(mean)} with {cell}" for mean, cell in known], _MOST_MEANS)


def _size(finding: Finding, measure: Measure) -> str:
    if finding.difference is None:
        return "" if finding.cohens_f is None else f"f = {finding.cohens_f:.2f}"
    size, sign = _direction(finding, measure)
    parts = [size, *([] if finding.is_of_these_pictures else _in_brackets(finding, measure))]
    if finding.cohens_d is not None:
        parts.append(f"d = {sign * finding.cohens_d:.2f}".replace("-", "−"))
    return ", ".join(parts)


def _in_brackets(finding: Finding, measure: Measure) -> list[str]:
    if finding.ci_adjusted is None:
        return []
    ends = _ends(finding.ci_adjusted, _direction(finding, measure)[1], measure)
    return ["{} [{}, {}]".format(_interval_name(finding), *ends)]


def _tests(finding: Finding, measure: Measure, is_adjusted: bool) -> str:
    name = "adjusted p" if is_adjusted else "p"
    whom = "people on these pictures" if finding.can_generalise else "these participants"
    permuted = [f"for {whom}, {p_equals(finding.deciding_p, name)}"] if finding.is_permuted else []
    if finding.df is None or finding.p_model is None:
        return permuted[0] if permuted else p_equals(finding.deciding_p, name)
    df = f"{finding.df:,.1f}".removesuffix(".0")
    ratio = (
        f"F({finding.df1:g}, {df}) = {finding.F:.2f}"
        if finding.t is None
        else f"t({df}) = {abs(finding.t):.2f}"
    )
    if not finding.is_permuted:
        return f"{ratio}, {p_equals(finding.deciding_p, name)}"
    if finding.p_pictures is not None:
        interval = _in_brackets(finding, measure) if finding.is_of_these_pictures else []
        return ", ".join(
            [f"{permuted[0]}; with pictures random too", *interval, ratio, p_equals(finding.p_pictures, name)]
        )
    return f"{permuted[0]}; in the model, {ratio}, unadjusted {p_equals(finding.p_model)}"


def caveats_of(finding: Finding, measure: Measure, with_pictures: bool = True) -> list[str]:
    """Sentences for a finding whose interval and verdict seem to disagree, or whose means rest on unequal data.

    `with_pictures` is for text without `in_apa_style`, which itself gives the model's test and any disagreement.
    """
    lines = []
    if with_pictures and finding.is_of_these_pictures:
        p = p_equals(finding.p_pictures or 0, "p" if finding.p_pictures == finding.p_model else "adjusted p")
        numbers = ", ".join([*_in_brackets(finding, measure), p])
        lines.append(f"It is not shown to hold for other pictures ({numbers}).")
    if with_pictures and (why := _disagreement(finding)):
        lines.append(f"{capitalised(why)}.")
    return [*lines, *_thin_cells(finding)]


def _thin_cells(finding: Finding) -> list[str]:
    """A sentence on the cells with the fewest and the most pictures, if the one has at most half as many."""
    cells = sorted(zip(finding.pictures_by_cell, finding.people_by_cell, finding.term.cells, strict=True))
    if finding.term.is_slope or 2 * cells[0][0] > cells[-1][0]:
        return []
    fewest, most = (
        f"{counted(people, 'participant')} and {counted(pictures, 'picture')} with {finding.term.called(cell)}"
        for pictures, people, cell in (cells[0], cells[-1])
    )
    return [f"The means rest on unequal data: {fewest}, against {most}."]
