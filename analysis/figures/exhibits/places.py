"""Exhibits of where an effect lies."""

from dataclasses import replace
from typing import Any

from analysis._base.errors import GazediffError
from analysis._base.words import capitalised, joined
from analysis.figures import roi
from analysis.figures.accuracy import accuracy_figure
from analysis.figures.classification import classification_figure
from analysis.figures.exhibit import Exhibit, Look, Shown, image_called
from analysis.figures.exhibits.answers import MOST_ROWS
from analysis.figures.grid import grid_figure
from analysis.figures.heatmaps import CONTOURS, heatmaps_figure, pairs_figure
from analysis.figures.opening import opens_image
from analysis.figures.people import people_figure
from analysis.figures.picture_urls import picture_url
from analysis.methods.compare.result import DecodingResult
from analysis.methods.compare.wording import decoder_name
from analysis.methods.gridmap.result import GridResult
from analysis.methods.heatmaps import Heatmaps, HeatmapsRequest
from analysis.methods.maps.request import MapsRequest
from analysis.methods.maps.result import MapsResult
from analysis.methods.roi import wording
from analysis.methods.roi.result import RoiSweep
from analysis.pipeline.sentences import verdict_on
from analysis.pipeline.tested import Tested
from analysis.question.events import event_called

# The settings that a map and its test share.
_MAP_SETTINGS = ("comparison", "shuffles", "seed", "weighting", "sigma_deg")
_STYLES = {
    "colour": "Colours share one scale.",
    "contours": f"Lines enclose {', '.join(f'{each:.0%}' for each in CONTOURS)} of the highest density of any level.",
    "spotlight": "The picture is lit where gaze fell, on one scale for all levels.",
}


def why_absent(result: Tested[Any], name: str) -> str:
    for each in result.not_tested:
        if each.stimulus == name:
            return f"{name} was not tested. {each.reason}"
    return (
        f"{name} is not trained yet."
        if getattr(result, "network", None)
        else f"The filters leave {name} out."
    )


def tests_of(request: HeatmapsRequest) -> MapsRequest | None:
    """The test of exactly the maps that are drawn, if there is one."""
    if request.participant or request.window_ms or not request.comparison.has_term:
        return None
    return MapsRequest(**{name: getattr(request, name) for name in _MAP_SETTINGS})


def _time_drawn(request: HeatmapsRequest) -> str:
    if not request.window_ms:
        return ""
    span = "From {:g} to {:g} ms".format(*request.window_ms).replace("inf ms", "the end")
    if time_from := request.comparison.time_from:
        return (
            f"{span.replace('-inf', 'the start').replace('-', '−')}, counted from {event_called(time_from)}."
        )
    return f"{span}."


def heatmaps(maps: Heatmaps, look: Look) -> Exhibit:
    asked, name, study = maps.request, maps.image.name, maps.study
    tests = tests_of(asked)
    found = tests and tests.stored(study)
    image = found.find(name) if found else None
    picture, title = picture_url(study, maps.stimulus, grey=look.style != "spotlight"), maps.answer
    details = [
        f"Participant {asked.participant} alone." if asked.participant else "",
        _time_drawn(asked),
        "A level has no gaze here, so there is no difference to draw."
        if maps.term.column and maps.difference is None
        else "",
    ]
    if found:
        title = verdict_on(name, image.either, maps.term, found.subject) if image else why_absent(found, name)
    if look.show == "pairs" and len(maps.maps) > 2:
        figure, shows = (
            pairs_figure(maps, picture, look),
            f"each pair of levels' difference on {image_called(name)}",
        )
        caption = (
            "Each place has the colour of the level that looked there more. "
            "All pairs share one scale; none is a test."
        )
    else:
        outlined = image if "Tests" in look.marks else None
        figure, shows = (
            heatmaps_figure(maps, picture, look, outlined),
            f"where gaze fell on {image_called(name)}",
        )
        key = outlined.describe() if outlined else ""
        caption = f"Each participant's map adds up to 100%. {_STYLES[look.style]} {key}"
    figures = [Shown(f"heatmaps-{name}", figure, shows=shows)]
    return Exhibit(title, " ".join(filter(None, details)), figures, caption.strip())


def tested_maps(result: MapsResult, look: Look) -> Exhibit:
    shared = {name: getattr(result.request, name) for name in _MAP_SETTINGS}
    return heatmaps(HeatmapsRequest(**shared, stimulus=look.stimulus).run(result.study), look)


