"""The standard measures in plain sentences, and in APA style."""

from __future__ import annotations

from typing import TYPE_CHECKING

from analysis._base.words import capitalised, counted, joined, p_equals
from analysis.methods.measures.areas import ELSEWHERE
from analysis.methods.measures.definitions import Measure

if TYPE_CHECKING:
    from analysis.methods.measures.result import Finding, Key, Measures

_MOST_IN_TEXT = 6


def name_of(result: Measures, key: Key) -> str:
    label = result.definition(key).label.lower()
    if key.area is None:
        return f"the {label}"
    if key.roi in ELSEWHERE:
        return f"the {label} {key.area}"
    return f"the {label} in the ROI" if key.area == "ROI" else f"the {label} in ‘{key.area}’"


def size_of(finding: Finding, measure: Measure) -> str:
    """Which way, and by how much."""
    term = finding.term
    if finding.difference is None or finding.ci is None:
        return _range_of_means(finding, measure)
    change = measure.change(finding.difference)
    low, high = finding.ci
    if term.is_slope:
        size = f"{change} for each unit of {term.column}"
        if term.other:
            size += f" more in {term.other_levels[0]} than in {term.other_levels[-1]}"
    elif term.other:
        size = f"{change} for {term.effect}"
    else:
        more, less = term.levels
        if finding.difference < 0:
            more, less = less, more
            low, high = -high, -low
        size = f"{change.lstrip('+−')} more with {more} than with {less}"
    ends = [measure.change(each, with_unit=False) for each in (low, high)]
    return f"{size}, 95% CI {ends[0]} to {ends[1]}"


def _range_of_means(finding: Finding, measure: Measure) -> str:
    cells = zip(finding.means, finding.term.cells, strict=True)
    known = [(mean, cell) for mean, cell in cells if mean is not None]
    if len(known) < 2:
        return ""
    return " to ".join(f"{measure.amount(mean)} with {cell}" for mean, cell in (min(known), max(known)))


def details(result: Measures) -> list[str]:
    found, lines = result.found, []
    if others := [name_of(result, each.key) for each in found[1:]]:
        lines.append(
            f"Of {counted(len(result.findings), 'measure')}, corrected together, "
            f"{len(found)} pass; the others are {joined(others, 5)}."
        )
    elif len(result.findings) > 1:
        lines.append(f"All {len(result.findings)} measures are corrected together.")
    for each in result.preferences:
        if each.key.measure == "fixation_share":
            change = result.definition(each.key).change(each.mean)
            lines.append(
                f"With {each.level}, {name_of(result, each.key)} is {change} ({p_equals(each.deciding_p)})."
            )
    return lines


def statistics(finding: Finding, measure: Measure, is_within: bool) -> str:
    """In APA style."""
    parts = []
    if finding.difference is not None and finding.ci is not None:
        low, high = (measure.change(each, with_unit=False) for each in finding.ci)
        parts.append(
            f"{'b' if finding.term.is_slope else 'difference'} = "
            f"{measure.change(finding.difference)}, 95% CI [{low}, {high}]"
        )
    if finding.t is not None and finding.df:
        parts.append(f"t({round(finding.df, 1):g}) = {finding.t:.2f}")
    elif finding.F is not None and finding.df2:
        parts.append(f"F({finding.df1:g}, {finding.df2:g}) = {finding.F:.2f}")
    parts.append(f"adjusted {p_equals(finding.deciding_p)}")
    if finding.cohens_d is not None:
        parts.append(f"{'dz' if is_within else 'd'} = {finding.cohens_d:.2f}")
    elif finding.partial_eta_squared is not None:
        parts.append("ηp² = " + f"{finding.partial_eta_squared:.2f}".removeprefix("0"))
    return ", ".join(parts).replace("-", "−")


def _means(finding: Finding, measure: Measure) -> str:
    cells = zip(finding.term.cells, finding.means, finding.deviations, strict=True)
    return "; ".join(
        f"{cell}: M = {measure.amount(mean)}"
        + (f", SD = {measure.amount(deviation)}" if deviation is not None else "")
        for cell, mean, deviation in cells
        if mean is not None
    )


def _where_it_held(follow_up: Finding) -> str:
    where = follow_up.title if follow_up.term.within else f"for {follow_up.title}"
    return f"{where} (adjusted {p_equals(follow_up.deciding_p)})"


def results_text(result: Measures) -> str:
    found, is_within = result.found, result.kind in ("within", "counterbalanced")
    lines = [result.statement]
    for finding in found[:_MOST_IN_TEXT] or result.ranked[:1]:
        measure, name = result.definition(finding.key), name_of(result, finding.key)
        lead = f"For {name}" if found else f"The strongest evidence was for {name}"
        means = "" if finding.term.is_slope else f" ({_means(finding, measure)})"
        lines.append(f"{lead}{means}, {statistics(finding, measure, is_within)}.")
        own = [
            each
            for each in result.follow_up_findings
            if each.key == finding.key and each.holds_like(result.headline)
        ]
        if own and found:
            lines.append(f"It held {joined([_where_it_held(each) for each in own], 5)}.")
    if len(found) > _MOST_IN_TEXT:
        lines.append(f"{capitalised(counted(len(found) - _MOST_IN_TEXT, 'more measure'))} passed.")
    elif found:
        lines.append("No other measure passed.")
    return " ".join([*lines, f"The table of measures gives all {len(result.findings)}."])


def method_text(result: Measures) -> str:
    keys = [each.key for each in result.findings]
    whole = [result.definition(key).label.lower() for key in keys if not key.roi]
    in_rois = list(dict.fromkeys(result.definition(key).label.lower() for key in keys if key.roi))
    lines = [f"For each trial we measured: {joined(whole, 20)}."] if whole else []
    if in_rois:
        names = list(dict.fromkeys(key.roi for key in keys if key.roi))
        lines.append(
            f"The regions of interest (ROIs) were {joined([f'‘{name}’' for name in names], 12)}. In each we measured: "
            f"{joined(in_rois, 20)}. Dwell time is the "
            "sum of fixation durations, and a visit ends with any fixation outside."
        )
    if result.limits:
        lines.append(
            "Since some trials never reach an ROI, waits for it were compared as restricted means (Kaplan & Meier, "
            "1958), up to a limit that all levels share."
        )
    lines.append("Each measure was tested by permutation. Intervals, t and F are uncorrected.")
    return " ".join(lines)
