"""Figures with axes, in print."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Sheet
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from analysis._base.words import cut_short
from analysis.figures.printing.marks import (
    draw_bars,
    draw_heatmap,
    draw_scatter,
    line_style,
    plain,
    write_cells,
)
from analysis.figures.printing.paper import INCHES_PER_MM, MM_PER_PT, Paper, longest_line, wrapped
from analysis.figures.printing.photographs import Layer, Photograph
from analysis.figures.printing.pictures import image_at
from analysis.figures.theme import MUTED, Figure
from analysis.study.model import Study

_CROPS_MM = 10  # that a row of crops adds to the height


def plot_sheet(figure: Figure, study: Study, paper: Paper) -> Sheet:
    layout, traces = figure["layout"], figure["data"]
    rows = [wrapped(plain(each), paper.label_letters) for each in layout["yaxis"].get("ticktext", ())]
    row_lines = 2.5 if any("\n" in each for each in rows) else 1.3
    natural_mm = max(min(0.85 * paper.width_mm, 75), (len(rows) * (row_lines + 0.3) + 7) * paper.line_mm)
    crops = layout.get("images", ())
    natural_mm += _CROPS_MM * bool(crops)
    height_mm = paper.most_height_mm if paper.fills_height else min(paper.most_height_mm, natural_mm)
    sheet = Sheet((paper.width_mm * INCHES_PER_MM, height_mm * INCHES_PER_MM), layout="constrained")
    names = ["y2", "y"] if "yaxis2" in layout else ["y"]
    if crops:
        plot, below = sheet.subplots(2, height_ratios=[1 - layout["yaxis"]["domain"][0], crops[0]["sizey"]])
        _draw_crops(below, crops, layout["xaxis"]["range"], study)
        axes_of = {"y": plot}
    else:
        axes_of = dict(zip(names, sheet.subplots(len(names), sharex=True, squeeze=False)[:, 0], strict=True))
    categories = {name: _categories(figure, name) for name in "xy"}
    bars, legend = [each for each in traces if each.get("type") == "bar"], {}
    for trace in traces:
        axes = axes_of[trace.get("yaxis", "y")]
        if trace.get("type") == "heatmap":
            scale = draw_heatmap(axes, trace)
            if bar := trace.get("colorbar"):
                sheet.colorbar(scale, ax=axes, format=_ticks(bar["tickformat"]), label=bar["title"]["text"])
            continue
        if trace.get("type") == "bar":
            along = "y" if trace.get("orientation") == "h" else "x"
            places = np.array(
                [categories[along].index(each) for each in trace[along]]
                if categories[along]
                else trace[along]
            )
            slots, slot = (1, 0) if layout.get("barmode") == "overlay" else (len(bars), bars.index(trace))
            handle = draw_bars(
                axes, trace, places + 0.8 * ((slot + 0.5) / slots - 0.5), 0.8 / slots, paper.pt
            )
        else:
            handle = draw_scatter(axes, trace, paper.pt)
        if handle and trace.get("name") and trace.get("showlegend", True):
            legend[cut_short(plain(trace["name"]), 40)] = handle
    main = axes_of["y"]
    for name, axes in axes_of.items():
        _set_axis(axes, "y", layout[f"yaxis{name[1:]}"], categories["y"], paper)
    _set_axis(main, "x", layout["xaxis"], categories["x"], paper)
    if layout["yaxis"].get("scaleanchor"):
        main.set_aspect("equal")
    if not any(layout[name].get("visible", True) for name in ("xaxis", "yaxis")):
        main.set_axis_off()
    _decorate(main, layout, paper)
    if legend and layout.get("showlegend", True):
        columns = int(paper.width_mm / (3 * paper.line_mm + longest_line(legend) * paper.letter_mm))
        sheet.legend(
            list(legend.values()),
            list(legend),
            loc="outside upper center",
            ncols=max(1, columns),
            frameon=False,
            columnspacing=1,
            handlelength=1.4,
        )
    if study.simulated:
        sheet.supxlabel("Simulated data", x=0.995, ha="right", size=0.85 * paper.font_pt, color=MUTED)
    if rows:
        row_pt = (height_mm - 4 * paper.line_mm) / MM_PER_PT / len(rows)
        main.tick_params("y", labelsize=min(paper.font_pt, row_pt / row_lines))
    for trace in traces:
        if trace.get("texttemplate"):
            sheet.draw_without_rendering()  # Only then is the cells' size known.
            write_cells(main, trace, 1.3 * paper.font_pt)
    return sheet


def _draw_crops(axes: Axes, crops: list[dict[str, Any]], x_range: list[float], study: Study) -> None:
    """Each under its own place on the plot's x axis."""
    axes.set(xlim=x_range, ylim=(0, 1))
    axes.set_axis_off()
    for each in crops:
        own = axes.inset_axes((each["x"] - each["sizex"] / 2, 0, each["sizex"], 1), transform=axes.transData)
        image = image_at(each["source"], study, 0)
        own.set(xlim=(0, image.width), ylim=(image.height, 0), aspect="equal", anchor="N", in_layout=False)
        own.set_axis_off()
        own.add_artist(
            Photograph([Layer(partial(image_at, each["source"], study), (0, 0, 1, 1), 1)], image.size)
        )


