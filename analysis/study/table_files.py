"""The study's own CSV files, which people also open and save with spreadsheets."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
import pyarrow as pa

from analysis._base.errors import GazediffError
from analysis.study.columns import typed_table
from analysis.study.csv_text import escaped_labels, to_csv, unescaped

_CURE = "Put back a whole copy, saved as CSV with commas in UTF-8."


def table_bytes(table: pd.DataFrame) -> bytes:
    """What `to_csv` gives, many times faster."""
    from pyarrow import csv

    labels = escaped_labels(table)
    has_marks = any(
        each.cat.categories.astype(str).str.contains('[",\r\n]').any() for each in labels.values()
    )
    options = csv.WriteOptions(include_header=False, quoting_style="needed" if has_marks else "none")
    content = pa.BufferOutputStream()
    content.write(to_csv(table.head(0)).encode())
    csv.write_csv(pa.Table.from_pandas(table.assign(**labels), preserve_index=False), content, options)
    return content.getvalue().to_pybytes()


def read_table(path: Path, numbers: Collection[str]) -> pd.DataFrame:
    """A typed table, without the empty rows and columns that spreadsheets leave."""
    from pyarrow import csv

    try:
        with path.open("rb") as file:
            header = csv.read_csv(pa.py_buffer(file.readline().splitlines(keepends=True)[0])).column_names
            file.seek(-1, 2)
            if file.read() not in b"\r\n":
                raise GazediffError(f"{path} is cut short: its last line does not end. {_CURE}")
        named = [name for name in header if name.strip()]
        if not {"participant", "stimulus"} <= {name.strip().lower() for name in named}:
            raise GazediffError(f"{path} has no columns 'participant' and 'stimulus'. {_CURE}")
        if len({name.strip().lower() for name in named}) < len(named):
            raise GazediffError(f"{path} has two columns of one name. Rename one.")
        text = pa.dictionary(pa.int32(), pa.string())
        types = {name: pa.float64() if name.strip().lower() in numbers else text for name in named}
        table = csv.read_csv(
            path,
            parse_options=csv.ParseOptions(newlines_in_values=True),
            convert_options=csv.ConvertOptions(column_types=types, include_columns=named),
        ).to_pandas()
    except (OSError, IndexError, UnicodeError, pa.ArrowException) as error:
        raise GazediffError(f"{path} is cut short or damaged: {error}. {_CURE}") from error
    labels = table.select_dtypes("category").columns
    is_empty = (table[labels] == "").all(axis=1) & table.drop(columns=labels).isna().all(axis=1)
    table = table[~is_empty] if is_empty.any() else table
    table = table.assign(**{name: table[name].map(unescaped) for name in labels})
    return typed_table(table, table.columns.difference(labels)).rename(columns=unescaped)
