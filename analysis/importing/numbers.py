"""Numbers from text cells, with either decimal mark."""

from itertools import pairwise
from typing import NoReturn

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError

MISSING = r"|\.|-|na|n/a|#n/a|-?nan|null|none|-?1[.,]#(ind|qnan)\d*"
NUMBER = r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?"
_MAY_BE_THOUSANDS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
_EITHER_MARK = "may hold a decimal mark or a thousands separator. Save it without the latter."


def parse_numbers(cells: pd.DataFrame, source: str, is_typed: bool = False) -> pd.DataFrame:
    """Floats for a table of text indexed by line number. Missing values become NaN.

    The columns are read together because a file has one decimal mark, and any cell may show which.
    `is_typed` says that the text was written from true numbers, so that a point is surely a decimal point.
    """
    if cells.columns.empty:
        return pd.DataFrame(index=cells.index)
    columns = {name: pd.factorize(cells[name]) for name in cells}
    written = pd.concat(
        [pd.Series(distinct).astype("str") for _, distinct in columns.values()], ignore_index=True
    )
    text = written if written.str.isascii().all() else written.str.normalize("NFKC").str.replace("−", "-")
    numbers = text[~text.str.fullmatch(MISSING, case=False)]

    def refuse(culprits: pd.Series, reason: str) -> NoReturn:
        row, column = np.argwhere(cells.isin(written[culprits.index].tolist()).to_numpy())[0]
        raise GazediffError(
            f"{source}, {cells.index.name or 'line'} {cells.index[row]}, column '{cells.columns[column]}': "
            f"'{cells.iat[row, column][:40]}' {reason}"
        )

    if len(words := numbers[~numbers.str.fullmatch(NUMBER)]):
        refuse(words, "is not a number. Correct it, or leave the cell empty.")
    commas, points = (numbers[numbers.str.contains(mark, regex=False)] for mark in ",.")
    if len(commas) and len(points):
        refuse(
            min(commas, points, key=len),
            "does not match the file's other numbers, which mix commas and points. "
            "Save it with one decimal mark and no thousands separators.",
        )
    marked = commas if len(commas) else points
    # Beside whole numbers under 1,000 and nothing else, 1.234 may well be grouped digits.
    is_doubtful = len(commas) or (not is_typed and 0 < 2 * len(points) < len(numbers))
    if is_doubtful and _may_be_grouped(marked, numbers):
        refuse(marked, _EITHER_MARK)
    values = numbers.str.replace(",", ".").str.removeprefix("+").astype("float64[pyarrow]")
    values = values.reindex(text.index).to_numpy(float, na_value=np.nan)
    starts = np.cumsum([0, *(len(distinct) for _, distinct in columns.values())])
    if len(commas) or not is_typed:
        # One column may have been formatted apart from the others.
        for start, end in pairwise(starts):
            own_marked, own = marked.loc[start : end - 1], numbers.loc[start : end - 1]
            if _may_be_grouped(own_marked, own) and _falls_back_at_a_thousand(own_marked, own):
                refuse(own_marked, _EITHER_MARK)
    parsed = {
        name: values[start + codes]
        for (name, (codes, _)), start in zip(columns.items(), starts, strict=False)
    }
    return pd.DataFrame(parsed, cells.index)


def _may_be_grouped(marked: pd.Series, numbers: pd.Series) -> bool:
    return marked.str.fullmatch(_MAY_BE_THOUSANDS).all() and not numbers.str.fullmatch(r"\d{4,}").any()


def _falls_back_at_a_thousand(marked: pd.Series, numbers: pd.Series) -> bool:
    """Whether a point marks thousands, as in the series 980, 1.020, but not in 8.333, 100, 108.333."""
    digits_before_mark = marked.str.lstrip("+-").str.len() - len(".000")
    return (
        digits_before_mark.min() == 1
        and digits_before_mark.max() < 3
        and numbers.str.fullmatch(r"\d{3}").any()
    )


def holds_numbers(cells: pd.Series) -> bool:
    return bool(
        pd.Series(cells.unique()).astype("str").str.fullmatch(f"{NUMBER}|{MISSING}", case=False).all()
    )
