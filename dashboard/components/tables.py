"""Tables, which `assets/table.js` sorts, searches and pages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
from dash import html

from analysis import Result
from analysis._base.words import as_texts, capitalised
from analysis.method.tested import Tested
from dashboard.components.parts import Children, caption, folded, section, widget
from dashboard.state.view import View

_MOST_ROWS_ON_PAGE = 2_000
_HEADINGS = {
    "stimulus": "Image",
    "roi": "ROI",
    "p": "p alone",
    "p_adjusted": "p, these participants",
    "p_population": "p, people in general",
    "p_pictures": "p, people and pictures",
    "p_model": "Model's p alone",
    "adjusted_ci_low": "Adjusted CI from",
    "adjusted_ci_high": "to (adjusted)",
    "sd": "SD",
    "t": "t",
    "df": "df",
    "df1": "df1",
    "df2": "df2",
    "p_valid": "p at this margin",
    "mean_a": "Mean, first level",
    "mean_b": "Mean, second level",
    "ci_low": "95% CI from",
    "ci_high": "to",
    "cohens_d": "d",
    "cohens_f": "f",
    "partial_eta_squared": "Partial η²",
    "smallest_p": "Least p possible",
}
_ON_REQUEST = re.compile(
    r"(cluster_|either_)?p(_adjusted|_population)?|smallest_p|significant_as_published|design"
    r"|[tF]|df1?|p_model|adjusted_ci_\w+|partial_eta_squared"
)


def table(name: str, headers: Mapping[str, str], rows: Iterable[Sequence[Any]], **settings: Any) -> html.Div:
    """`headers` maps each heading to its explanation, which shows beneath it."""
    texts = [[str(cell) for cell in row] for row in rows]
    return widget("table", name, headers=list(headers.items()), rows=texts, **settings)


def frame_table(name: str, frame: pd.DataFrame, shown_p: str = "", **settings: Any) -> html.Div:
    """Of a row's p-values, all but `shown_p` open on request."""
    frame = pd.DataFrame(as_texts(frame))
    # Without a second p for people in general beside it, an adjusted p is just that.
    own = {} if shown_p or "p_population" in frame else {"p_adjusted": "Adjusted p"}
    headers = {own.get(column, _heading(column)): "" for column in frame}
    on_request = [
        index
        for index, column in enumerate(frame)
        if shown_p in frame and _ON_REQUEST.fullmatch(column) and not column.endswith(shown_p)
    ]
    image = {"imageColumn": list(frame).index("stimulus")} if "stimulus" in frame else {}
    return table(name, headers, frame.to_numpy(), onRequest=on_request, **image, **settings)


def _heading(column: str) -> str:
    if column.startswith("cluster_"):
        return f"Cluster {_heading(column.removeprefix('cluster_'))}"
    if column.startswith(("either_", "sweep_")):
        kind, _, rest = column.partition("_")
        return f"{'Either test' if kind == 'either' else 'Sweep'}'s {_heading(rest)}"
    return _HEADINGS.get(column, capitalised(column.replace("_", " ")) if " " not in column else column)


def result_tables(view: View, result: Result[Any], title: str) -> Children:
    """Its main table, and the others folded."""
    shown_p = ""
    if isinstance(result, Tested):
        shown_p = "p_population" if result.headline.can_generalise else "p_adjusted"
    parts: Children = []
    for name, frame in {"": result.table, **result.more_tables}.items():
        href = "/download/table" + view.link_to(result.request, table=name or None)
        drawn = frame_table(
            f"{result.request.name}-{name or 'table'}", frame.head(_MOST_ROWS_ON_PAGE), shown_p, href=href
        )
        rest = (
            caption("These are the first rows. The download has all.")
            if len(frame) > _MOST_ROWS_ON_PAGE
            else None
        )
        parts.append(folded(capitalised(name), drawn, rest) if name else section(title, drawn, rest))
    return parts
