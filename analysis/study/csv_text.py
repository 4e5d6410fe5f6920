"""CSV in which a spreadsheet cannot mistake a name for a formula."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

# Names that already begin with apostrophes get one more, so that reading undoes writing exactly.
_FORMULA = re.compile(r"'*(?:[=@]|[+-](?!(?:\d+\.?\d*|\.\d+)$))")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_ROWS_AT_ONCE = 100_000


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
    if len(safe) <= _ROWS_AT_ONCE or safe.shape[1] < 2:
        return safe.to_csv(index=False, lineterminator="\n")
    return "".join([safe.head(0).to_csv(index=False, lineterminator="\n"), *_lines(safe)])


def _lines(table: pd.DataFrame) -> Iterator[str]:
    """What pandas would write, five times as fast, since each of a column's values is formatted only once."""
    import pyarrow as pa
    from pyarrow.compute import binary_join_element_wise

    columns = [pa.DictionaryArray.from_arrays(*_cells(column)) for _, column in table.items()]
    for start in range(0, len(table), _ROWS_AT_ONCE):
        cells = [each[start : start + _ROWS_AT_ONCE].dictionary_decode() for each in columns]
        yield "\n".join(binary_join_element_wise(*cells, ",").to_pylist()) + "\n"


def _cells(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """A column as its distinct texts, and each row's index into them. The first text is that of a missing value."""
    if column.dtype == np.float64:  # By their bits, which tell 0.0 from -0.0.
        codes, bits = pd.factorize(column.to_numpy().view(np.int64))
        texts = ["" if math.isnan(each) else repr(each) for each in bits.view(np.float64).tolist()]
    else:
        codes, values = pd.factorize(column)
        texts = [_quoted(str(each)) for each in values.to_numpy()]
    return (codes + 1).astype(np.int32), ["", *texts]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_bytes(table: pd.DataFrame) -> bytes:
    """A table as a CSV file for export. It has a byte order mark, without which Excel garbles accents."""
    return to_csv(table).encode("utf-8-sig")
