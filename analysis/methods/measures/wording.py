"""The standard measures in plain sentences, and in APA style."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from analysis._base.words import capitalised, counted, joined, p_equals
from analysis.methods.measures.areas import ANY_ROI, ELSEWHERE
from analysis.methods.measures.sizes import caveats_of, in_apa_style, size_of
from analysis.methods.measures.waits import limit_in_words, waits_step
from analysis.pipeline import sentences

if TYPE_CHECKING:
    from analysis.methods.measures.measure import Measure
    from analysis.methods.measures.result import Key, MeasureFinding, Measures, Wait

_MOST_IN_TEXT = 6


def label_of(result: Measures, key: Key) -> str:
    label = result.definition(key).called
    if key.area is None:
        return label
    if key.roi in ELSEWHERE:
        return f"{label} outside the ROIs"
    return f"{label} in the ROI" if key.area == ANY_ROI else f"{label} in ‘{key.area}’"


def name_of(result: Measures, key: Key) -> str:
    return f"the {label_of(result, key)}"


def details(result: Measures) -> list[str]:
    found, lead = result.found, result.ranked[0]
    lines = _about(result, lead) if found or len(result.findings) == 1 else []
    if others := [name_of(result, each.key) for each in found[1:]]:
        rest = "the other that does is" if len(others) == 1 else "the others that do are"
        lines.append(
            f"Of {counted(len(result.findings), 'measure')}, corrected together, "
            f"{len(found)} pass; {rest} {joined(others, 5)}."
        )
    elif len(result.findings) > 1:
        lines.append(f"All {len(result.findings)} measures are corrected together.")
    return [*lines, *_preferences(result), *impossible_means(result)]


def impossible_means(result: Measures) -> list[str]:
    """Notes on means that are negative, or shares that are over 1. A linear model can give such values."""
    # But a latency is negative before its event.
    looks_back = bool(result.comparison.time_from) and result.comparison.timing.edges_ms[0] < 0
    beyond = [
        f"{name_of(result, each.key)} with {result.term.called(cell)}"
        for each in result.findings
        for cell, mean in zip(result.term.cells, each.means, strict=True)
        if mean is not None and not each.key.versus and not result.definition(each.key).can_be(mean)
        if not (looks_back and result.definition(each.key).needs == "onset")
    ]
    why = "The model extrapolates to the average participant, image and covariate"
    return [f"{why}, and so gives an impossible mean for {joined(beyond, 12)}."] if beyond else []


def _about(result: Measures, finding: MeasureFinding, with_pictures: bool = True) -> list[str]:
    """What a reader needs beside one measure's numbers."""
    waits = [_wait(result, each) for each in result.waits if each.key == finding.key]
    return [*caveats_of(finding, result.definition(finding.key), with_pictures), *waits]


def _wait(result: Measures, wait: Wait) -> str:
    shares = [
        f"{share:.0%} of trials with {cell}"
        for cell, share in zip(result.term.cells, wait.arrived, strict=True)
    ]
    if len(shares) > 4:
        shares = [f"{min(wait.arrived):.0%} to {max(wait.arrived):.0%} of a level's trials"]
    limit = limit_in_words(wait.key.measure, wait.limit, result.comparison.time_from)
    arrived = "" if wait.key.versus else f"; the ROI was reached in {joined(shares)}"
    plain = [
        f"{result.definition(wait.key).amount(mean)} with {cell}"
        for cell, mean in zip(result.term.cells, wait.plain_means, strict=True)
        if mean is not None
    ]
    beside = (
        f" The trials that reached it had a plain mean of {joined(plain)}." if 0 < len(plain) <= 4 else ""
    )
    return f"These are restricted means, up to {limit}{arrived}.{beside}"


def _preferences(result: Measures) -> list[str]:
    """Sentences on how ROIs stand against each other. They take one measure, since the table has them all."""
    names = [each.key.measure for each in result.preferences]
    shown = "fixation_share" if "fixation_share" in names else next(iter(names), "")
    return [
        f"With {each.level}, {name_of(result, each.key)} is {result.definition(each.key).change(each.mean)} "
        f"(adjusted {p_equals(each.deciding_p)})."
        for each in result.preferences
        if each.key.measure == shown
    ]