def _categories(figure: Figure, along: str) -> list[str]:
    named = [value for trace in figure["data"] for value in trace.get(along, ()) if isinstance(value, str)]
    return figure["layout"][f"{along}axis"].get("categoryarray") or list(dict.fromkeys(named))


def _ticks(form: str) -> FuncFormatter:
    return FuncFormatter(lambda value, _: format(value, form))


def _slant(labels: list[str], along: str, paper: Paper) -> dict[str, Any]:
    """For labels along a plot's width that would run into each other."""
    if along == "x" and len(labels) * longest_line(labels) * paper.letter_mm > 0.7 * paper.width_mm:
        return {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    return {}


def _set_axis(axes: Axes, along: str, settings: dict[str, Any], categories: list[str], paper: Paper) -> None:
    axis, is_log = getattr(axes, f"{along}axis"), settings.get("type") == "log"
    if is_log:
        axes.set(**{f"{along}scale": "log"})
        axis.set_minor_locator(NullLocator())
    if categories:
        step = 1 + len(categories) // 13
        labels = [wrapped(plain(each), paper.label_letters) for each in categories[::step]]
        axis.set_ticks(range(0, len(categories), step), labels, **_slant(labels, along, paper))
        axes.set(**{f"{along}lim": (-0.5, len(categories) - 0.5)[:: -1 if along == "y" else 1]})
    elif "tickvals" in settings:
        labels = [
            wrapped(plain(each), paper.label_letters)
            for each in settings.get("ticktext", settings["tickvals"])
        ]
        axis.set_ticks(settings["tickvals"], labels, **_slant(labels, along, paper))
    else:
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer="dtick" in settings))
        axis.set_major_formatter(_ticks(settings.get("tickformat", "g")))
    if "range" in settings and not categories:
        axes.set(**{f"{along}lim": 10.0 ** np.array(settings["range"]) if is_log else settings["range"]})
    if settings.get("zeroline"):
        axes.axhline(0, color=MUTED, linewidth=0.5)
    if not settings.get("showticklabels", True) or not settings.get("visible", True):
        axis.set_ticks([])
    axis.grid(settings.get("showgrid", True) and not categories)
    label = plain(settings.get("title", {}).get("text"))
    # A long title under a narrow plot takes two lines.
    if along == "x" and len(label) * paper.letter_mm > 0.6 * paper.width_mm:
        label = label.replace(" (dashed", "\n(dashed").replace(", for ", ",\nfor ")
    axis.set_label_text(label)


def _decorate(axes: Axes, layout: dict[str, Any], paper: Paper) -> None:
    for shape in layout.get("shapes", ()):
        if shape["type"] == "rect":
            axes.axvspan(
                shape["x0"], shape["x1"], color=shape["fillcolor"], alpha=shape["opacity"], linewidth=0
            )
        elif shape.get("yref") == "paper":
            axes.axvline(shape["x0"], **line_style(shape["line"], paper.pt))
        else:
            axes.axhline(shape["y0"], **line_style(shape["line"], paper.pt))
    for note in layout.get("annotations", ()):
        place: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "ha": "center", "va": "top"}
        axes.text(note["x"], 0.99, plain(note["text"]), color=note["font"]["color"], **place)
