"""Exhibits of how well maps predict gaze."""

from dataclasses import replace

from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.exhibits import ways
from analysis.figures.salience import by_fixation_figure, gains_figure, maps_figure, scores_figure
from analysis.methods.salience import wording
from analysis.methods.salience.measures import SCORES
from analysis.methods.salience.result import LEAST_SHARE_OF_TRIALS, Salience
from analysis.question.salience.maps import PEOPLE
from analysis.question.selection import select

_MOST_GAINS = 16


def salience_parts(result: Salience) -> dict[str, str]:
    """What can be shown of it, each with its name. The first gives the answer."""
    parts = {
        "levels": ("Between levels", result.tested),
        "scores": ("Scores", True),
        "gains": ("What each adds", result.gains),
        "maps": ("The maps", result.maps),
    }
    return {part: name for part, (name, exists) in parts.items() if exists}


def salience_scores(result: Salience) -> dict[str, str]:
    return {score: measure.label for score, measure in SCORES.items() if result.of(score)}


def chosen_of_salience(result: Salience, look: Look) -> tuple[str, str]:
    """The part and the score that are shown. The usual score is the one that the answer gives."""
    parts, usual = salience_parts(result), "ig" if result.gains else "auc"
    part = look.part if look.part in parts else next(iter(parts))
    return part, look.score if look.score in salience_scores(result) else usual


def salience(result: Salience, look: Look) -> Exhibit:
    part, score = chosen_of_salience(result, look)
    if part == "levels" and (levels := result.levels):
        return replace(ways.measures(levels, look), detail=result.detail)
    if part == "scores":
        figures, caption = _scores(result, score)
    else:
        figures, caption = _gains(result) if part == "gains" else _maps(result, look)
    together = " All levels are taken together." * bool(result.tested)
    return Exhibit(wording.answer_of(result), wording.detail_of(result), figures, caption + together)


def _scores(result: Salience, score: str) -> tuple[list[Shown], str]:
    name, has_ceiling = SCORES[score].called, PEOPLE in result.of(score)
    figures = [
        Shown(f"salience-{score}", scores_figure(result, score), shows=f"each map's {name}"),
        Shown(
            f"salience-{score}-by-fixation",
            by_fixation_figure(result, score),
            1.5,
            f"the {name} by fixation number",
        ),
    ]
    limits = "The centre is the floor" + ", and other people are the ceiling" * has_ceiling
    return figures, (
        f"{SCORES[score].in_words} {limits}. Diamonds are the model's means, and lines means over participants, "
        f"with 95% intervals. A fixation number is shown if {LEAST_SHARE_OF_TRIALS:.0%} of the trials have it."
    )


def _gains(result: Salience) -> tuple[list[Shown], str]:
    gains = result.gains[:_MOST_GAINS]
    caption = "Diamonds are gains on held-out pictures, with 95% intervals. Filled ones pass."
    caption += f" The table has all {len(result.gains)}." * (len(gains) < len(result.gains))
    return [Shown("salience-gains", gains_figure(result, gains), shows="what each map adds")], caption


def _maps(result: Salience, look: Look) -> tuple[list[Shown], str]:
    stimulus, comparison = look.image(result.study), result.comparison
    fixations = select(result.study, comparison, not comparison.has_term).on_image(stimulus.name)
    drawn = maps_figure(result, stimulus, fixations[["x", "y"]].to_numpy(), look.opacity)
    shown = Shown(f"salience-maps-{stimulus.name}", drawn, shows=f"the maps of {image_called(stimulus.name)}")
    return (
        [shown],
        f"The maps of {image_called(stimulus.name)}, each from its least value to its highest, which is darkest.",
    )
