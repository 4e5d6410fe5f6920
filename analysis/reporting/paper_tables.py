"""A result's tables as a paper prints them: one p a row, intervals in brackets, and headings in words."""

import re
from typing import Any

import pandas as pd

from analysis._base.words import as_texts, capitalised
from analysis.method.result import Result
from analysis.method.tested import Tested

# A longer table would not fit on a page, so it stays in its file.
MOST_ROWS = 36
# The tables that a paper's text holds, by their names in `more_tables`.
_TITLES = {
    "means": "Means",
    "parts": "Parts of the test",
    "pairs": "Pairs of levels",
    "simple effects": "Simple effects",
}
_HEADINGS = {
    "stimulus": "Image",
    "roi": "ROI",
    "p": "p",
    "p_adjusted": "Adjusted p",
    "p_population": "Adjusted p",
    "p_pictures": "p, pictures random",
    "df": "df",
    "df1": "df1",
    "df2": "df2",
    "t": "t",
    "cohens_d": "d",
    "partial_eta_squared": "ηp²",
}
_NOT_PRINTED = ["verdict", "design", "smallest_p", "significant_as_published"]


def tables_for_text(result: Result[Any]) -> dict[str, pd.DataFrame]:
    """By title. A test of several rows gives them with its sentences, so its main table stays in its file."""
    more = result.more_tables
    tables = {title: more[name] for name, title in _TITLES.items() if name in more}
    return {title: printed(table, result) for title, table in tables.items() if 0 < len(table) <= MOST_ROWS}


def printed(table: pd.DataFrame, result: Result[Any]) -> pd.DataFrame:
    dropped = list(_NOT_PRINTED)
    if isinstance(result, Tested) and {"p_adjusted", "p_population"} <= {*table}:
        dropped += ["p", "p_adjusted" if result.headline.can_generalise else "p_population"]
    texts = pd.DataFrame(as_texts(table.drop(columns=dropped, errors="ignore")))
    for column in texts.columns.intersection(table.select_dtypes("number").columns):
        texts[column] = texts[column].str.replace("^-", "−", regex=True)
    if {"ci_low", "ci_high"} <= {*texts}:
        texts["ci_low"] = ("[" + texts["ci_low"] + ", " + texts["ci_high"] + "]").replace("[–, –]", "–")
        texts = texts.drop(columns="ci_high").rename(columns={"ci_low": "95% CI"})
    levels = result.term.cells if isinstance(result, Tested) else []
    return texts.rename(columns=lambda column: column if column in levels else _heading(column))


def _heading(column: str) -> str:
    is_identifier = re.fullmatch(r"\w+", column)
    return _HEADINGS.get(column) or capitalised(column.replace("_", " ") if is_identifier else column)
