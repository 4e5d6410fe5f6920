"""Tables as people save them: a title above the header, units below it, empty rows, totals or prose at the foot."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools
from analysis._base.errors import GazediffError, listed
from analysis.importing import rows
from analysis.importing.numbers import NUMBER
from analysis.importing.text import first_bytes, head_of
from analysis.study.csv_text import unescaped

_HEADER_SEARCH_ROWS = 100
_UNIT = re.compile(
    r"[-–%°#]?|[\[(].*[\])]|px|pix(els?)?|[mnuµμ]?s(ecs?)?|(milli)?seconds?|deg(rees)?|[cm]m|hz|n/?a"
)
_TOTAL = re.compile(r"((grand )?totals?|sum(me)?|gesamt|mean|average)\W*")

# From the places of the wanted columns, whether rows may be ragged, and a report of the share read.
ColumnReader = Callable[[Sequence[int], bool, Callable[[float], None]], pd.DataFrame]


def column_key(name: str) -> str:
    """The spelling under which a column is known."""
    return " ".join(unescaped(unicodedata.normalize("NFC", name).strip("\ufeff \t")).lower().split())


def squeezed(name: str) -> str:
    """Letters and digits alone, since versions of one program differ in spaces and brackets."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower())


def names_like(names: Iterable[str], pattern: str) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, squeezed(name))]


