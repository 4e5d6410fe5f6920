"""A dot a person, and the scores' reliabilities side by side."""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import capitalised, cut_short, proportion
from analysis.figures.opening import on_click
from analysis.figures.theme import (
    ACCENT,
    FILLED_DOT,
    HOLLOW_DOT,
    INK,
    LEVEL_COLOURS,
    Figure,
    Trace,
    as_text,
    axis,
    band,
    dots,
    figure,
    lines,
    reference_line,
    rows_axis,
)
from analysis.inference.correlation import Correlation
from analysis.methods.individuals.result import Individuals
from analysis.methods.individuals.score import GOOD, Grade, Score

_TITLE_LETTERS = 36


def _colours(result: Individuals) -> list[str]:
    """A level has the colour that it has elsewhere."""
    if not result.groups:
        return [ACCENT]
    levels = result.study.levels(result.groups[0]) if len(result.groups) == 1 else result.group_names
    return [LEVEL_COLOURS[levels.index(name) % len(LEVEL_COLOURS)] for name in result.group_names]


def _people(result: Individuals, x: Floats, y: Floats) -> list[Trace]:
    traces, names = [], np.array([as_text(each) for each in result.participants])
    for group, colour in enumerate(_colours(result)):
        own = (result.group == group) & ~np.isnan(x + y)
        marker = {"color": colour, "size": 11 if len(x) < 100 else 7, "opacity": 0.75}
        name = as_text(result.group_names[group])
        traces.append(
            dots(
                x[own].tolist(),
                y[own].tolist(),
                marker,
                name=name,
                text=names[own].tolist(),
                hoverinfo="text+x+y",
            )
        )
    return traces


def _title(score: Score) -> str:
    """A score's title for an axis, on two lines if it is long."""
    unit = "points" if score.is_difference and score.measure.unit == "%" else score.measure.unit
    title = capitalised(cut_short(score.name, 64)) + (f" ({unit})" if unit else "")
    gap = title.find(" ", len(title) // 2 - 4) if len(title) > _TITLE_LETTERS else -1
    return as_text(title) if gap < 0 else f"{as_text(title[:gap])}<br>{as_text(title[gap + 1 :])}"


def trait_figure(result: Individuals, found: Correlation) -> Figure:
    """A score against a trait, with the fitted line through each group and its 95% band."""
    from scipy.special import stdtrit

    score = result.scores[found.score]
    x, y = result.trait_values[:, found.trait], result.values[:, found.score] * score.measure.scale
    fits = []
    for group, colour in enumerate(_colours(result)):
        if (own := (result.group == group) & ~np.isnan(x + y)).any():
            along = np.linspace(x[own].min(), x[own].max(), 25)
            from_mean = (along - x[own].mean()) * score.measure.scale
            fit = y[own].mean() + found.slope * from_mean
            se = np.hypot(
                found.residual_sd * score.measure.scale / np.sqrt(own.sum()), found.slope_se * from_mean
            )
            fits.append(band(along.tolist(), fit, stdtrit(found.df, 0.975) * se, colour))
            fits.append(
                lines(
                    along.tolist(),
                    fit.tolist(),
                    {"color": colour, "width": 3},
                    hoverinfo="skip",
                    showlegend=False,
                )
            )
    return figure(
        [*fits, *_people(result, x, y)],
        xaxis=axis(as_text(result.traits[found.trait])),
        yaxis=axis(_title(score)),
        showlegend=bool(result.groups),
    )


def halves_figure(result: Individuals, score: Score) -> Figure:
    first, second = result.halves[:, :, result.scores.index(score)] * score.measure.scale
    ends = [float(np.nanmin([first, second])), float(np.nanmax([first, second]))]
    equal = lines(ends, ends, reference_line("x", 0)["line"], hoverinfo="skip", showlegend=False)
    return figure(
        [equal, *_people(result, first, second)],
        xaxis=axis(
            f"The same, in the other half of the {'viewings' if result.splits_viewings else 'pictures'}"
        ),
        yaxis=axis(_title(score)),
        showlegend=bool(result.groups),
    )


def reliabilities_figure(result: Individuals, scores: Sequence[Score]) -> Figure:
    """Filled dots are reliable. A click plots the score."""
    known = [(each, each.reliability) for each in scores if each.reliability]
    traces = []
    for is_reliable in (True, False):
        y = [row for row, (score, _) in enumerate(known) if (score.grade == Grade.RELIABLE) == is_reliable]
        own = [known[row] for row in y]
        bars = {
            "array": [each.ci[1] - each.estimate for _, each in own],
            "arrayminus": [each.estimate - each.ci[0] for _, each in own],
            "color": ACCENT if is_reliable else INK,
            "thickness": 2,
            "width": 0,
        }
        traces.append(
            dots(
                [each.estimate for _, each in own],
                y,
                FILLED_DOT if is_reliable else HOLLOW_DOT,
                error_x=bars,
                hovertext=[f"{proportion(each.estimate)}: {score.grade}" for score, each in own],
                hoverinfo="text",
                customdata=on_click([{"focus": str(result.scores.index(score))} for score, _ in own]),
            )
        )
    return figure(
        traces,
        xaxis=axis(
            "Reliability, 95% CI",
            range=[-0.04, 1.04],
            tickvals=[0, 0.5, GOOD, 1],
            ticktext=["0", ".5", ".7", "1"],
        ),
        yaxis=rows_axis(
            [as_text(capitalised(cut_short(score.name, 48))) for score, _ in known], showgrid=True
        ),
        shapes=[reference_line("x", GOOD)],
        showlegend=False,
    )
