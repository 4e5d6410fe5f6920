"""The exhibit of individuals."""

import numpy as np

from analysis._base.words import capitalised, joined, proportion
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.individuals import halves_figure, reliabilities_figure, trait_figure
from analysis.methods.individuals.result import Individuals
from analysis.methods.individuals.score import GOOD, Score
from analysis.methods.individuals.wording import correlation_numbers, on_reliability

_MOST_ROWS = 11


def individuals(result: Individuals, look: Look) -> Exhibit:
    """One score against a trait or, without any, against its own other half. Beside it are the reliabilities."""
    is_chosen = look.focus is not None and 0 <= look.focus < len(result.scores)
    with_trait = [
        each for each in result.strongest if result.traits[each.trait] == look.trait
    ] or result.strongest
    score = result.scores[with_trait[0].score] if with_trait else result.leading
    score = result.scores[look.focus or 0] if is_chosen else score
    figures, lines = [], []
    if found := next((each for each in with_trait if result.scores[each.score] is score), None):
        pair = f"{score.name} against {result.traits[found.trait]}"
        figures.append(
            Shown("individuals-trait", trait_figure(result, found), shows=f"each participant's {pair}")
        )
        lines += [
            f"{capitalised(pair)}: {correlation_numbers(result, found)}.",
            f"{on_reliability(score, 'The score')}.",
        ]
        lines.append("Each dot is a participant, and a band is its line's 95% interval.")
        if result.covariates:
            lines.append(f"The line holds {joined(list(result.covariates))} equal, and the dots do not.")
    else:
        lines.append(f"{on_reliability(score)}.")
        if score.reliability:
            shows = f"each participant's {score.name} in the two halves of a typical split"
            figures.append(Shown("individuals-halves", halves_figure(result, score), shows=shows))
            lines.append("Each dot is a participant, in the two halves of a typical split.")
    if listed := _listed(result, score):
        figures.append(
            Shown("individuals", reliabilities_figure(result, listed), 1.35, "the scores' reliabilities")
        )
        lines.append(f"Filled dots are scores that reach {proportion(GOOD)}, and clearly exceed 0.")
        if len(listed) < len(result.ranked):
            lines.append(f"The {len(listed)} listed span the range of all {len(result.ranked)}.")
    return Exhibit(result.answer, result.detail, figures, " ".join(lines))


def _listed(result: Individuals, plotted: Score) -> list[Score]:
    """The scores to list, spread from the most reliable to the least, so that the best do not stand for all."""
    scores = sorted(result.ranked, key=lambda each: -each.reliability.estimate if each.reliability else 0)
    if len(scores) <= _MOST_ROWS:
        return scores
    named = [each for each in (plotted, result.best_difference) if each]  # The text speaks of these.
    places = np.linspace(0, len(scores) - 1, _MOST_ROWS - len(named)).round()
    return [each for place, each in enumerate(scores) if place in places or any(each is one for one in named)]
