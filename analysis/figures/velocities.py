"""One person's eye movements by velocity bin."""

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.figures.outlines import line_trace
from analysis.figures.overlays import blended
from analysis.figures.panels import ColourBar, Panel, panels_figure
from analysis.figures.theme import INK, MUTED, Figure, Trace, as_text, axis, figure, lines
from analysis.methods.observers.result import ObserversResult
from analysis.study.model import Stimulus

_SPEED_COLOURS = ("#0d0887", "#7e03a8", "#cc4778", "#f89540", "#f0e921")


def histograms_figure(result: ObserversResult, participant: str) -> Figure:
    """A line for each of the person's trials, against everyone's mean."""
    shares = result.features.values[:, result.features.of_family("Velocities")]
    bins = list(range(1, shares.shape[1] + 1))
    traces: list[Trace] = []
    for trial in np.flatnonzero(np.array(result.participants) == participant):
        line = lines(bins, shares[trial].tolist(), {"color": INK, "width": 1.3}, opacity=0.55)
        legend = {
            "name": f"{as_text(participant)}, each image",
            "legendgroup": "own",
            "showlegend": not traces,
        }
        traces.append(line | legend | {"text": as_text(result.stimuli[trial]), "hoverinfo": "text"})
    dotted = {"color": MUTED, "width": 4, "dash": "dot"}
    traces.append(lines(bins, shares.mean(axis=0).tolist(), dotted, name="Everyone"))
    return figure(
        traces,
        xaxis=axis("Velocity bin (1 is no movement)", dtick=1, tickangle=0),
        yaxis=axis("Share of steps", tickformat=".0%", rangemode="tozero"),
    )


def scanpath_figure(
    path_px: Floats, bins: Ints, count: int, stimulus: Stimulus, picture: str, title: str
) -> Figure:
    """`bins` has each step's bin from 0, or -1 where there is no step."""
    traces = []
    for each, rgb in enumerate(blended(np.linspace(0, 1, count), _SPEED_COLOURS)):
        steps = [path_px[step : step + 2] for step in np.flatnonzero(bins == each)]
        colour = "rgb({:.0f},{:.0f},{:.0f})".format(*rgb)
        traces.append(line_trace(steps, color=colour, width=2 if each == count - 1 else 4))
    bar = ColourBar(_SPEED_COLOURS, (1, count), "Velocity bin, from still to fastest", (0.2, 0.8))
    return panels_figure(stimulus, picture, [Panel(title, None, traces[::-1])], [bar], 1)
