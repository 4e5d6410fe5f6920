"""Tables that can be sorted, searched, paged and downloaded."""

from collections.abc import Iterable, Sequence
from typing import Any

import dash_ag_grid as dag
import dash_bootstrap_components as dbc
import pandas as pd
from dash import (
    MATCH,
    ClientsideFunction,
    Input,
    Output,
    State,
    callback,
    clientside_callback,
    ctx,
    dcc,
    html,
    set_props,
)

from analysis import GazediffError, Result
from analysis.interface.addresses import request_at
from analysis.interface.figures import ShownTable, shown_table
from analysis.interface.reports import result_at_hand, table_bytes
from analysis.interface.words import capitalised
from dashboard.components.parts import Children, caption, controls, marks, problem, section
from dashboard.state.view import View

_MOST_ROWS_ON_PAGE = 2_000
_ROWS_A_PAGE = 20
_MAIN_TAB = " "
# A cell is sorted by its value, and shown and searched by its text.
_TEXT = {"function": "params.data.texts[params.colDef.context]"}
_COLUMN = {
    "valueFormatter": _TEXT,
    "getQuickFilterText": _TEXT,
    "comparator": {"function": "compareCells"},
    "cellDataType": False,
    "suppressMovable": True,
    "wrapHeaderText": True,
    "autoHeaderHeight": True,
}


def table(name: str, shown: ShownTable, href: str = "") -> html.Div:
    """`href` downloads all its rows, as numbers. Without one, the download has the texts on the page."""
    is_long = len(shown.rows) > _ROWS_A_PAGE
    options = {
        "domLayout": "autoHeight",
        "pagination": is_long,
        "paginationPageSize": _ROWS_A_PAGE,
        "paginationPageSizeSelector": False,
        "enableCellTextSelection": True,
        "suppressColumnVirtualisation": True,
        "animateRows": False,
    }
    grid = dag.AgGrid(
        id={"grid": name},
        columnDefs=[_column(shown, index) for index in range(len(shown.headings))],
        rowData=[
            {"texts": texts, "open": opens} | {f"c{index}": value for index, value in enumerate(values)}
            for texts, values, opens in zip(shown.rows, shown.sort_values, shown.opens, strict=True)
        ],
        defaultColDef=_COLUMN,
        dashGridOptions=options,
        style={"height": None},
    )
    named: dict[str, Any] = {"aria-label": "Find in the table"}
    search = html.Label(
        dbc.Input(id={"grid": name, "tool": "search"}, type="search", placeholder="Find", size="sm"), **named
    )
    download = (
        html.A("CSV", href=href, download=f"{name}.csv", className="btn btn-sm")
        if href
        else html.Button("CSV", id={"grid": name, "tool": "download"}, className="btn btn-sm")
    )
    all_p = dbc.Switch(id={"grid": name, "tool": "all"}, label="All p-values", value=False)
    tools = controls(search if is_long else None, all_p if shown.on_request else None, download)
    return html.Div([grid, tools], className="table-box", **marks(table=name))


def _column(shown: ShownTable, index: int) -> dict[str, Any]:
    """As wide as its longest text, or its heading's longest word, with a character to spare for wide letters."""
    heading = shown.headings[index]
    longest = max((len(row[index]) for row in shown.rows), default=0)
    chars = max(
        min(longest + 1, 60), *(len(word) + 1 for word in heading.split() or [""]), len(heading) / 2 + 1
    )
    return {
        "field": f"c{index}",
        "context": index,
        "headerName": heading,
        "minWidth": round(7.6 * chars + 22),
        "flex": chars,
        "hide": index in shown.on_request,
        **({"headerClass": "on-request"} if index in shown.on_request else {}),
        **({"cellClassRules": {"opens": "params.data.open"}} if index == shown.open_column else {}),
        **({"wrapText": True, "autoHeight": True} if longest > 60 else {}),
    }


