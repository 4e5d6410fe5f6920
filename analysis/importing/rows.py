"""Splitting text, workbooks and data frames into cells. Every cell is text, and every column a categorical."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from analysis._base.errors import GazediffError
from analysis.importing.numbers import NUMBER
from analysis.importing.text import first_bytes, pieces, unpacked
from analysis.study.csv_text import unescaped

NumberedRow = tuple[int, list[str]]  # line number, cells

MAX_WORKBOOK_BYTES = 300_000_000
PARQUET, WORKBOOKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The likeliest first, for a header that has several: names with a comma in them are common.
SEPARATORS = "\t;,| "
_REMARK = re.compile(r"\s*(#|```|$)")
_FOOTER = re.compile(
    r"(?i).*[^\W\d].*[\s:=].*|.*[\s:=].*[^\W\d].*|\W*(end|eof|count|rows|records)\W*|[-=*_]{3,}"
)
FOOT_ROWS = 4
_SPLIT_NUMBER = re.compile(r"(?:^|,) *([+-]?\d+,(?:\d+|\d{3}\.\d+))(?:,|$)")
csv.field_size_limit(100_000_000)


def is_binary_table(path: Path) -> bool:
    return first_bytes(path, 4) in (PARQUET, *WORKBOOKS)


def separator_of(header: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff(re.sub("[\"']", "", header)[:2_000], SEPARATORS).delimiter
    except csv.Error:
        return ","


def split_line(line: str, separator: str) -> list[str]:
    return _unquoted(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []), separator)


def _unquoted(cells: list[str], separator: str) -> list[str]:
    """Split a line again if a spreadsheet took it for one cell, and so saved it in quotation marks."""
    if len(cells) == 1 and separator in cells[0]:
        return next(csv.reader(io.StringIO(cells[0]), delimiter=separator))
    return cells


def split_text(
    path: Path,
    separator: str,
    header_line: int,
    width: int,
    header_cells: int,
    places: Sequence[int],
    ragged: bool,
    report: Callable[[float], None],
) -> pd.DataFrame:
    """The cells at these places of each row below the header, indexed by line number.

    `width` counts the columns up to the last that has a name, and `header_cells` the empty ones after it too.
    """
    parts = [from_rows(path.name, [], width, places, ragged)]  # An empty file has no piece.
    line = 1
    for text, share_read in _whole_rows(path):
        while text and line <= header_line:
            text, line = text.partition("\n")[2], line + 1
        part = _split_regular(text, separator, line, width, header_cells, places)
        if part is None:
            split = list(_split_any(path, text, separator, line))
            if separator == "," and not ragged:
                _require_unsplit_numbers(path, split, width, header_cells)
            part = from_rows(path.name, split, width, places, ragged)
        parts.append(part)
        line += text.count("\n")
        report(share_read)
    return _tidied(pa.concat_tables(parts))


def _whole_rows(path: Path) -> Iterator[tuple[str, float]]:
    """The file's text in pieces of whole rows. A piece that ends within quotation marks is joined to the next."""
    waiting = ""
    for text, share_read in pieces(path):
        if not waiting and text.count('"') % 2:
            waiting = text
        else:
            yield waiting + text, share_read
            waiting = ""
    if waiting:
        yield waiting, 1.0


def _split_regular(
    text: str, separator: str, line: int, width: int, header_cells: int, places: Sequence[int]
) -> pa.Table | None:
    """Many times faster than `_split_any`, but only for rows that all look alike."""
    from pyarrow import csv as arrow_csv

    if separator == " " or f'{separator} "' in text or text.count('"') % 2:
        return None
    count = len(split_line(text.partition("\n")[0], separator))
    names = [str(place) for place in range(count)]
    beyond, last = names[width:], str(width - 1)
    wanted = list(dict.fromkeys([*map(str, places), last, *beyond]))
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text.encode()),
            arrow_csv.ReadOptions(column_names=names, block_size=4 * len(text) + 1),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())),
        )
    except pa.ArrowException:
        return None
    if count < width or any(table[name].unique().to_pylist() != [""] for name in beyond):
        return None
    if separator == "," and count > header_cells and "" in table[last].unique().to_pylist():
        return None  # For `_require_unsplit_numbers` to look at.
    return _encoded({place: table[str(place)] for place in places}, line + np.arange(len(table)))


def _split_any(path: Path, text: str, separator: str, first_line: int) -> Iterator[NumberedRow]:
    lines = map(str.strip, io.StringIO(text)) if separator == " " else io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield first_line + reader.line_num - 1, _unquoted(cells, separator)
    except csv.Error as error:
        raise GazediffError(
            f"{path.name} is not a well-formed table: {error} (line {first_line + reader.line_num - 1}); "
            "check its quotation marks."
        ) from error