def numbered_columns(count: int) -> list[str]:
    return [f"column {number}" for number in range(1, count + 1)]


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table whose header has been found. Its rows are read on request."""

    name: str
    header: list[str]
    preamble: list[list[str]]  # the rows above the header
    is_typed: bool  # whether its numbers were true numbers, not text
    _split: ColumnReader

    @classmethod
    def open(cls, path: Path, known: Collection[str]) -> "TableFile":
        """The header is the row with most columns that fit the `known` patterns, once squeezed."""
        pattern = re.compile("|".join(known))
        if first_bytes(path, 4) == rows.PARQUET:
            return cls.of_frame(path.name, rows.parquet_frame(path))
        if rows.is_binary_table(path):
            return cls._of_workbook(path, pattern)
        lines = head_of(path).split("\n")
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip(rows.SEPARATORS)]
        head = [(number, _loosely_split(line)) for number, line in filled[:_HEADER_SEARCH_ROWS]]
        line, is_header = _find_header(head, pattern)
        separator = rows.separator_of(lines[line - 1].strip(" "))
        cells = rows.split_line(lines[line - 1].strip(" "), separator)
        header = _header_of(cells, is_header)
        if is_header and _has_row_names(cells, lines[line : line + 2], separator):
            header, cells = ["", *header], ["", *cells]
        preamble = [rows.split_line(text, separator) for number, text in filled if number < line]
        last_above = line if is_header else line - 1

        def split(places: Sequence[int], ragged: bool, report: Callable[[float], None]) -> pd.DataFrame:
            return rows.split_text(
                path, separator, last_above, len(header), len(cells), places, ragged, report
            )

        return cls(path.name, header, preamble, False, split)

    @classmethod
    def _of_workbook(cls, path: Path, pattern: re.Pattern[str]) -> "TableFile":
        tables = {}
        for name, sheet in rows.sheets_of(path).items():
            top = sheet.head(_HEADER_SEARCH_ROWS).map(rows.as_text)
            if head := [(line, cells) for line, *cells in top.itertuples() if "".join(cells).strip()]:
                line, is_header = _find_header(head, pattern)
                body = sheet.loc[line + 1 if is_header else line :]
                preamble = [cells for number, cells in head if number < line]
                tables[name] = cls._of_cells(
                    path.name, _header_of(dict(head)[line], is_header), preamble, body
                )
        if not tables:
            raise GazediffError(f"{path.name} is empty.")
        best = max(tables.values(), key=lambda table: _fit(table.header, pattern))
        if len(alike := [name for name, table in tables.items() if table.header == best.header]) > 1:
            raise GazediffError(
                f"{path.name} has the same table on the sheets {listed(alike)}. Save each as a file of its own."
            )
        return best

    @classmethod
    def of_frame(cls, name: str, frame: pd.DataFrame) -> "TableFile":
        """An index with a name counts as a column."""
        if named := [level for level in frame.index.names if level is not None and level not in frame]:
            frame = frame.reset_index(named)
        is_named = not isinstance(frame.columns, pd.RangeIndex)
        header = _header_of([str(each) for each in frame.columns], is_named)
        return cls._of_cells(name, header, [], frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row")))

    @classmethod
    def _of_cells(
        cls, name: str, header: list[str], preamble: list[list[str]], body: pd.DataFrame
    ) -> "TableFile":
        return cls(
            name, header, preamble, True, lambda places, _ragged, _report: rows.split_frame(body, places)
        )

    @property
    def has_header(self) -> bool:
        return self.header != numbered_columns(len(self.header))

    @property
    def facts(self) -> dict[str, str]:
        """What lines such as "## Subject: P1" above the header say, by squeezed name."""
        lines = ["\t".join(filter(None, map(str.strip, cells))) for cells in self.preamble]
        pairs = [re.split(r"\s*[:\t,;]\s*", line, maxsplit=1) for line in lines]
        return {squeezed(pair[0]): pair[1].strip() for pair in pairs if len(pair) == 2}

    def column(self, *patterns: str) -> str | None:
        """The column that fits the earliest pattern."""
        return next((name for pattern in patterns for name in names_like(self.header, pattern)), None)

    def joined(self, key: str, other: pd.DataFrame) -> "TableFile":
        """This table with the columns of `other` added, whose index has the values of this table's `key`."""
        width, key_place = len(self.header), self.header.index(key)

        def split(places: Sequence[int], ragged: bool, report: Callable[[float], None]) -> pd.DataFrame:
            cells = self._split(
                sorted({key_place, *(each for each in places if each < width)}), ragged, report
            )
            keys = cells[key_place].astype("str")
            for place, name in enumerate(other, width):
                cells[place] = (
                    keys.map(other[name]).fillna("").mask(keys.str.lower() == key, name).astype("category")
                )
            return cells[list(places)]

        return replace(self, header=[*self.header, *other], _split=split)

    def describe_columns(self) -> str:
        return f"Its columns are {listed(filter(None, self.header), most=20)}."

    def read(self) -> pd.DataFrame:
        """Every cell as text, indexed by line number."""
        return self.cells()[0].astype("str")

    def cells(
        self,
        columns: Collection[str] | None = None,
        report: Callable[[float], None] = lambda _share_read: None,
        ragged: bool = False,
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """These columns as categoricals, indexed by line number. Also how many rows hold no data, and why.

        Columns without a name, such as the row numbers that R and pandas write, are dropped.
        """
        wanted = [
            place for place, name in enumerate(self.header) if name and (columns is None or name in columns)
        ]
        names = [self.header[place] for place in wanted]
        if twice := [name for name in names if names.count(name) > 1]:
            raise GazediffError(f"{self.name} has two columns named '{twice[0]}'. Rename one.")
        # The first column is where a row of totals says what it is.
        cells = self._split(sorted({0, *wanted}), ragged, report) if wanted else pd.DataFrame()
        left_out = {}
        for reason, find in _NO_DATA.items():
            if len(cells) and (is_found := find(cells, self.header)).any():
                left_out[reason] = int(is_found.sum())
                cells = cells[~is_found]
        if cells.empty:
            raise GazediffError(f"{self.name} has a header but no rows. Export it again with its data.")
        cells = cells[wanted].set_axis(names, axis="columns")
        if left_out:
            cells = cells.apply(lambda column: column.cat.remove_unused_categories())
        return cells, left_out


def _loosely_split(line: str) -> list[str]:
    """Split a line at any separator, since only the header can tell which one is meant."""
    cells = re.split(r"[\t;,|]", line.replace('"', ""))
    return cells if len(cells) > 1 else cells[0].split()


def _fit(cells: list[str], known: re.Pattern[str]) -> tuple[bool, int, int]:
    filled = [cell for cell in cells if cell.strip()]
    return len(filled) > 1, len({*filter(known.fullmatch, map(squeezed, filled))}), len(filled)


def _find_header(head: list[rows.NumberedRow], known: re.Pattern[str]) -> tuple[int, bool]:
    """The header's line, and True. For a table without one, its first line, and False."""
    numeric = [row for row in head if sum(bool(re.fullmatch(NUMBER, cell.strip())) for cell in row[1]) > 1]
    worded = [row for row in head if row not in numeric or _fit(row[1], known)[1] > 2]
    line, cells = max(worded, key=lambda row: _fit(row[1], known), default=(0, []))
    _, known_names, width = _fit(cells, known)
    if (
        numeric
        and known_names < 2
        and not (line < numeric[0][0] and 2 * width >= _fit(numeric[0][1], known)[2])
    ):
        return numeric[0][0], False
    return line, True


def _header_of(cells: list[str], is_header: bool) -> list[str]:
    width = max((place + 1 for place, cell in enumerate(cells) if cell.strip()), default=0)
    return [column_key(cell) for cell in cells[:width]] if is_header else numbered_columns(width)


def _has_row_names(header: list[str], first_lines: list[str], separator: str) -> bool:
    """R's write.table begins each row with its number, and gives that column no place in the header."""
    first = [rows.split_line(line, separator) for line in first_lines if line]
    return bool(first) and all(
        len(cells) == len(header) + 1 and cells[0] == str(number) and cells[-1].strip()
        for number, cells in enumerate(first, 1)
    )


def _empty_rows(cells: pd.DataFrame, _header: list[str]) -> Bools:
    return (cells == "").all(axis=1).to_numpy()


def _repeated_headers(cells: pd.DataFrame, header: list[str]) -> Bools:
    """The rows that repeat the header, as in files that were pasted together."""
    is_header = np.ones(len(cells), bool)
    for place in (place for place in cells if header[place]):
        levels = cells[place].cat.categories.str.lower().str.replace(r"\s+", " ", regex=True)
        is_header &= (levels == header[place])[cells[place].cat.codes]
        if not is_header.any():
            break
    return is_header


def _units_row(cells: pd.DataFrame, _header: list[str]) -> Bools:
    is_units = np.zeros(len(cells), bool)
    is_units[0] = all(_UNIT.fullmatch(cell.lower()) for cell in cells.iloc[0])
    return is_units


def _totals_rows(cells: pd.DataFrame, _header: list[str]) -> Bools:
    """Rows at the foot that begin with a word such as "Total", which the column has nowhere else."""
    is_total = np.zeros(len(cells), bool)
    for row in range(len(cells) - 1, max(0, len(cells) - 1 - rows.FOOT_ROWS), -1):
        words = {
            place: cell for place, cell in cells.iloc[row].items() if cell and not re.fullmatch(NUMBER, cell)
        }
        is_total[row] = len(words) == 1 and all(
            _TOTAL.fullmatch(word.lower()) and (cells[place] == word).sum() == 1
            for place, word in words.items()
        )
        if not is_total[row]:
            break
    return is_total


def _footer_rows(cells: pd.DataFrame, _header: list[str]) -> Bools:
    """Rows of prose at the foot, which are half empty and share no cell with the rows above."""
    is_footer = np.zeros(len(cells), bool)
    for row in range(len(cells) - 1, max(0, len(cells) - 1 - rows.FOOT_ROWS), -1):
        own = cells.iloc[row]
        if 2 * (own != "").sum() > len(own):
            break
        is_footer[row] = rows.is_footer(own.tolist(), cells.iloc[:row, 0].unique()) and not any(
            cell and (cells[place].iloc[:row] == cell).any() for place, cell in own.items()
        )
        if not is_footer[row]:
            break
    return is_footer


_NO_DATA = {
    "empty": _empty_rows,
    "repeating the header": _repeated_headers,
    "of units": _units_row,
    "of a footer": _footer_rows,
    "of totals": _totals_rows,
}
