"""Exhibits of how and when gaze differs."""

from dataclasses import replace

import pandas as pd

from analysis._base.words import capitalised, p_equals
from analysis.figures.evidence import evidence_figure, percent_matrix
from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.exhibits.answers import MOST_ROWS
from analysis.figures.people import people_figure, slope_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.roi import measure_in
from analysis.figures.scanpaths import MOST_TRIALS, scanpaths_figure
from analysis.figures.theme import colours_of
from analysis.figures.time_course import has_bands, time_course_figure
from analysis.methods.measures import wording
from analysis.methods.measures.definitions import ENTROPY
from analysis.methods.measures.result import Measures
from analysis.methods.measures.sizes import size_of
from analysis.methods.scanpaths.result import Scanpaths
from analysis.methods.time_course.result import TimeCourse
from analysis.question.images import picture_of


def measures(result: Measures, look: Look) -> Exhibit:
    findings, term, study = result.findings, result.term, result.study
    index = (
        findings.index(result.ranked[0]) if look.focus is None else min(max(look.focus, 0), len(findings) - 1)
    )
    finding, values = findings[index], result.values[:, :, index]
    measure, name = result.definition(finding.key), wording.name_of(result, finding.key)
    plotted = measure_in(measure, finding.key.area) if finding.key.area else measure
    if term.is_slope and study.columns[term.column].belongs_to == "participant":
        by_person = study.trials.groupby("participant", observed=True)[term.column].first()
        people = slope_figure(finding, plotted, values, by_person[list(result.participants)].to_numpy())
        marks = "Lines are the model's."
    else:
        people = people_figure(finding, plotted, values, result.participants)
        marks = "Diamonds are the model's means, with 95% intervals."
    best = result.ranked[: MOST_ROWS - 3]
    names = [wording.name_of(result, each.key).removeprefix("the ") for each in best]
    figures = [
        Shown(f"measure-{finding.key.measure}", people, shows=f"{name} by participant"),
        Shown(
            "measures",
            evidence_figure(names, best, result.headline, "Measures"),
            1.1,
            "each measure's adjusted p",
        ),
    ]
    p = f"adjusted {p_equals(finding.deciding_p)}"
    numbers = ", ".join(filter(None, [size_of(finding, measure), p]))
    caption = f"{capitalised(name)}: {numbers}. Dots are participants' means over their trials. {marks}"
    if len(findings) > len(best):
        caption += f" The {len(best)} of {len(findings)} measures with the least p are listed."
    return Exhibit(result.answer, result.detail, figures, caption)


def scanpaths(result: Scanpaths, look: Look) -> Exhibit:
    term, study = result.term, result.study
    if look.show != "one":
        top = float(result.shares.max())
        figures = []
        for cell, colour, own in zip(term.cells, colours_of(term), result.shares, strict=True):
            matrix = percent_matrix(own, result.states, ("From", f"To, with {cell}"), top, colour)
            figures.append(Shown(f"transitions-{cell}", matrix, shows=f"the transitions with {cell}"))
        entropies = people_figure(result.entropy, replace(ENTROPY, label="Entropy"), result.entropies)
        figures.append(Shown("entropy", entropies, shows="each participant's transition entropy"))
        caption = "Each cell is its share of a trial's steps. Higher entropy is a less predictable path."
        return Exhibit(result.answer, result.detail, figures, caption)
    stimulus, design = look.image(study), result.design()
    image, rows = picture_of(design, stimulus)
    if look.participant:
        image = image.only((design.trials["participant"].iloc[rows] == look.participant).to_numpy())
    if look.participant and look.nth:
        image = image.only(pd.Series(image.cell).groupby(image.cell).cumcount().to_numpy() == look.nth - 1)
    figure = scanpaths_figure(image, term, picture_url(study, stimulus, grey=True))
    whose = f"Participant {look.participant}" if look.participant else f"Up to {MOST_TRIALS} trials a level"
    caption = f"{whose}, on {image.name}." + " Larger dots are longer fixations." * study.has("duration")
    shown = Shown(f"scanpaths-{image.name}", figure, shows=f"scanpaths on {image_called(image.name)}")
    return Exhibit(result.answer, result.detail, [shown], caption)


def time_course(course: TimeCourse, look: Look) -> Exhibit:
    detail = course.detail
    if course.request.over == "one":
        name = course.request.stimulus or next(iter(course.study.stimuli))
        detail = f"On {name} alone, not corrected over images. {detail}".strip()
    marks = []
    if course.periods:
        marks.append(
            "A shaded cluster shows that there is an effect around then, not when it begins or ends."
        )
    if has_bands(course):
        marks.append("Bands are 95% intervals over participants.")
    if course.shows != "share":
        marks.append(f"The dashed line is {'chance' if course.shows == 'accuracy' else 'no effect'}.")
    caption = " ".join(marks)
    shown = Shown(course.request.name, time_course_figure(course), shows=course.subject)
    return Exhibit(course.answer, detail, [shown], caption)