def text_table(name: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> html.Div:
    texts = [[str(cell) for cell in row] for row in rows]
    values: Any = texts
    return table(name, ShownTable(list(headings), texts, values, [], [None] * len(texts), None))


def frame_table(name: str, frame: pd.DataFrame) -> html.Div:
    return table(name, shown_table(frame))


def result_tables(view: View, result: Result[Any], title: str) -> html.Section:
    """Its main table, and any others in tabs, each of which is fetched when it is opened."""
    main = _result_table(view, result, "")
    if not result.more_tables:
        return section(title, *main)
    names = {_MAIN_TAB: title} | {name: capitalised(name) for name in result.more_tables}
    address = view.link_to(result.request)
    tabs = dcc.Tabs(
        [dcc.Tab(label=label, value=name) for name, label in names.items()],
        id={"tables": address},
        value=_MAIN_TAB,
        mobile_breakpoint=0,
    )
    return html.Section([tabs, html.Div(main, id={"tables": address, "tool": "open"})], className="panel")


def _result_table(view: View, result: Result[Any], name: str) -> Children:
    frame = table_named(result, name)
    href = "/download/table" + view.link_to(result.request, table=name or None)
    shown = shown_table(frame.head(_MOST_ROWS_ON_PAGE), result)
    return [
        table(f"{result.request.name}-{name or 'table'}", shown, href),
        caption("These are the first rows. The download has all.")
        if len(frame) > _MOST_ROWS_ON_PAGE
        else None,
    ]


def result_at(view: View) -> Result[Any]:
    """The one that a table on screen is of."""
    asked = request_at(view.page, view.query, view.study)
    if (result := result_at_hand(asked, view.study)) is None:
        raise GazediffError(f"{asked.title} has not been run with these settings on the present data.")
    return result


def table_named(result: Result[Any], name: str) -> pd.DataFrame:
    """Its main table has no name."""
    if (frame := result.more_tables.get(name) if name else result.table) is None:
        raise GazediffError(f"This result no longer has a table called “{name}”.")
    return frame


@callback(
    Output({"tables": MATCH, "tool": "open"}, "children"),
    Input({"tables": MATCH}, "value"),
    prevent_initial_call=True,
)
def _open_tab(name: str) -> Children:
    view = View.at_address(ctx.triggered_id["tables"])
    try:
        return _result_table(view, result_at(view), "" if name == _MAIN_TAB else name)
    except GazediffError as error:
        return [problem(str(error))]


clientside_callback(
    ClientsideFunction("table", "search"),
    Input({"grid": MATCH, "tool": "search"}, "value"),
    State({"grid": MATCH}, "dashGridOptions"),
    prevent_initial_call=True,
)
clientside_callback(
    ClientsideFunction("table", "showAll"),
    Input({"grid": MATCH, "tool": "all"}, "value"),
    State({"grid": MATCH}, "columnDefs"),
    prevent_initial_call=True,
)
clientside_callback(
    ClientsideFunction("table", "cellClicked"),
    Input({"grid": MATCH}, "cellClicked"),
    State({"grid": MATCH}, "rowData"),
    State({"grid": MATCH}, "columnDefs"),
    prevent_initial_call=True,
)


@callback(
    Input({"grid": MATCH, "tool": "download"}, "n_clicks"),
    State({"grid": MATCH}, "columnDefs"),
    State({"grid": MATCH}, "rowData"),
    State("url", "search"),
    prevent_initial_call=True,
)
def _download(
    _clicks: int, columns: list[dict[str, Any]], rows: list[dict[str, Any]], search: str | None
) -> None:
    headings = [each["headerName"] for each in columns]
    names = [name if headings.count(name) == 1 else f"{name} {n}" for n, name in enumerate(headings, 1)]
    frame = pd.DataFrame([row["texts"] for row in rows], columns=names)
    content = table_bytes(frame, View.from_search(search).study)
    set_props("download", {"data": dcc.send_bytes(content, f"{ctx.triggered_id['grid']}.csv")})
