"""Each person's matched and mismatched similarity, and the scores of a pair of scanpaths."""

from collections.abc import Mapping, Sequence

import numpy as np

from analysis._base.arrays import Floats, for_json
from analysis._base.words import cut_short, proportion
from analysis.figures.outlines import line_trace
from analysis.figures.theme import (
    ACCENT,
    INK,
    MUTED,
    Figure,
    Trace,
    as_text,
    axis,
    dots,
    figure,
    named_axis,
    rows_axis,
)
from analysis.methods.similarity.kinds import KINDS, SimilarityKind

_MOST_JOINED = 300


def parts_figure(
    parts: Floats, participants: Sequence[str], cells: Sequence[str], colours: Sequence[str], title: str
) -> Figure:
    """Each person's matched and mismatched score, from (participants, cells, 2). Without `cells` there is one cell."""
    people, names, traces = len(parts), [as_text(each) for each in participants], []
    spread = np.linspace(-0.09, 0.09, people + 2)[1:-1]
    for cell, colour in enumerate(colours):
        matched, mismatched = parts[:, cell].T
        left, right = cell - 0.23 + spread, cell + 0.23 + spread
        if people <= _MOST_JOINED:
            joins = list(np.dstack([np.column_stack([left, right]), parts[:, cell, ::-1]]))
            traces.append(line_trace(joins, color=MUTED, width=0.7) | {"opacity": 0.5, "showlegend": False})
        hollow = {"color": "white", "size": 8, "line": {"color": colour, "width": 1.5}}
        for x, y, marker in ((left, mismatched, hollow), (right, matched, {"color": colour, "size": 9})):
            traces.append(
                dots(x.tolist(), for_json(y), marker, text=names, hoverinfo="text+y", showlegend=False)
            )
    across = named_axis([as_text(cut_short(each, 24)).replace(", ", "<br>") for each in cells])
    if not cells:
        across = named_axis(["Other pictures", "The same picture"], tickvals=[-0.23, 0.23], range=[-0.5, 0.5])
    return figure(traces, xaxis=across, yaxis=axis(as_text(title)), showlegend=False)


def pair_scores_figure(scores: Mapping[str, float]) -> Figure:
    """The maps' z is turned back into r, so that 1 is the most of every score."""
    rows = {
        _short_name(KINDS[kind]): float(np.tanh(score)) if KINDS[kind].method == "maps" else score
        for kind, score in scores.items()
    }
    values = list(rows.values())
    bars: Trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(rows))),
        "hoverinfo": "skip",
    }
    bars |= {"text": [proportion(each) for each in values], "textposition": "outside", "cliponaxis": False}
    return figure(
        [bars | {"marker": {"color": ACCENT}, "textfont": {"color": INK}}],
        xaxis=axis(
            "Similarity", range=[min(0, min(values) - 0.3 * (min(values) < 0)), 1.25], tickvals=[0, 0.5, 1]
        ),
        yaxis=rows_axis(list(rows)),
        meta={"height_px": 300},
    )


def _short_name(kind: SimilarityKind) -> str:
    if kind.method == "maps":
        return f"Maps at {kind.sigma_deg:g}° (r)"
    return kind.label.removeprefix("Scanpath similarity in ").removesuffix(" similarity").capitalize()
