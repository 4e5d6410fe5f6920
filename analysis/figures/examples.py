"""A picture with the examples of a thing, and its outlines. No gaze is drawn."""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats
from analysis.figures.outlines import line_trace
from analysis.figures.overlays import outline_overlay
from analysis.figures.panels import Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import HIGHLIGHT, ON_PICTURE, Figure, dots
from analysis.study.model import Stimulus, Study
from analysis.study.rois.searches import Example
from analysis.study.rois.shapes import Polygon, Roi


def examples_figure(
    study: Study, stimulus: Stimulus, examples: Sequence[Example], rois: Sequence[Roi]
) -> Figure:
    lines = _lines_of(rois)
    traces = [line_trace(lines, color=ON_PICTURE, width=6), line_trace(lines, color=HIGHLIGHT, width=3)]
    for is_thing, symbol, colour in (True, "circle", HIGHLIGHT), (False, "x", "white"):
        own = [each for each in examples if each.stimulus == stimulus.name and each.is_thing == is_thing]
        marker = {"symbol": symbol, "size": 14, "color": colour, "line": {"color": ON_PICTURE, "width": 2}}
        traces.append(dots([each.x for each in own], [each.y for each in own], marker, hoverinfo="skip"))
    drawn = panels_figure(stimulus, picture_url(study, stimulus), [Panel("", None, traces)], [], 1)
    drawn["layout"]["margin"]["t"] = 0
    return drawn


def rois_overlay(stimulus: Stimulus, rois: Sequence[Roi]) -> str:
    """To lay over the whole picture."""
    return outline_overlay(stimulus, _lines_of(rois))


def _lines_of(rois: Sequence[Roi]) -> list[Floats]:
    """Of the polygons, which are all that the model draws."""
    corners = [roi.shape.corners for roi in rois if isinstance(roi.shape, Polygon)]
    return [np.vstack([each, each[0]]) for each in corners]
