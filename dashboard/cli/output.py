"""Results go to standard output; progress and notes to standard error."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis import Result, RoiSweep
from analysis.interface.storage import Reporter
from analysis.interface.words import as_texts, capitalised
from dashboard.cli.ticker import TICKER

_MOST_EXTRA_ROWS = 15


def note(*lines: str) -> None:
    for line in lines:
        TICKER.note(line)


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, indent=1, allow_nan=False))


def print_result(result: Result[Any], more: dict[str, pd.DataFrame] | None = None) -> None:
    """`more` follow its main table. By default they are its other tables that are short."""
    tables = {"": result.table, **(_short(result.more_tables) if more is None else more)}
    if isinstance(result, RoiSweep) and len(result.areas) > _MOST_EXTRA_ROWS:
        name, margins = result.area().name, tables.pop("")
        title = f"The margins of ‘{name}’ (--json gives those of every ROI, and --roi NAME tests one)"
        tables = {"ROIs": result.more_tables["ROIs"], title: margins[margins["roi"] == name], **tables}
    print(f"{result.lead} {result.detail}".strip())
    for name, table in tables.items():
        print(
            f"\n{capitalised(name)}".rstrip(), pd.DataFrame(as_texts(table)).to_string(index=False), sep="\n"
        )


def _short(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    return {name: table for name, table in tables.items() if 1 < len(table) <= _MOST_EXTRA_ROWS}


def progress_notes() -> Reporter:
    return TICKER.report
