"""Tests side by side, and matrices."""

from collections.abc import Sequence

from analysis._base.arrays import Floats, for_json
from analysis._base.words import ALPHA, cut_short, p_equals
from analysis.figures.opening import Changes, on_click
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

_P_TICKS = {1: "1", ALPHA: ".05", 0.001: ".001"}
MOST_IN_MATRIX = 12
_MOST_LETTERS_ACROSS = 20


def rows_height(rows: int) -> dict[str, int]:
    """For a figure's `meta`."""
    return {"height_px": max(rows * (32 if rows <= 12 else 22), 130) + 90}


def evidence_figure(
    names: Sequence[str], tests: Sequence[Test], headline: Test, kind: str, opens: Sequence[Changes]
) -> Figure:
    """Where no size is known: each test's one p, stronger to the right. `kind` names the rows, in the plural."""
    traces = []
    for passes, marker in ((True, FILLED_DOT), (False, HOLLOW_DOT)):
        rows = [row for row, test in enumerate(tests) if test.holds_like(headline) == passes]
        x = [max(tests[row].deciding_p, LOWEST_P_DRAWN) for row in rows]
        texts = [as_text(p_equals(tests[row].deciding_p)) for row in rows]
        clicks = on_click([opens[row] for row in rows])
        traces.append(
            dots(x, rows, marker, text=texts, hovertemplate="%{text}<extra></extra>", customdata=clicks)
        )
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
    cells |= {"texttemplate": "%{text}", "textfont": {"size": 16}}
    is_slanted = len(labels) * max(map(len, labels)) > _MOST_LETTERS_ACROSS
    return figure(
        [cells],
        xaxis=named_axis(labels, as_text(titles[1]), tickangle=-40 if is_slanted else 0),
        yaxis=rows_axis(labels, as_text(titles[0])),
        meta={"height_px": max(330, 30 * len(names) + 150)},
    )


def matrix_width(names: int) -> float:
    """Beside other figures, so that each cell has room for its number."""
    return max(1, names / 5 if names <= 9 else names / 4)


def percent_matrix(
    shares: Floats, names: Sequence[str], titles: tuple[str, str], top: float, colour: str = ACCENT
) -> Figure:
    texts = [[f"{each:.0%}" for each in row] for row in shares]
    return matrix_figure(shares, texts, names, titles, colour, top or 1)
