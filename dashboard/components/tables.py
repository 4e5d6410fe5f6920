"""Tables, which `assets/table.js` sorts, searches and pages."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from dash import html

from analysis import Result
from analysis._base.words import capitalised
from analysis.figures.tables import shown_table
from dashboard.components.parts import Children, caption, folded, section, widget
from dashboard.state.view import View

_MOST_ROWS_ON_PAGE = 2_000


def table(name: str, headers: Mapping[str, str], rows: Iterable[Sequence[Any]], **settings: Any) -> html.Div:
    """`headers` maps each heading to its explanation, which shows beneath it."""
    texts = [[str(cell) for cell in row] for row in rows]
    return widget("table", name, headers=list(headers.items()), rows=texts, **settings)


def frame_table(
    name: str, frame: pd.DataFrame, result: Result[Any] | None = None, **settings: Any
) -> html.Div:
    shown = shown_table(frame, result)
    headers = [(heading, "") for heading in shown.headings]
    columns = {"onRequest": shown.on_request, "imageColumn": shown.open_column}
    return widget("table", name, headers=headers, rows=shown.rows, **columns, **settings)


def result_tables(view: View, result: Result[Any], title: str) -> Children:
    """Its main table, and the others folded."""
    parts: Children = []
    for name, frame in {"": result.table, **result.more_tables}.items():
        href = "/download/table" + view.link_to(result.request, table=name or None)
        drawn = frame_table(
            f"{result.request.name}-{name or 'table'}", frame.head(_MOST_ROWS_ON_PAGE), result, href=href
        )
        rest = (
            caption("These are the first rows. The download has all.")
            if len(frame) > _MOST_ROWS_ON_PAGE
            else None
        )
        parts.append(folded(capitalised(name), drawn, rest) if name else section(title, drawn, rest))
    return parts