def results_text(result: Measures) -> str:
    found, count = result.found, len(result.findings)
    if not found:
        lead = result.ranked[0]
        which = "The evidence was strongest for" if count > 1 else "For"
        numbers = f"{which} {name_of(result, lead.key)}: {in_apa_style(lead, result.definition(lead.key), count > 1)}."
        paragraphs = [" ".join([result.statement, numbers, *_about(result, lead, with_pictures=False)])]
    else:
        said: set[str] = set()
        paragraphs = [_in_full(result, each, said) for each in found[:_MOST_IN_TEXT]]
        if count > 1:
            rest = f" We give {_MOST_IN_TEXT} of them here." * (len(found) > _MOST_IN_TEXT)
            paragraphs.insert(
                0, f"Of {count} measures, {len(found)} passed; p-values are adjusted for all.{rest}"
            )
    closing = [*_preferences(result), *([] if found else sentences.details(result))]
    return "\n\n".join([*paragraphs, " ".join(closing)]).strip()


def _in_full(result: Measures, finding: MeasureFinding, said: set[str]) -> str:
    """A paragraph on one finding. It does not repeat the caveats that were `said` of an earlier measure."""
    measure, claim = result.definition(finding.key), result.term.claim(name_of(result, finding.key))
    numbers = in_apa_style(finding, measure, is_adjusted=len(result.findings) > 1)
    lines = [f"{capitalised(claim)}: {numbers}.", f"This holds {finding.reach}."]
    lines += [*(each for each in caveats_of(finding, measure, with_pictures=False) if each not in said)]
    said.update(lines)
    if (held := (result.held_claims or {}).get(name_of(result, finding.key))) and not held.passes:
        lines.append(f"It did not pass with the confounds held equal ({p_equals(held.deciding_p)}).")
    lines += [_wait(result, each) for each in result.waits if each.key == finding.key]
    follow_ups = [each for each in result.follow_up_findings if each.key == finding.key]
    if passing := sorted((each for each in follow_ups if each.passes), key=lambda each: each.rank):
        shown = [_follow_up(result, each) for each in passing[:3]]
        lines.append(f"Of {counted(len(follow_ups), 'follow-up test')}, {len(passing)} passed")
        lines[-1] += f"{', among them' if len(passing) > len(shown) else ':'} {'; '.join(shown)}."
    elif follow_ups:
        lines.append(f"Of {counted(len(follow_ups), 'follow-up test')}, none passed on its own.")
    return " ".join(lines)


def _follow_up(result: Measures, finding: MeasureFinding) -> str:
    where = f"{finding.title}, " if finding.term.within or finding.difference is None else ""
    only = ", on these pictures only" if finding.is_of_these_pictures else ""
    size = size_of(finding, result.definition(finding.key))
    if not finding.can_generalise and result.headline.can_generalise:
        only = ", in these participants only"
    return f"{where}{size} (adjusted {p_equals(finding.p_of_reach)}{only})"


def method_text(result: Measures) -> str:
    lines = what_was_measured(result.definition, [each.key for each in result.findings])
    return " ".join([*lines, waits_step()] if result.waits else lines)


def what_was_measured(definition: Callable[[Key], Measure], keys: Sequence[Key]) -> list[str]:
    whole = [definition(key).called for key in keys if not key.roi]
    in_rois = list(dict.fromkeys(definition(key).called for key in keys if key.roi))
    lines = [f"For each trial we measured: {joined(whole, 20)}."] if whole else []
    if in_rois:
        names = list(dict.fromkeys(f"‘{key.roi}’" for key in keys if key.roi and key.roi not in ELSEWHERE))
        lines.append(
            f"In each region of interest (ROI; {joined(names, 12)}) we measured: {joined(in_rois, 20)}."
        )
    measured = {key.measure for key in keys}
    if measured & {"dwell_ms", "dwell_share", "first_run_ms"}:
        lines.append("Dwell time is the sum of fixation durations.")
    if measured & {"visits", "first_run_ms"}:
        lines.append("A visit ends with any fixation outside.")
    return [
        *lines,
        *(
            each.in_words
            for each in dict.fromkeys(map(definition, keys))
            if each.rule and not each.is_standard
        ),
    ]
