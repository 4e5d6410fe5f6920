"""Labels that differ only by a slip of the hand, or by what a spreadsheet did to them."""

import re
import unicodedata

import pandas as pd

from analysis._base.words import joined
from analysis.importing.recording import Reading
from analysis.study.columns import as_spreadsheets_write

_MOST_LEVELS, _LEAST_TIMES_AS_USUAL = 20_000, 3


def plainly(cell: str) -> str:
    """A cell in a form that ignores letter case and width, a final period, and how a whole number is written."""
    text = re.sub(r"(?<=[^\W\d])\.$", "", unicodedata.normalize("NFKC", cell))
    return as_spreadsheets_write(str(float(text)) if re.fullmatch(r"\d(\.\d+)?[eE]\+0\d", text) else text)


def without_slips(reading: Reading, cells: pd.Series) -> pd.Series:
    """Mend rare spellings. One 'Sound' among many 'sound' would otherwise make a level, or a trial, of its own."""
    if len(cells.cat.categories) > _MOST_LEVELS:
        return cells
    counts, usual, mended = cells.value_counts().to_dict(), dict[str, str](), {}
    for level, count in counts.items():
        first = usual.setdefault(plainly(level), level)
        # Codes as short as 'a' and 'A' may be meant apart.
        if (
            first != level
            and count * _LEAST_TIMES_AS_USUAL <= counts[first]
            and not re.fullmatch("[a-zA-Z]{1,2}", level)
        ):
            mended[level] = first
        elif first != level:
            reading.notes.append(f"In '{cells.name}', '{level}' and '{first}' are kept apart. Are they one?")
    if not mended:
        return cells
    examples = [f"'{slip}' as '{meant}'" for slip, meant in mended.items()]
    reading.notes.append(
        f"In '{cells.name}', a rare spelling is read as the usual one: {joined(examples, 3)}."
    )
    return cells.astype("str").replace(mended).astype("category")
