"""Where trials began, against the fixation cross."""

import numpy as np

from analysis._base.arrays import Floats, for_json
from analysis.figures.theme import LEVEL_COLOURS, Figure, as_text, axis, dots, figure, reference_line
from analysis.study.model import Study

_MOST_DOTS = 4_000


def offsets_figure(study: Study, offsets_deg: Floats) -> Figure:
    """Each participant has a column of dots for across, and one for down."""
    people = study.recorded_trials["participant"].cat
    rows = np.arange(0, len(offsets_deg), 1 + len(offsets_deg) // _MOST_DOTS)
    jitter = np.random.default_rng(0).uniform(-0.1, 0.1, len(rows))
    traces = []
    for index, (name, side) in enumerate((("Rightwards", -0.17), ("Downwards", 0.17))):
        x = (people.codes.to_numpy()[rows] + side + jitter).round(2).tolist()
        y = for_json(offsets_deg[rows, index].round(2))
        traces.append(dots(x, y, {"color": LEVEL_COLOURS[index], "size": 4}, name=name, opacity=0.6))
    step = 1 + len(people.categories) // 30
    ticks = {
        "tickvals": list(range(0, len(people.categories), step)),
        "ticktext": [as_text(each) for each in people.categories[::step]],
    }
    return figure(
        traces,
        xaxis=axis("Participant", **ticks, showgrid=False),
        yaxis=axis("Offset (°)"),
        shapes=[reference_line("y", 0)],
    )