def _require_unsplit_numbers(path: Path, rows: Sequence[NumberedRow], width: int, header_cells: int) -> None:
    """A comma inside a number pushes the later cells to the right, which shows only in a row's length if its last
    cell is empty. One more comma at the end of every row, after a column that is always filled, is harmless.
    """
    filled = [(line, cells) for line, cells in rows if len(cells) >= width and any(cells)]
    if len({len(cells) for _, cells in filled}) == 1 and all(cells[width - 1] for _, cells in filled):
        return
    for line, cells in filled:
        if len(cells) > header_cells and (number := _SPLIT_NUMBER.search(",".join(cells))):
            raise GazediffError(
                f"{path.name}, line {line}: {len(cells)} cells under a header of {header_cells}, and '{number[1]}' "
                "may be one number or two. Save it with decimal points, no thousands separators, and as many "
                "cells in each row as in the header."
            )


def is_footer(cells: Sequence[str], first_cells: Iterable[str]) -> bool:
    """Whether a row at the foot is prose, and not the beginning of a row like those with these first cells."""
    words = cells[0].strip()
    return (
        bool(_FOOTER.fullmatch(words))
        and sum(bool(re.fullmatch(NUMBER, cell.strip())) for cell in cells) < 2
        and not any(each.startswith(words) for each in first_cells)
    )


def _with_whole_footers(rows: Sequence[NumberedRow], width: int) -> Sequence[NumberedRow]:
    """A footer has as many cells as it happens to have separators. Put it into one."""
    rows = list(rows)
    filled = [place for place, (_, cells) in enumerate(rows) if "".join(cells).strip()]
    for place in filled[: -FOOT_ROWS - 1 : -1]:
        line, cells = rows[place]
        if not is_footer(cells, (above[0] for _, above in rows[:place] if above)):
            break
        if len(cells) != width:
            rows[place] = line, [" ".join(cells), *[""] * (width - 1)]
    return rows


def from_rows(
    source: str, rows: Sequence[NumberedRow], width: int, places: Sequence[int], ragged: bool
) -> pa.Table:
    lines, kept = [], []
    for line, cells in rows if ragged else _with_whole_footers(rows, width):
        if len(cells) < width and _REMARK.match("".join(cells)):
            cells = []
        elif not ragged and (len(cells) < width or "".join(cells[width:]).strip()):
            raise GazediffError(
                f"{source}, line {line}: {len(cells)} cells under a header of {width}. "
                "Is the row cut short, or does a cell hold the separator without quotation marks?"
            )
        lines.append(line)
        kept.append(cells + [""] * (width - len(cells)))
    return _encoded(
        {place: pa.array([cells[place] for cells in kept], pa.string()) for place in places}, lines
    )


def _encoded(columns: dict[int, Any], lines: Any) -> pa.Table:
    encoded = {str(place): column.dictionary_encode() for place, column in columns.items()}
    return pa.table(encoded | {"line": pa.array(lines, pa.int64())})


def _tidied(table: pa.Table) -> pd.DataFrame:
    table = table.unify_dictionaries()
    columns = {}
    for name in table.column_names[:-1]:
        column = table[name].combine_chunks()
        columns[int(name)] = _tidy(column.indices.to_numpy(), pd.Series(column.dictionary, dtype="str"))
    return pd.DataFrame(columns, pd.Index(table["line"].to_numpy(), name="line"))


def _tidy(codes: np.ndarray, distinct: pd.Series) -> pd.Categorical:
    """Remove what cannot be seen: spaces round a cell, no-break spaces, and accents as separate characters."""
    text = distinct
    if not text.str.isascii().all():
        text = text.str.normalize("NFC").str.replace("[\u00a0\u202f]", " ", regex=True)
    text = text.str.strip(" \t\n\r\0\u200b\ufeff\u3000")
    is_escaped = text.str.startswith("'")
    text[is_escaped] = [unescaped(each) for each in text[is_escaped]]
    new_codes, levels = pd.factorize(text)
    return pd.Categorical.from_codes(new_codes[codes], levels, validate=False)


def as_text(value: Any) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def split_frame(frame: pd.DataFrame, places: Sequence[int]) -> pd.DataFrame:
    columns = {}
    for place in places:
        values = frame.iloc[:, place]
        codes, distinct = pd.factorize(values.map(as_text) if values.dtype == object else values)
        if pd.api.types.is_float_dtype(distinct):
            text = pa.array(distinct.to_numpy(float)).cast(pa.string()).to_pylist()
        else:
            text = [as_text(each) for each in distinct]
        columns[place] = _tidy(codes, pd.Series([*text, ""], dtype="str"))  # A missing value has the code -1.
    return pd.DataFrame(columns, frame.index)


def sheets_of(path: Path) -> dict[str, pd.DataFrame]:
    """Each sheet's cells, indexed by line number."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with unpacked(path, MAX_WORKBOOK_BYTES) as plain, plain.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise GazediffError(
            f"{path.name} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from error
    return {
        name: pd.DataFrame(cells, pd.RangeIndex(1, len(cells) + 1, name="line"), dtype=object)
        for name, cells in sheets.items()
    }


def parquet_frame(path: Path) -> pd.DataFrame:
    with unpacked(path) as plain:
        try:
            return pd.read_parquet(plain)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise GazediffError(
                f"{path.name} cannot be read as Parquet, and may be cut short. Save it again."
            ) from error
