"""Tests side by side, and matrices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis._base.arrays import Floats, for_json
from analysis._base.words import ALPHA, cut_short, p_equals, p_value
from analysis.figures.theme import (
    ACCENT,
    FILLED_DOT,
    HOLLOW_DOT,
    LOWEST_P_DRAWN,
    Figure,
    as_text,
    axis,
    dots,
    figure,
    named_axis,
    reference_line,
    rows_axis,
)
from analysis.inference.verdicts import Test
from analysis.method.tested import Tested
from analysis.methods.decoding.result import DecodingResult

_P_TICKS = {1: "1", ALPHA: ".05", 0.001: ".001"}


def rows_height(rows: int) -> dict[str, int]:
    """For a figure's `meta`."""
    return {"height_px": max(rows * (32 if rows <= 12 else 22), 130) + 90}


def evidence_figure(names: Sequence[str], tests: Sequence[Test], headline: Test, kind: str) -> Figure:
    """Each test's one p, with stronger evidence to the right. `kind` names the rows, in the plural."""
    traces = []
    for passes, marker in ((True, FILLED_DOT), (False, HOLLOW_DOT)):
        rows = [row for row, test in enumerate(tests) if test.holds_like(headline) == passes]
        x = [max(tests[row].deciding_p, LOWEST_P_DRAWN) for row in rows]
        texts = [as_text(p_equals(tests[row].deciding_p)) for row in rows]
        traces.append(dots(x, rows, marker, text=texts, hovertemplate="%{text}<extra></extra>"))
    return figure(
        traces,
        xaxis=axis(
            f"{kind}' adjusted p<br>(dashed: .05)",
            type="log",
            range=[0.2, -4.3],
            tickvals=list(_P_TICKS),
            ticktext=list(_P_TICKS.values()),
        ),
        yaxis=rows_axis([as_text(cut_short(each, 44)) for each in names], showgrid=True),
        shapes=[reference_line("x", ALPHA)],
        showlegend=False,
        meta=rows_height(len(names)),
    )


def parts_figure(result: DecodingResult) -> Figure:
    return evidence_figure([each.name for each in result.parts], result.parts, result.headline, "Parts")


def matrix_figure(
    values: Floats,
    texts: Sequence[Sequence[str]],
    names: Sequence[str],
    titles: tuple[str, str],
    colour: str = ACCENT,
    top: float = 1,
) -> Figure:
    """`titles` are of the rows and of the columns."""
    labels = [as_text(cut_short(each, 18)) for each in names]
    cells = {
        "type": "heatmap",
        "z": for_json(values),
        "text": [list(map(as_text, row)) for row in texts],
        "showscale": False,
    }
    cells |= {"colorscale": [[0, "#f4f6f8"], [1, colour]], "zmin": 0, "zmax": top, "hoverinfo": "text"}
    if len(names) <= 12:
        cells["texttemplate"] = "%{text}"
    return figure(
        [cells], xaxis=named_axis(labels, as_text(titles[1])), yaxis=rows_axis(labels, as_text(titles[0]))
    )


def percent_matrix(
    shares: Floats, names: Sequence[str], titles: tuple[str, str], top: float, colour: str = ACCENT
) -> Figure:
    texts = [[f"{each:.0%}" for each in row] for row in shares]
    return matrix_figure(shares, texts, names, titles, colour, top or 1)


def follow_up_figure(result: Tested[Any]) -> Figure:
    """An interaction's simple effects, or else the matrix of pairs."""
    if effects := result.simple_effects:
        return evidence_figure(
            [f"{result.term.column} {each.title}" for each in effects],
            effects,
            result.headline,
            "Simple effects",
        )
    levels = result.term.levels
    strength, texts = np.full((len(levels),) * 2, np.nan), [[""] * len(levels) for _ in levels]
    for pair in result.pairs:
        a, b = (levels.index(each) for each in pair.term.levels)
        strength[a, b] = strength[b, a] = pair.holds_like(result.headline)
        texts[a][b] = texts[b][a] = p_value(pair.deciding_p)
    return matrix_figure(strength, texts, levels, ("", "Adjusted p of each pair"))
