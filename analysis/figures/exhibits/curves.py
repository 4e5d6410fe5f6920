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
from analysis.figures.roi import on_axis
from analysis.figures.theme import LEVEL_COLOURS, axis
from analysis.figures.time_course import time_title
from analysis.methods.arrivals import NOT_ARRIVED, Arrivals
from analysis.methods.curves import NUMBERS_SHOWN, Curves
from analysis.methods.saccades import SECTORS, Saccades
from analysis.question.term import Term


def _key(term: Term, curves: Curves) -> str:
    if has_bands(term, curves):
        return "Lines are means over participants, and bands their 95% intervals."
    in_tables = f" With over {MOST_BANDS} lines, the intervals are in the tables alone."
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


def arrivals(result: Arrivals, look: Look) -> Exhibit:
    """Each level's curve for one ROI or, without a term, each ROI's."""
    if result.sets_rois_side_by_side:
        areas = result.areas[: len(LEVEL_COLOURS)]
        term = Term("ROI", tuple(each.roi for each in areas), tuple(range(len(areas))))
        answer, where, title = result.answer, "each ROI", "Trials that have arrived"
    else:
        area = result.area(look.area)
        areas, term = (area,), result.term
        answer, where, title = result.answer_for(area), area.called, f"Trials arrived in {on_axis(area.roi)}"
    by_fixation = Curves.stacked([each.by_fixation for each in areas])
    panels = {"fixation number": (by_fixation, numbers_axis("New fixations made", by_fixation.x))}
    if timed := [each.by_time for each in areas if each.by_time]:
        panels = {"time": (Curves.stacked(timed), axis(time_title(result.comparison.time_from)))} | panels
    up = axis(
        title, tickformat=".0%", range=[0, 1.04 * max(highest(term, each) for each, _ in panels.values())]
    )
    figures = [
        Shown(
            f"arrivals-by-{by.split()[0]}",
            curves_figure(term, curves, across, up),
            shows=f"the share of trials that have arrived in {where}, by {by}",
        )
        for by, (curves, across) in panels.items()
    ]
    lines = [
        _key(term, by_fixation),
        NOT_ARRIVED,
        "The fixation under way at the start does not count. The axes end once 99% of all arrivals are past.",
    ]
    if result.sets_rois_side_by_side and len(areas) < len(result.areas):
        lines.append(f"The {len(areas)} of {len(result.areas)} ROIs on the most trials are shown.")
    return Exhibit(answer, result.detail, figures, " ".join(lines))
