"""The places where effects lie, cut out of their pictures."""

from collections.abc import Sequence

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.words import cut_short
from analysis.figures.opening import Changes, on_click
from analysis.figures.outlines import line_trace, margin_outlines
from analysis.figures.overlays import outline_overlay, plain_field
from analysis.figures.panels import Backdrop, Panel, panels_figure
from analysis.figures.picture_urls import picture_url
from analysis.figures.theme import HIGHLIGHT, ON_PICTURE, Figure, dots
from analysis.methods.compare.sizes import PlaceSize
from analysis.methods.measures.areas import Areas
from analysis.methods.spots import Spot
from analysis.question.design import ALL_PICTURES
from analysis.study.model import Stimulus, Study
from analysis.study.rois.saved import standing_rois
from analysis.study.rois.slots import by_role

MOST_CROPS = 6
_FRAME = Stimulus("crops", 400, 300)
# How much wider than the place its crop is, so that one can tell what lies there.
_SURROUND = 2.2


def outline_of(study: Study, spot: Spot) -> list[Floats]:
    """Closed lines around what the size was taken of, in its picture's pixels."""
    if spot.roi and (
        region := Areas(study, by_role(study, standing_rois(study))).region(spot.picture, spot.roi)
    ):
        return margin_outlines(region, study.stimuli[spot.picture], (0,))[0]
    angle = np.linspace(0, 2 * np.pi, 49)
    return [
        np.array([spot.x_px, spot.y_px]) + spot.radius_px * np.column_stack([np.cos(angle), np.sin(angle)])
    ]


def spot_overlay(study: Study, spot: Spot) -> str:
    """A spot's outline, to lay over its whole picture."""
    return outline_overlay(study.stimuli[spot.picture], outline_of(study, spot))


def crops_figure(study: Study, crops: Sequence[tuple[str, PlaceSize, Changes]]) -> Figure:
    """A crop of the picture around each place. A place has a name, a size, and what a click on it opens."""
    columns = len(crops) if len(crops) <= 4 else 3
    panels = [
        _crop(study, f"{cut_short(name, 110 // columns - 12)}: {size.amount}", size.spot, opens)
        for name, size, opens in crops
        if size.spot
    ]
    drawn = panels_figure(_FRAME, "", panels, [], 1, columns)
    drawn["layout"]["hoverdistance"] = 100  # A click anywhere on a crop is on its point.
    return drawn


def _crop(study: Study, title: str, spot: Spot, opens: Changes) -> Panel:
    stimulus, outline = study.stimuli[spot.picture], outline_of(study, spot)
    size_px = np.array([stimulus.width_px, stimulus.height_px])
    frame_px = np.array([_FRAME.width_px, _FRAME.height_px])
    points_px = np.vstack([*outline, [spot.x_px, spot.y_px]])
    is_common = spot.image == ALL_PICTURES
    zoom = (frame_px / size_px).min()
    if stimulus.picture and not is_common:  # Else only the whole frame tells where the place is.
        zoom = max(zoom, (frame_px / (_SURROUND * np.ptp(points_px, axis=0))).min())
    centred_px = frame_px / 2 - zoom * (points_px.min(axis=0) + points_px.max(axis=0)) / 2
    spare_px = frame_px - zoom * size_px
    corner_px = np.where(spare_px < 0, centred_px.clip(np.minimum(spare_px, 0), 0), spare_px / 2)
    lines = [zoom * line + corner_px for line in outline]
    x, y = (frame_px / 2).tolist()
    traces = [
        line_trace(lines, color=ON_PICTURE, width=6),
        line_trace(lines, color=HIGHLIGHT, width=3),
        dots([x], [y], {"size": 80}, opacity=0, hoverinfo="none", customdata=on_click([opens])),
    ]
    source = plain_field() if is_common else picture_url(study, stimulus)
    return Panel(
        title, None, traces, backdrop=Backdrop(source, *corner_px.tolist(), *(zoom * size_px).tolist())
    )
