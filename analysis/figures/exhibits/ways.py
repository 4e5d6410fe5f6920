"""Exhibits of how and when gaze differs."""

from dataclasses import replace
from typing import Any

import numpy as np

from analysis._base.words import capitalised, joined_images, p_equals
from analysis.figures.evidence import MOST_IN_MATRIX, evidence_figure, matrix_width, percent_matrix
from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.exhibits.answers import MOST_ROWS
from analysis.figures.opening import Changes
from analysis.figures.people import people_figure, slope_figure
from analysis.figures.roi import measure_in
from analysis.figures.scanpaths import scanpaths_figure
from analysis.figures.sizes import measures_figure
from analysis.figures.theme import Figure, colours_of
from analysis.figures.time_course import has_bands, time_course_figure
from analysis.figures.trials import chosen_trials, trial_names
from analysis.methods.measures import wording
from analysis.methods.measures.definitions import ENTROPY, Measure
from analysis.methods.measures.result import Measures
from analysis.methods.measures.sizes import size_of
from analysis.methods.scanpaths.result import Scanpaths
from analysis.methods.time_course.result import TimeCourse
from analysis.pipeline.result import Result
from analysis.question.design import Design

_MOST_ROWS_OF_TWO_LINES = 8


def measures(result: Measures, look: Look) -> Exhibit:
    findings, term = result.findings, result.term
    index = (
        findings.index(result.ranked[0]) if look.focus is None else min(max(look.focus, 0), len(findings) - 1)
    )
    finding = findings[index]
    measure, name = result.definition(finding.key), wording.name_of(result, finding.key)
    plotted = measure_in(measure, finding.key.area) if finding.key.area else measure
    people, marks = measure_by_person(result, index, plotted)
    best = result.ranked[: MOST_ROWS - 3 if term.is_signed else _MOST_ROWS_OF_TWO_LINES]
    figures = [Shown(f"measure-{finding.key.measure}", people, shows=f"{name} by participant")]
    if sized := measures_figure(result, best):
        figures.append(Shown("measures", sized, 1.9, "each measure's size"))
    else:
        names = [wording.name_of(result, each.key).removeprefix("the ") for each in best]
        opens: list[Changes] = [{"focus": str(findings.index(each))} for each in best]
        drawn = evidence_figure(names, best, result.headline, "Measures", opens)
        figures.append(Shown("measures", drawn, 1.1, "each measure's adjusted p"))
    p = f"adjusted {p_equals(finding.deciding_p)}"
    numbers = ", ".join(filter(None, [size_of(finding, measure), p]))
    caption = f"{capitalised(name)}: {numbers}. Dots are participants' means over their trials. {marks}"
    if len(findings) > len(best):
        caption += f" The {len(best)} of {len(findings)} measures with the least p are listed."
    return Exhibit(result.answer, result.detail, figures, caption)


def measure_by_person(result: Measures, index: int, plotted: Measure) -> tuple[Figure, str]:
    """One finding beside the participants' means, and a sentence on the model's marks."""
    finding, values, term, study = (
        result.findings[index],
        result.values[:, :, index],
        result.term,
        result.study,
    )
    if term.is_slope and study.columns[term.column].belongs_to == "participant":
        by_person = study.trials.groupby("participant", observed=True)[term.column].first()
        along = by_person[list(result.participants)].to_numpy()
        return slope_figure(finding, plotted, values, along), "Lines are the model's."
    people = people_figure(finding, plotted, values, result.participants)
    return people, "Diamonds are the model's means, with 95% intervals."


def scanpaths(result: Scanpaths, look: Look) -> Exhibit:
    if look.show != "one":
        return _transitions(result)
    return paths_exhibit(result, result.design(), look)


def paths_exhibit(result: Result[Any], design: Design, look: Look) -> Exhibit:
    stimulus = look.image(result.study)
    rows = chosen_trials(design, look)
    paths = scanpaths_figure(design, rows, stimulus)
    pictures = joined_images(list(design.trials["stimulus"].iloc[rows].unique()) or [stimulus.name])
    lines = [f"Participant {look.participant}, on {pictures}." if look.participant else f"On {pictures}."]
    if look.participant and len(rows) == len({*design.cell[rows]}) > 0:
        lines = [
            f"Participant {look.participant}, on {'; '.join(trial_names(design, rows))}.",
            "Numbers give the order, where they have room.",
        ]
    lines += [paths.left_out, "Larger dots are longer fixations." * result.study.has("duration")]
    shown = Shown(f"scanpaths-{stimulus.name}", paths.figure, shows=f"scanpaths on {pictures}")
    return Exhibit(result.answer, result.detail, [shown], " ".join(filter(None, lines)))


def _transitions(result: Scanpaths) -> Exhibit:
    term, shares, figures = result.term, result.shares, []
    kept = np.sort(np.argsort(-shares.sum(axis=(0, 1)), kind="stable")[:MOST_IN_MATRIX])
    states = [result.states[index] for index in kept]
    for cell, colour, own in zip(term.cells, colours_of(term), shares, strict=True):
        titles = "From", f"To, with {cell}"
        matrix = percent_matrix(own[np.ix_(kept, kept)], states, titles, float(shares.max()), colour)
        figures.append(
            Shown(f"transitions-{cell}", matrix, matrix_width(len(states)), f"the transitions with {cell}")
        )
    entropies = people_figure(result.entropy, replace(ENTROPY, label="Entropy"), result.entropies)
    figures.append(
        Shown(
            "entropy",
            entropies,
            min(1.8, matrix_width(len(states))),
            shows="each participant's transition entropy",
        )
    )
    caption = "Each cell is its share of a trial's steps. Higher entropy is a less predictable path."
    if len(states) < len(result.states):
        caption += f" The {len(states)} of {len(result.states)} ROIs that most steps end in are shown."
    return Exhibit(result.answer, result.detail, figures, caption)


def time_course(course: TimeCourse, look: Look) -> Exhibit:
    detail = course.detail
    if course.request.over == "one":
        name = course.request.stimulus or next(iter(course.study.stimuli))
        detail = f"On {image_called(name)} alone, not corrected over images. {detail}".strip()
    marks = []
    if course.periods:
        marks.append(
            "A shaded cluster shows that there is an effect around then, not when it begins or ends."
        )
    if has_bands(course):
        marks.append("Bands are 95% intervals over participants.")
    if course.shows != "share":
        line = "horizontal line" if course.comparison.time_from else "dashed line"
        marks.append(f"The {line} is {'chance' if course.shows == 'accuracy' else 'no effect'}.")
    caption = " ".join(marks)
    shown = Shown(course.request.name, time_course_figure(course), shows=course.subject)
    return Exhibit(course.answer, detail, [shown], caption)
