"""The plain table's columns, and their types."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from analysis._base.words import natural_order

REQUIRED_COLUMNS = ("participant", "stimulus", "x", "y")
NUMBER_COLUMNS = ("x", "y", "onset", "duration")
# Where some participants came back, all other rows are of this session.
FIRST_SESSION = "1"


def typed_table(table: pd.DataFrame, numbers: Collection[str] = NUMBER_COLUMNS) -> pd.DataFrame:
    """The plain table with the column types that `Study` expects."""
    columns = {}
    for name, values in table.items():
        if name in numbers:
            columns[name] = values.to_numpy(dtype=float, copy=True)
        else:
            codes, uniques = pd.factorize(values, use_na_sentinel=False)
            names = ["" if pd.isna(value) else str(value) for value in uniques]
            levels = sorted(set(names), key=natural_order)
            columns[name] = pd.Categorical.from_codes(pd.Index(levels).get_indexer(names)[codes], levels)
    return pd.DataFrame(columns, pd.RangeIndex(len(table)), copy=False)


def stacked(tables: Sequence[pd.DataFrame], numbers: Collection[str] = NUMBER_COLUMNS) -> pd.DataFrame:
    """Typed tables, one after another. A column that one of them lacks is empty there."""
    if len(tables) == 1:
        return tables[0]
    if any("session" in table for table in tables):
        tables = [table if "session" in table else table.assign(session=FIRST_SESSION) for table in tables]
    return typed_table(pd.concat(tables), numbers)


def as_spreadsheets_write(label: str) -> str:
    """A label as a spreadsheet would see it, for which 007 and 7.0 are both 7, and TRUE is true."""
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", label)
    return number[1] if number else label.casefold()
