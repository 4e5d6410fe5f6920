"""CSV in which a spreadsheet cannot mistake a name for a formula."""

import re
from typing import Any

import pandas as pd

# Names that already begin with apostrophes get one more, so that reading undoes writing exactly.
_FORMULA = re.compile(r"'*(?:[=@]|[+-](?!(?:\d+\.?\d*|\.\d+)$))")


def escaped(name: Any) -> Any:
    return f"'{name}" if isinstance(name, str) and _FORMULA.match(name) else name


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def escaped_labels(table: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        name: table[name].astype("category").cat.rename_categories(escaped)
        for name in table.select_dtypes(exclude=["number", "bool"])
    }


def to_csv(table: pd.DataFrame) -> str:
    safe = table.assign(**escaped_labels(table)).rename(columns=escaped)
    return safe.to_csv(index=False, lineterminator="\n")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """For a file that is exported. Without a byte order mark, Excel garbles accents."""
    return to_csv(table).encode("utf-8-sig")
