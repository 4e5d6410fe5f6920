"""Exhibits that describe each level by its curves."""

from analysis._base.words import counted
from analysis.figures.curves import (
    MOST_BANDS,
    compass_figure,
    curves_figure,
    has_bands,
    highest,
    numbers_axis,
)
from analysis.figures.exhibit import Exhibit, Look, Shown
from analysis.figures.theme import axis
from analysis.methods.curves import Curves
from analysis.methods.saccades import NUMBERS_SHOWN, SECTORS, Saccades
from analysis.question.term import Term


def _key(term: Term, curves: Curves) -> str:
    if has_bands(term, curves):
        return "Lines are means over participants, and bands their 95% intervals."
    in_tables = f" With over {MOST_BANDS} levels, the intervals are in the tables alone."
    return "Lines are means over participants." + in_tables * (len(term.cells) > MOST_BANDS)


def saccades(result: Saccades, look: Look) -> Exhibit:
    figures, caption = _distributions(result) if look.show == "one" else _by_fixation(result)
    return Exhibit(result.answer, result.detail, figures, f"{_key(result.term, result.amplitudes)} {caption}")


def _distributions(result: Saccades) -> tuple[list[Shown], str]:
    term, middles = result.term, result.amplitudes.x
    width, end = 2 * middles[0], middles[-1] + middles[0]
    unit = "°" if result.amplitude.unit == "°" else " px"
    amplitudes = curves_figure(
        term,
        result.amplitudes,
        axis(result.amplitude.title, range=[0, end]),
        axis("Share of saccades", tickformat=".0%", range=[0, 1.05 * highest(term, result.amplitudes)]),
    )
    caption = f"Shares are of saccades in each of {SECTORS} directions, and in bins of {width:g}{unit}."
    if result.too_long:
        caption += f" The axis leaves out {counted(result.too_long, 'saccade')} of {end:g}{unit} or more."
    return [
        Shown(
            "saccade-directions", compass_figure(term, result.directions), shows="the saccades' directions"
        ),
        Shown("saccade-amplitudes", amplitudes, 1.2, "the saccades' amplitudes"),
    ], caption


def _by_fixation(result: Saccades) -> tuple[list[Shown], str]:
    panels = [
        ("duration", result.duration_by_number, "Fixation duration (ms)", "fixation duration"),
        ("amplitude", result.amplitude_by_number, result.amplitude.title, "saccade amplitude"),
    ]
    figures = [
        Shown(
            f"{name}-by-fixation",
            curves_figure(result.term, curves, numbers_axis("Fixation number", curves.x), axis(title)),
            shows=f"{shows} by fixation number",
        )
        for name, curves, title, shows in panels
        if curves
    ]
    return figures, (
        f"A saccade has the number of the fixation that it leaves. {NUMBERS_SHOWN} "
        "Later numbers rest on the longer trials alone."
    )
