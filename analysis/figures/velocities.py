"""One person's eye movements by velocity bin."""

import numpy as np
from PIL import ImageColor

from analysis._base.arrays import Floats, Ints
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
    stops = np.array([ImageColor.getrgb(colour) for colour in _SPEED_COLOURS])
    traces = []
    for each in range(count):
        steps = np.flatnonzero(bins == each)
        x, y = (
            np.stack([path_px[steps], path_px[steps + 1], np.nan * path_px[steps]], axis=1).reshape(-1, 2).T
        )
        place = each / (count - 1) * (len(stops) - 1)
        colour = "rgb({:.0f},{:.0f},{:.0f})".format(
            *(np.interp(place, range(len(stops)), part) for part in stops.T)
        )
        line = {"color": colour, "width": 2 if each == count - 1 else 4}
        traces.append({"x": x.tolist(), "y": y.tolist(), "mode": "lines", "line": line, "hoverinfo": "skip"})
    bar = ColourBar(_SPEED_COLOURS, (1, count), "Velocity bin, from still to fastest", (0.2, 0.8))
    return panels_figure(stimulus, picture, [Panel(title, None, traces[::-1])], [bar], 1)