def classification(result: DecodingResult, look: Look) -> Exhibit:
    design, study = result.design(), result.study
    if look.show == "all":
        names = [each.stimulus for each in result.by_p[: 6 if len(result.term.levels) == 2 else 2]]
        looks = [replace(look, stimulus=design.picture_for(name), show="one") for name in names]
        figures = [classification(result, each).figures[0] for each in looks]
        caption = f"The images with the least p: {joined(names)}. Noise makes such patterns too."
        return Exhibit(result.answer, "", figures, caption)
    stimulus = look.image(study)
    if (image := result.find(name := design.name_for(stimulus.name))) is None:
        raise GazediffError(why_absent(result, name))
    figure = classification_figure(
        result, name, stimulus, picture_url(study, stimulus, grey=True), look.opacity
    )
    reading = (
        "Black outlines mark where the difference is stable over participants."
        if image.differs
        else "Noise makes such patterns too, and this one may be noise."
    )
    caption = f"{decoder_name(result)}: fixations are added up by the level that it gave them. {reading}"
    shown = Shown(
        f"classification-{name}", figure, shows=f"the classification image for {image_called(name)}"
    )
    return Exhibit(verdict_on(name, image, result.term), "", [shown], caption)


def roi_sensitivity(sweep: RoiSweep, look: Look) -> Exhibit:
    study, area, index = sweep.study, sweep.area(look.area), look.margin_index(sweep.margins_px)
    stimulus, margin_px = study.stimulus(look.stimulus or next(iter(area.depths_px))), sweep.margins_px[index]
    selection, region = roi.as_shown(sweep, area, stimulus.name)
    picture = picture_url(study, stimulus, grey=True)
    fixations = roi.picture_at(selection, stimulus, area.name, region, margin_px, picture)
    measure = roi.measure_in(sweep.measure, area.name)
    means = people_figure(area.findings[index], measure, area.by_person[:, :, index], area.participants)
    called = roi.called(area.name)
    figures = [
        Shown("roi-picture", fixations, 1.3, f"the fixations on {image_called(stimulus.name)} with {called}"),
        Shown("roi-means", means, 0.9, f"each participant's {sweep.measure.label.lower()} in {called}"),
        Shown("roi-curve", roi.curve_figure(sweep, area, index), 1.3, "the effect and its p at each margin"),
    ]

    def slider() -> dict[str, Any]:
        return roi.slider_settings(sweep, area, index) | roi.slider_picture(sweep, area, stimulus.name)

    caption = (
        f"The margin is {wording.margin(sweep, margin_px)}. {roi.outlines_key(sweep)} "
        "Fixations have their level's colour. "
        "Bars and the band are 95% intervals, and the curve's p is not corrected over margins. "
        f"{capitalised(wording.over_images(area))}: {roi.sentence_at(sweep, area, index)}"
    )
    shown = "" if area is sweep.area() else f"Shown here: ‘{area.name}’. "
    return Exhibit(sweep.answer, shown + sweep.detail, figures, caption, slider)


def grid_maps(result: GridResult, look: Look) -> Exhibit:
    design, figures, detail = result.design(), [], ""
    stimulus = result.study.stimulus(look.stimulus or design.picture_for(result.ranked[0].stimulus))
    if image := result.find(name := design.name_for(stimulus.name)):
        drawn = grid_figure(result, image, stimulus, picture_url(result.study, stimulus, grey=True), look)
        figures.append(
            Shown(f"grid-{name}", drawn, 1.6, f"the effect in each cell of the grid on {image_called(name)}")
        )
        detail = verdict_on(name, image, result.term, "the grid")
    if result.ranked[0].accuracy is not None:
        best = result.ranked[:MOST_ROWS]
        opens = [opens_image(result, each.stimulus) for each in best]
        drawn = accuracy_figure(best, 1 / len(result.term.levels), opens)
        figures.append(Shown("grid-accuracy", drawn, shows="the accuracy on each image"))
    caption = f"Cells are in {result.unit} a trial, averaged over participants."
    if image and image.marked.any():
        caption += " Framed cells survive correction."
    if image and "Numbers" not in look.marks:
        caption += (
            " Each number is the effect on all the cells of its frame together."
            if image.marked.any()
            else " The largest cells have their numbers."
        )
    if result.ranked[0].accuracy is not None and len(result.ranked) > MOST_ROWS:
        caption += f" The {MOST_ROWS} images with the strongest evidence are listed."
    return Exhibit(result.answer, detail or why_absent(result, name), figures, caption)
