"""Kinds in plain sentences. A difference is said to be about content only when it passes every guard."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from analysis._base.words import ALPHA, capitalised, counted, image_called, joined, p_equals
from analysis.content.features import LONGER_SIDE_PX
from analysis.content.kind_finding import STARTS
from analysis.content.kind_shares import TEMPERATURE
from analysis.methods.kinds.guards import CENTRE, TRACKING
from analysis.methods.measures import wording as of_measures
from analysis.methods.measures.sizes import caveats_of

if TYPE_CHECKING:
    from analysis.methods.kinds.examples import KindExamples
    from analysis.methods.kinds.guards import Guard
    from analysis.methods.kinds.result import Content, KindFinding, MeanContent
    from analysis.study.kinds import Kinds


def proviso(finding: KindFinding) -> str:
    """How the reach of a finding that passes goes on."""
    if finding.is_about_content:
        return f", even with {CENTRE} or {TRACKING} held equal"
    failed = [each.held for each in finding.guards if each.p is not None and not each.holds]
    untested = [each.held for each in finding.guards if each.p is None]
    doubts = {
        "the kind is mostly one picture": finding.examples.is_one_picture,
        "it is not shown for other pictures": finding.can_generalise and not finding.differs_over_pictures,
        "too few took part to claim it for other pictures": not finding.can_generalise,
        f"it is not shown with {joined(failed, last='or')} held equal": failed,
        f"{joined(untested)} could not be held equal": untested,
        "a confound may explain it": finding.is_confounded,
    }
    reasons = joined([doubt for doubt, applies in doubts.items() if applies])
    return f", but may not be about content, since {reasons}" if reasons else ""


def guard_lines(finding: KindFinding) -> list[tuple[bool, str]]:
    """For a finding that passes: whether each guard holds, and that in words."""
    if finding.p_pictures is None:
        pictures = "Other pictures: cannot be tested"
    elif not finding.can_generalise:
        pictures = "Other pictures: too few participants to claim it"
    else:
        pictures = (
            f"Other pictures: {_outcome(finding.differs_over_pictures)} ({p_equals(finding.p_pictures)})"
        )
    return [
        (finding.differs_over_pictures, pictures),
        *((each.holds, _held(each)) for each in finding.guards),
        *[(False, "Confounds held equal: not shown")] * finding.is_confounded,
    ]


def _held(guard: Guard) -> str:
    name = f"{capitalised(guard.held)} held equal"
    if guard.p is None:
        return f"{name}: cannot be tested"
    outcome = "reverses" if guard.is_reversed and guard.p <= ALPHA else _outcome(guard.holds)
    return f"{name}: {outcome} ({p_equals(guard.p)})"


def _outcome(holds: bool) -> str:
    return "holds" if holds else "not shown"


def one_picture(examples: KindExamples) -> str:
    share, picture = examples.main_picture_share, image_called(examples.main_picture)
    return f"Mostly one picture: {share:.0%} of its gaze is on {picture}"


def single_pictures(result: Content | MeanContent) -> str:
    names = [result.kinds.called(each.number) for each in result.examples if each.is_one_picture]
    verb = "is" if len(names) == 1 else "are each"
    return f"{capitalised(joined(names, 16))} {verb} mostly one picture." if names else ""


def left_out(result: Content | MeanContent) -> str:
    count = len(result.not_tested)
    return f"This leaves out {counted(count, 'image')}." if count else ""


def details(result: Content) -> list[str]:
    lead, total = result.ranked[0], len(result.findings)
    if not (found := result.found):
        return [f"All {total} kinds are corrected together.", single_pictures(result)]
    return [
        f"Of {total} kinds, corrected together, {len(found)} {'passes' if len(found) == 1 else 'pass'}.",
        *_guarded(result),
        _of_the_pictures(result),
        *caveats_of(lead, result.definition(lead.key)),
        single_pictures(result),
    ]


def _of_the_pictures(result: Content) -> str:
    """No guard tells a taste for a kind from more of it to look at."""
    if result.kind != "pictures" or not result.found:
        return ""
    return "Since different pictures are compared, a larger share may only mean that they show more of that kind."


def _guarded(result: Content) -> list[str]:
    """Of a single kind that passes, its own sentence says this."""
    if len(result.found) < 2:
        return []
    sure = [each for each in result.findings if each.is_about_content]
    names = joined([result.kinds.called(each.examples.number) for each in sure], len(sure) or 1)
    verb = "pass" if len(sure) > 1 else "passes"
    return [f"{capitalised(names or 'none of those')} also {verb} every guard.", highest_levels(result, sure)]


def highest_levels(result: Content, findings: list[KindFinding]) -> str:
    """Which levels each of these kinds draws most. A slope or an interaction has no such level."""
    term = result.term
    if term.is_slope or term.other or len(findings) < 2:
        return ""
    by_levels: dict[str, list[str]] = {}
    for each in findings:
        if len(levels := _top_levels(result, each)) < len(term.cells):
            called = joined([term.called(level) for level in levels], len(levels), last="or")
            by_levels.setdefault(called, []).append(result.kinds.called(each.examples.number))
    parts = [f"with {levels} for {joined(names, 16)}" for levels, names in by_levels.items()]
    return f"The share is highest {'; '.join(parts)}." if parts else ""


def _top_levels(result: Content, finding: KindFinding) -> list[str]:
    """The level with the highest mean, and those whose pair with it does not pass."""
    cells = result.term.cells
    top = cells[int(np.argmax(np.array(finding.means, float)))]
    pairs = [
        each for each in result.follow_up_findings if each.key == finding.key and top in each.term.levels
    ]
    level_with_top = {level for each in pairs if not each.passes for level in each.term.levels}
    return [level for level in cells if level == top or level in level_with_top]


def results_text(result: Content) -> str:
    count = len(result.findings)
    text = of_measures.results_text(result).replace(f"Of {count} measures,", f"Of {count} kinds,", 1)
    closing = [*_guarded(result), _of_the_pictures(result), single_pictures(result)]
    return "\n\n".join(filter(None, [text, " ".join(filter(None, closing))]))


def largest_share(result: MeanContent) -> str:
    index = int(np.argmax([each.value for each in result.estimates]))
    ci = result.intervals[index]
    interval = f" (95% CI {ci[0]:.1%} to {ci[1]:.1%})" if ci else ""
    return (
        f"Of {len(result.estimates)} kinds of thing, {result.kinds.called(index + 1)} has the largest share of the "
        f"fixations, {result.estimates[index].value:.1%}{interval}."
    )


def kinds_text(kinds: Kinds) -> str:
    named = " We named kinds by looking at crops of their fixations." * any(kinds.names)
    return (
        f"Each picture was resized to {LONGER_SIDE_PX} pixels on its longer side, and a pretrained network, "
        f"{kinds.model} (Oquab et al., 2024), gave the features of its patches. The features at "
        f"{counted(kinds.fixations, 'fixation')} on {counted(kinds.pictures, 'picture')}, less their mean and "
        f"scaled to length 1, were clustered into {len(kinds.names)} kinds by k-means (Lloyd, 1982; best of "
        f"{STARTS} starts, seed {kinds.seed}), blind to all conditions and groups. Each fixation was shared among "
        f"the kinds by the softmax, at a temperature of {TEMPERATURE}, of the patches' cosines with the kinds' "
        "centres, interpolated at its position. A trial's share of a kind is the mean over its fixations on the "
        f"picture.{named}"
    )


def guards_text(result: Content) -> list[str]:
    if not result.findings[0].guards:
        return []
    in_level = "" if result.kind == "pictures" else " in each level"
    return [
        "The kinds' tests, though not their follow-ups, were repeated twice with a covariate, and corrected as "
        "before. One covariate was the trial's mean distance from the picture's centre. The other stood for "
        f"tracking quality: each participant's mean similarity to other people's gaze{in_level}.",
        "We take a difference to be about content only if it passes with pictures random, also with each covariate "
        "and in the same direction, if no confound explains it, and if no picture has over half of the gaze on that "
        "kind.",
    ]
