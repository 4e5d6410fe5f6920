"""The ROI sweep's figures, and everything that the margin slider shows, ready for `assets/roi_margin.js`."""

from dataclasses import replace
from typing import Any

import numpy as np

from analysis._base.arrays import for_json
from analysis._base.words import ALPHA, cut_short, unbroken
from analysis.figures.outlines import line_trace, margin_outlines, svg_path
from analysis.figures.panels import Panel, panels_figure
from analysis.figures.people import people_axes, places_of
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import (
    HIGHLIGHT,
    INK,
    LOWEST_P_DRAWN,
    MUTED,
    ON_PICTURE,
    PUBLISHED,
    Figure,
    Trace,
    as_text,
    axis,
    band,
    colours_of,
    dots,
    figure,
    lines,
    reference_line,
)
from analysis.methods.measures.areas import ANY_ROI
from analysis.methods.measures.definitions import Measure
from analysis.methods.roi import wording
from analysis.methods.roi.result import AreaSweep, RoiSweep
from analysis.methods.roi.settings import paper_margin_px
from analysis.question.cutting import Fate
from analysis.question.selection import Selection, select
from analysis.study.model import Stimulus, Study
from analysis.study.rois.region import Region

_MOST_DOTS = 3_000
# The width of the levels' names side by side, beyond which they are slanted.
_MOST_UPRIGHT_CHARS = 16  # What fits under the plot on a screen of 1280 px.
OUTLINES_KEY = "The dashed outline is the ROI as drawn, and the yellow one the ROI at this margin."


def called(name: str) -> str:
    return "the ROI" if name == ANY_ROI else f"‘{name}’"


def on_axis(name: str) -> str:
    """An ROI's name, short enough for an axis and safe in its title."""
    return as_text(called(cut_short(name, 32)))


def measure_in(measure: Measure, name: str) -> Measure:
    """The measure as an axis names it."""
    return replace(measure, label=f"{measure.label}<br>in {on_axis(name)}")


def _along(sweep: RoiSweep, margins_px: Any) -> list[float]:
    return (np.array(margins_px) / (sweep.study.px_per_degree or 1)).tolist()


def _effect(sweep: RoiSweep, area: AreaSweep) -> np.ndarray:
    if sweep.term.is_signed:
        return np.array([each.difference for each in area.findings], float) * sweep.measure.scale
    return np.array([each.cohens_f for each in area.findings], float)


