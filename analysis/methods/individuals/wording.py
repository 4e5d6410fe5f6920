"""The sentences about individuals."""

from typing import TYPE_CHECKING

from analysis._base.words import ALPHA, capitalised, counted, joined, p_equals, proportion
from analysis.inference.correlation import Correlation
from analysis.inference.reliability import Reliability
from analysis.methods.individuals.score import GOOD, POOR, Grade, Score
from analysis.methods.measures.waits import waits_step
from analysis.methods.measures.wording import what_was_measured

if TYPE_CHECKING:
    from analysis.methods.individuals.result import Individuals

_VERDICTS = {
    Grade.RELIABLE: "is reliable",
    Grade.MODEST: "is only modestly reliable",
    Grade.UNCERTAIN: "is of uncertain reliability",
    Grade.TOO_UNRELIABLE: "is too unreliable to correlate with anything",
}


def _interval(ci: tuple[float, float]) -> str:
    return f"95% CI {proportion(ci[0])} to {proportion(ci[1])}"


def _numbers(reliability: Reliability) -> str:
    return f"split-half reliability {proportion(reliability.estimate)}, {_interval(reliability.ci)}"


def _holding(result: "Individuals") -> str:
    held = [*result.groups, *result.covariates]
    return f", with {joined(held)} held equal" if held else ""


def on_reliability(score: Score, subject: str = "") -> str:
    """A sentence without its full stop."""
    subject = subject or f"The {score.name}"
    if score.reliability is None:
        return f"{subject} has no estimate of reliability"
    return f"{subject} {_VERDICTS[score.grade]} ({_numbers(score.reliability)})"


def correlation_numbers(result: "Individuals", found: Correlation) -> str:
    p = p_equals(found.p_adjusted, "adjusted p" if len(result.correlations) > 1 else "p")
    return f"r = {proportion(found.r)}, {_interval(found.ci)}, {p}"


def answer(result: "Individuals") -> str:
    lead, holding = result.leading, _holding(result)
    if result.correlations:
        best = result.strongest[0]
        trait, numbers = result.traits[best.trait], correlation_numbers(result, best)
        if best.p_adjusted <= ALPHA:
            way = "rises" if best.r > 0 else "falls"
            return f"Across people, the {lead.name} {way} with {trait}{holding} ({numbers})."
        if len(result.correlations) == 1:
            return f"There is no evidence that the {lead.name} correlates with {trait}{holding} ({numbers})."
        traits = [result.traits[place] for place in sorted({each.trait for each in result.correlations})]
        scores = len({each.score for each in result.correlations})
        subject = f"any of {scores} scores" if scores > 1 else f"the {lead.name}"
        return f"There is no evidence that {subject} correlates with {joined(traits, last='or')}{holding}."
    if (scores := len(result.ranked)) == 1:
        return f"{on_reliability(lead)}{holding}."
    if lead.reliability and lead.grade == Grade.RELIABLE:
        reliable = sum(each.grade == Grade.RELIABLE for each in result.scores)
        which = "most of all" if reliable > 1 else "namely"
        return (
            f"People differ reliably in {reliable} of {scores} scores{holding}, {which} in the "
            f"{lead.name} ({_numbers(lead.reliability)})."
        )
    if all(each.grade == Grade.TOO_UNRELIABLE for each in result.ranked):
        return f"All {scores} scores are too unreliable to correlate with anything{holding}."
    return f"None of the {scores} scores is shown to be reliable{holding}."


def details(result: "Individuals") -> list[str]:
    lead, lines = result.leading, []
    if result.correlations:
        lines += _on_correlations(result)
    elif len(result.ranked) > 1 and lead.grade != Grade.RELIABLE:
        lines.append(f"{on_reliability(lead)}.")
    difference = result.best_difference
    if difference and not lead.is_difference:
        lines.append(f"{on_reliability(difference, f'The best difference score, the {difference.name},')}.")
    poor = [
        each.name
        for each in result.ranked
        if each.grade == Grade.TOO_UNRELIABLE and each not in (lead, difference)
    ]
    if poor and (result.correlations or lead.grade != Grade.TOO_UNRELIABLE):
        lines.append(f"Too unreliable to correlate with anything: {joined(poor, 3)}.")
    return [*lines, f"This rests on {counted(len(result.participants), 'participant')}."]


def _on_correlations(result: "Individuals") -> list[str]:
    best, lead, count = result.strongest[0], result.leading, len(result.correlations)
    passing, lines = sum(each.p_adjusted <= ALPHA for each in result.correlations), []
    if count > 1 and not passing:
        lines.append(
            f"The strongest of {count} correlations is that of the {lead.name} with {result.traits[best.trait]} "
            f"({correlation_numbers(result, best)})."
        )
    if lead.grade != Grade.TOO_UNRELIABLE or lead.reliability is None:
        lines.append(f"{on_reliability(lead, 'That score')}.")
    elif passing:
        lines.append(
            f"That score is mostly error ({_numbers(lead.reliability)}), so take the correlation with care."
        )
    else:
        lines.append(f"{on_reliability(lead, 'That score')}, so its r says little.")
    if count > 1 and passing:
        lines.append(
            f"Of {count} correlations, corrected together, {passing} {'pass' if passing > 1 else 'passes'}."
        )
    return lines


def methods(result: "Individuals") -> str:
    unit = "viewings" if result.splits_viewings else "pictures"
    definitions = {each.key: each.measure for each in result.scores}
    lines = what_was_measured(definitions.__getitem__, [key for key in definitions if not key.versus])
    lines.append(
        f"A participant's score on a measure was their mean over the {unit} on which it was defined."
    )
    lines += result.preparation
    if any(each.key.versus for each in result.scores):
        lines.append("One ROI less others was taken within each trial.")
    if contrast := next((each.contrast for each in result.scores if each.levels), None):
        lines.append(f"We also scored {contrast}, as the difference of those two means.")
    if result.is_adjusted:
        lines.append(
            f"Since people did not all have values for the same {unit} and conditions, each value first had the "
            "effects of these removed, with a picture's shrunk according to its number of viewers."
        )
    if result.groups or result.covariates:
        held = joined([*result.groups, *result.covariates], 12)
        lines.append(
            capitalised(f"all correlations were partial, with {held} held equal by linear regression.")
        )
    if result.ranked:
        how = (
            "after correction over the scores (Holm, 1979)" if len(result.ranked) > 1 else "by that interval"
        )
        lines.append(
            f"Reliability was the mean correlation, over {result.splits:,} random splits of each participant's {unit} "
            "into halves, with the Spearman–Brown correction, and at least 0 (Parsons et al., 2019). Each end of its "
            "95% interval was the further of Feldt's (1965) and a jackknife's over participants. We call a score "
            f"reliable from {proportion(GOOD)}, and modestly so from {proportion(POOR)}, if it exceeded 0 "
            f"{how}, and too "
            f"unreliable if it was under {proportion(POOR)} and its interval lay under {proportion(GOOD)}."
        )
    if result.correlations:
        within = " within groups" if result.groups else ""
        lines.append(
            "Correlations with traits were Pearson's, with Fisher's 95% intervals. The adjusted p was the larger of "
            f"Student's and that of the maximum statistic over {counted(len(result.correlations), 'correlation')}, in "
            f"{result.request.shuffles:,} shuffles of each trait{within} (Westfall & Young, 1993)."
        )
    has_waits = any(each.measure.is_wait for each in result.scores)
    return "\n\n".join([" ".join(lines), *[waits_step(result.comparison.has_term)] * has_waits])
