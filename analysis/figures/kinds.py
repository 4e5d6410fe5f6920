"""Kinds of thing: their shares over crops of them, and one kind on a picture."""

import base64
import io
import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image

from analysis._base.arrays import for_json
from analysis._base.words import capitalised, cut_short
from analysis.content.kind_shares import cosines_at, soft_shares
from analysis.figures.overlays import DENSITY_COLOURS, density_overlay
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.picture_urls import picture_url, picture_version
from analysis.figures.theme import (
    ACCENT,
    SIDE_COLOURS,
    Figure,
    Trace,
    as_text,
    axis,
    colours_of,
    dots,
    figure,
    named_axis,
)
from analysis.methods.kinds.examples import KindExamples, Place
from analysis.methods.kinds.result import Content, MeanContent
from analysis.pipeline.finding import Interval
from analysis.study.kinds import Kinds
from analysis.study.model import Stimulus, Study
from analysis.study.picture import picture_of

_CROP_PX, _GAP_PX = 112, 3
_CROPS_A_SIDE = 7  # of the picture's longer side
_OVERLAY_PX = 192
# As shares of the figure's height: where the crops end, and where the plot begins.
_CROPS_TOP, _PLOT_BOTTOM = 0.43, 0.57
_LETTERS_OF_ALL_LABELS = 104


def kind_title(kinds: Kinds, number: int) -> str:
    return kinds.names[number - 1] or capitalised(kinds.called(number))


def crops_picture(study: Study, *groups: Sequence[Place], columns: int) -> str:
    """As a data URL. Each group starts a new row, after a wider gap, and has room for `columns` times its rows."""
    step_px = _CROP_PX + _GAP_PX
    heights_px = [max(1, -(-len(each) // columns)) * step_px + 3 * _GAP_PX for each in groups]
    sheet = Image.new("RGB", (columns * step_px - _GAP_PX, sum(heights_px) - 4 * _GAP_PX), "#ffffff")
    for group, top_px in zip(groups, np.cumsum([0, *heights_px]).tolist(), strict=False):
        for index, place in enumerate(group):
            stimulus, (row, column) = study.stimuli[place.stimulus], divmod(index, columns)
            crop = _crop(stimulus, place.x, place.y, picture_version(stimulus))
            sheet.paste(crop, (column * step_px, top_px + row * step_px))
    sheet.save(buffer := io.BytesIO(), "JPEG", quality=88)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


@lru_cache(maxsize=512)
def _crop(stimulus: Stimulus, x_px: float, y_px: float, version: str) -> Image.Image:
    """With the point in its middle. What lies beyond the picture is black."""
    picture = _picture(stimulus, version)
    side_px = max(2, max(picture.size) // _CROPS_A_SIDE)
    left, top = (round(each * picture.width / stimulus.width_px - side_px / 2) for each in (x_px, y_px))
    return picture.crop((left, top, left + side_px, top + side_px)).resize((_CROP_PX, _CROP_PX))


@lru_cache(maxsize=32)
def _picture(stimulus: Stimulus, _version: str) -> Image.Image:
    return picture_of(stimulus, _CROPS_A_SIDE * _CROP_PX)


def _diamonds(
    offset: float, means: Sequence[float | None], cis: Sequence[Interval | None], colour: str, **more: Any
) -> Trace:
    values = 100 * np.array(means, float)
    lows, highs = 100 * np.array([ci or (None, None) for ci in cis], float).T
    bars = {"array": for_json(highs - values), "arrayminus": for_json(values - lows)}
    bars |= {"color": colour, "thickness": 3, "width": 0}
    marker = {"color": colour, "size": 11, "symbol": "diamond"}
    x = (np.arange(len(values)) + offset).tolist()
    return dots(x, for_json(values), marker, error_y=bars, hoverinfo="name+y", **more)


def _levels(result: Content) -> list[Trace]:
    term, findings = result.term, result.findings
    step = min(0.2, 0.7 / len(term.cells))
    traces = []
    for cell, (name, colour) in enumerate(zip(term.cells, colours_of(term), strict=True)):
        means, cis = [each.means[cell] for each in findings], [each.mean_cis[cell] for each in findings]
        trace = _diamonds((cell - (len(term.cells) - 1) / 2) * step, means, cis, colour, name=as_text(name))
        if cell // len(term.levels) % 2:  # Colours repeat in each level of a second factor.
            trace["marker"] |= {"color": "white", "line": {"color": colour, "width": 2}}
        traces.append(trace)
    return traces


def shares_figure(result: Content | MeanContent) -> Figure:
    """A column for each kind: its shares, its name, four typical crops and two random ones."""
    marks, shaded = [""] * len(result.examples), []
    if isinstance(result, Content):
        traces = _levels(result)
        marks = ["*" * (each.holds_like(result.headline) + each.is_about_content) for each in result.findings]
        shaded = [index for index, each in enumerate(result.findings) if each.is_about_content]
    else:
        means = [each.value for each in result.estimates]
        traces = [_diamonds(0, means, result.intervals, SIDE_COLOURS[0], name="")]
    labels = [_label(result.kinds, each, mark) for each, mark in zip(result.examples, marks, strict=True)]
    place = {"xref": "x", "yref": "paper", "y": _CROPS_TOP, "xanchor": "center", "yanchor": "top"}
    size = {"sizex": 0.92, "sizey": _CROPS_TOP, "sizing": "contain"}
    images = [
        {"source": crops_picture(result.study, each.typical[:4], each.random[:2], columns=2), "x": index}
        | place
        | size
        for index, each in enumerate(result.examples)
    ]
    shade = {"type": "rect", "yref": "y domain", "y0": 0, "y1": 1, "fillcolor": ACCENT, "opacity": 0.1}
    return figure(
        traces,
        xaxis=named_axis(labels, fixedrange=True, tickangle=0, automargin=False),
        yaxis=axis("Fixations (%)", domain=[_PLOT_BOTTOM, 1], rangemode="tozero", fixedrange=True),
        images=images,
        shapes=[shade | {"x0": each - 0.46, "x1": each + 0.46, "line": {"width": 0}} for each in shaded],
        showlegend=len(traces) > 1,
        meta={"height_px": 430},
    )


def _label(kinds: Kinds, examples: KindExamples, mark: str) -> str:
    letters = _LETTERS_OF_ALL_LABELS // len(kinds.names)
    first, *rest = textwrap.wrap(kind_title(kinds, examples.number), letters)
    lines = [first, *textwrap.wrap(" ".join(rest), letters, max_lines=1, placeholder="…")]
    return "<br>".join(map(as_text, lines)) + mark + "†" * examples.is_one_picture


def on_picture_figure(study: Study, kinds: Kinds, number: int, stimulus: Stimulus, opacity: float) -> Figure:
    """How much a fixation at each place would count for this kind."""
    size_px = np.array([stimulus.width_px, stimulus.height_px])
    columns, rows = np.ceil(size_px * _OVERLAY_PX / stimulus.longer_side_px).astype(int)
    cells = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
    shares = soft_shares(cosines_at(study, stimulus, (cells + 0.5) * size_px / (columns, rows)))[
        :, number - 1
    ]
    title = f"{cut_short(kind_title(kinds, number), 26)} on {cut_short(stimulus.name, 20)}"
    panel = Panel(title, density_overlay(shares.reshape(rows, columns), 1))
    bar = ColourBar(DENSITY_COLOURS, (0, 100), "Share of a fixation there (%)", (0.15, 0.85))
    return panels_figure(stimulus, picture_url(study, stimulus, grey=True), [panel], [bar], opacity)