def curve_figure(sweep: RoiSweep, area: AreaSweep, index: int | None = None) -> Figure:
    """The effect above and p below, against the margin. `index` marks one margin.

    No margin's own p is a verdict, so none is in the verdict's green.
    """
    x, effect = _along(sweep, sweep.margins_px), _effect(sweep, area)
    p = np.maximum(area.main.p_valid, LOWEST_P_DRAWN)
    upper_ends = np.array([each.ci and each.ci[1] for each in area.findings], float) * sweep.measure.scale
    flips = _along(sweep, area.flips_px(sweep.margins_px))
    line = {"color": INK, "width": 2}
    diamond = {"symbol": "diamond", "size": 11, "color": "white", "line": {"color": PUBLISHED, "width": 2}}
    traces: list[Trace] = [
        band(x, effect, upper_ends - effect, MUTED) | {"yaxis": "y2"},
        lines(x, for_json(effect), line, yaxis="y2", hovertemplate="%{y:.2f}<extra></extra>"),
        lines(x, for_json(p), line, hovertemplate="p = %{y:.4f}<extra></extra>"),
        lines(
            x, for_json(np.where(p <= ALPHA, p, np.nan)), {"color": PUBLISHED, "width": 5}, hoverinfo="skip"
        ),
        dots(flips, [ALPHA] * len(flips), diamond, name="p crosses .05", hoverinfo="x+name"),
    ]
    if index is not None:
        marker = {"size": 12, "color": HIGHLIGHT, "line": {"color": INK, "width": 2}}
        for y, name in ((p, "y"), (effect, "y2")):
            traces.append(dots([x[index]], [for_json(y[index])], marker, yaxis=name))
    lowest_p = float(np.nanmin(np.append(p, ALPHA)))
    ticks = {1: "1", ALPHA: ".05", **({0.01: ".01"} if lowest_p > 0.001 else {0.001: ".001"})}
    unit = {"%": " (points)", "": ""}.get(sweep.measure.unit, f" ({sweep.measure.unit})")
    return figure(
        [trace | {"showlegend": "name" in trace} for trace in traces],
        xaxis=axis(
            f"Margin of {on_axis(area.name)} ({'°' if sweep.study.px_per_degree else 'px'})<br>← eroded · dilated →",
            range=[min(x) - 0.01, max(x) + 0.01],
            fixedrange=True,
        ),
        yaxis=axis(
            "Raw p" if area.anova.is_of_model else "ANOVA's p",
            type="log",
            domain=[0, 0.42],
            range=[float(np.log10(lowest_p)) - 0.35, 0.15],
            tickvals=list(ticks),
            ticktext=list(ticks.values()),
            fixedrange=True,
        ),
        yaxis2=axis(
            f"{'Slope' if sweep.term.is_slope else 'Effect'}{unit}" if sweep.term.is_signed else "Cohen's f",
            domain=[0.5, 1],
            rangemode="tozero",
            zeroline=True,
            zerolinecolor=MUTED,
            fixedrange=True,
        ),
        shapes=[reference_line("y", ALPHA)],
        legend={"x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    )


def sentence_at(sweep: RoiSweep, area: AreaSweep, index: int) -> str:
    test = "The model's test" if area.anova.is_of_model else "ANOVA"
    return (
        f"{wording.means_at(sweep, area, index)} (the model's means). {test}: {wording.test_at(area, index)}."
    )


def slider_settings(sweep: RoiSweep, area: AreaSweep, step: int) -> dict[str, Any]:
    x, effect, scale = _along(sweep, sweep.margins_px), _effect(sweep, area), sweep.measure.scale
    frames = [
        {
            "x": x[index],
            "margin": f"Margin {wording.margin(sweep, margin_px)}",
            "sentence": unbroken(sentence_at(sweep, area, index)),
            "eroded": wording.eroded_at(sweep, area, index),
            "anova": [wording.anova_row(area, each, index) for each in area.anova.effects],
            "effect": for_json(effect[index]),
            "p": max(float(area.main.p_valid[index]), LOWEST_P_DRAWN),
            "people": for_json((area.by_person[:, :, index] * scale).round(2)),
            "means": for_json(area.means[:, index] * scale),
        }
        for index, margin_px in enumerate(sweep.margins_px)
    ]
    figures = {"means": _means_under_marks(sweep, area), "curve": _curve_under_marks(sweep, area)}
    return {
        "colours": colours_of(sweep.term),
        "headings": wording.ANOVA_HEADINGS,
        "places": places_of(*area.by_person.shape[:2]).tolist(),
        "frames": frames,
        "step": step,
        "drawn": sweep.drawn_index,
        "figures": figures,
        "plots": {name: _plot_area(each["layout"]) for name, each in figures.items()},
    }


def _means_under_marks(sweep: RoiSweep, area: AreaSweep) -> Figure:
    drawn = people_axes(sweep.term, measure_in(sweep.measure, area.name), area.by_person)
    names = [cut_short(each, 24).split(", ") for each in sweep.term.cells]
    chars, rows = max(len(line) for name in names for line in name), max(map(len, names))
    is_slanted = chars * len(names) > _MOST_UPRIGHT_CHARS
    drawn["layout"]["xaxis"]["tickangle"] = -45 if is_slanted else 0
    return _with_margins(drawn, left_px=90, top_px=10, bottom_px=12 + 20 * rows + 6 * chars * is_slanted)


def _curve_under_marks(sweep: RoiSweep, area: AreaSweep) -> Figure:
    drawn = curve_figure(sweep, area)
    heights = [y for trace in drawn["data"] if trace.get("yaxis") == "y2" for y in trace["y"]]
    low, high = (float(end(np.array([0, *heights], float))) for end in (np.nanmin, np.nanmax))
    room = 0.08 * (high - low) or 1
    drawn["layout"]["yaxis2"]["range"] = [low - room, high + room]
    return _with_margins(drawn, left_px=72, top_px=30, bottom_px=72)


def _with_margins(drawn: Figure, left_px: int, top_px: int, bottom_px: int) -> Figure:
    """Plotly may not widen them, so that the slider's script knows where the axes lie."""
    margin = {"l": left_px, "r": 10, "t": top_px, "b": bottom_px, "autoexpand": False}
    return drawn | {"layout": drawn["layout"] | {"margin": margin}}


def _plot_area(layout: dict[str, Any]) -> dict[str, Any]:
    axes = {
        name: {"range": own["range"], "domain": own.get("domain", [0, 1]), "isLog": own.get("type") == "log"}
        for name, own in layout.items()
        if name.startswith(("xaxis", "yaxis"))
    }
    return {"inset": " ".join(f"{layout['margin'][side]}px" for side in "trbl"), "axes": axes}


def slider_caption(sweep: RoiSweep, area: AreaSweep) -> str:
    return (
        f"{area.anova.description} {outlines_key(sweep)} Dots: participants. Band: 95% interval. "
        "Choosing the margin that works is a multiple test. Report the headline's p, or the robust p of a margin "
        "fixed in advance."
    )


def paper_switch(sweep: RoiSweep, area: AreaSweep) -> dict[str, Any] | None:
    """The two steps of the slider that Prosser et al. compared, if it has them, and what they show."""
    smaller_px = paper_margin_px(sweep.study)
    if not {0, smaller_px} <= {*sweep.margins_px}:
        return None
    text = " ".join(wording.smaller_versus_larger(sweep, area, smaller_px))
    return {"steps": [sweep.margins_px.index(each) for each in (smaller_px, 0)], "text": text}


def as_shown(sweep: RoiSweep, area: AreaSweep, picture: str) -> tuple[Selection, Region | None]:
    """An ROI that moves between a picture's trials is drawn in its commonest place, with those trials' gaze."""
    selection = select(sweep.study, sweep.comparison)
    region, trials = sweep.request.areas(sweep.study).usual_on(picture, area.name)
    return selection.only(selection.fixations["trial_id"].isin(trials).to_numpy(), Fate.UNMATCHED), region


def outlines_key(sweep: RoiSweep) -> str:
    if not sweep.request.areas(sweep.study).vary_by_trial:
        return OUTLINES_KEY
    return f"{OUTLINES_KEY} The picture has the ROI in its commonest place on this image, with those trials' gaze."


def slider_picture(sweep: RoiSweep, area: AreaSweep, name: str) -> dict[str, Any]:
    study, stimulus = sweep.study, sweep.study.stimuli[name]
    selection, region = as_shown(sweep, area, name)
    return {
        "overlay": picture_overlay(selection, stimulus, region, sweep.margins_px),
        "picture": picture_settings(study, stimulus),
    }


def picture_settings(study: Study, stimulus: Stimulus) -> dict[str, Any]:
    """For `assets/roi_picture.js`."""
    url = picture_url(study, stimulus, grey=True)
    return {"url": url, "width": stimulus.width_px, "height": stimulus.height_px, "label": stimulus.name}


def picture_overlay(
    selection: Selection, stimulus: Stimulus, region: Region | None, margins_px: tuple[float, ...]
) -> dict[str, Any]:
    """Each level's fixations in the order that they enter the region. Of very many, an even sample."""
    fixations = selection.on_image(stimulus.name)
    fixations = fixations.iloc[:: 1 + len(fixations) // _MOST_DOTS]
    points, inside, colours = [], [], colours_of(selection.term)
    for cell in range(len(colours)):
        position_px = fixations.loc[fixations["cell"] == cell, ["x", "y"]].to_numpy()
        entry_px = region.entry_margins_px(position_px) if region else np.full(len(position_px), np.inf)
        points.append(position_px[np.argsort(entry_px)].round(1).tolist())
        inside.append(np.searchsorted(np.sort(entry_px), margins_px, "right").tolist())
    outlines = margin_outlines(region, stimulus, margins_px) if region else []
    return {
        "points": points,
        "inside": inside,
        "colours": colours,
        "outlines": [svg_path(each) for each in outlines],
    }


def picture_at(
    selection: Selection, stimulus: Stimulus, name: str, region: Region | None, margin_px: float, picture: str
) -> Figure:
    overlay, traces = picture_overlay(selection, stimulus, region, (margin_px,)), []
    for points, (inside,), colour in zip(
        overlay["points"], overlay["inside"], overlay["colours"], strict=True
    ):
        for own, size in ((points[inside:], 3), (points[:inside], 6)):
            x, y = np.reshape(own, (-1, 2)).T.tolist()
            traces.append(dots(x, y, {"color": colour, "size": size}))
    if region:
        changed, drawn = margin_outlines(region, stimulus, (margin_px, 0))
        traces += [
            line_trace(changed, color=HIGHLIGHT, width=4),
            line_trace(drawn, color=ON_PICTURE, width=2, dash="dash"),
        ]
    title = f"{stimulus.name}, with {called(name)}" if region else stimulus.name
    return panels_figure(stimulus, picture, [Panel(title, None, traces)], [], 1)
