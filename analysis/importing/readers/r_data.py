"""R's `.rda`, `.RData` and `.rds` files. The `rdata` library only parses them, so no code in them can run."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError, listed
from analysis.importing.options import option
from analysis.importing.roles import NUMBER_ROLES, guessed, mapped
from analysis.importing.settings import ImportSettings
from analysis.importing.tables import TableFile
from analysis.importing.text import first_bytes, unpacked

_WORKSPACE, _SINGLE = (
    re.compile(rb"RD[XA][23]\r?\n"),
    re.compile(rb"X\n\0\0\0[\2\3]|A\r?\n[23]\r?\n\d{6}\r?\n"),
)


def recognises(path: Path) -> bool:
    start = first_bytes(path, 32)
    return bool(_WORKSPACE.match(start) or _SINGLE.match(start))


def table_of(path: Path, settings: ImportSettings, is_gaze: bool = True) -> TableFile:
    """The file's one data frame or matrix or, of several, the one with positions."""
    tables = {name: TableFile.of_frame(path.name, frame) for name, frame in _frames("", _load(path))}
    if not tables:
        raise GazediffError(
            f"{path.name} holds no data frame or matrix. Save one, with a row for each fixation."
        )
    if is_gaze and settings.r_object:
        if settings.r_object not in tables:
            raise GazediffError(
                f"{path.name} has no table '{settings.r_object}'. It has {listed(tables, 20)}."
            )
        return tables[settings.r_object]
    fitting = [name for name, table in tables.items() if _has_positions(table, settings) == is_gaze]
    if len(candidates := fitting or list(tables)) > 1:
        cure = (
            f"Say which has the gaze with {option('r_object')}." if is_gaze else "Save the design by itself."
        )
        raise GazediffError(f"{path.name} holds several tables: {listed(candidates, 20)}. {cure}")
    return tables[candidates[0]]


def _has_positions(table: TableFile, settings: ImportSettings) -> bool:
    return {"x", "y"} <= {*guessed(table.header, NUMBER_ROLES, mapped(settings, table.header))}


def _load(path: Path) -> Any:
    import rdata

    is_workspace = _WORKSPACE.match(first_bytes(path, 32))
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "integer64": _whole_numbers}
    with unpacked(path) as plain, warnings.catch_warnings():
        warnings.simplefilter(
            "ignore"
        )  # It warns of each class, such as a tibble, that it reads as a plainer one.
        try:
            parsed = rdata.parser.parse_file(plain, extension=".rda" if is_workspace else ".rds")
            return rdata.conversion.convert(parsed, constructor_dict=classes, default_encoding="utf-8")
        except Exception as error:  # The library raises all kinds on a damaged file.
            raise GazediffError(
                f"{path.name} cannot be read as R's data ({error!r:.100}). Save the data frame by itself, with saveRDS."
            ) from error


def _whole_numbers(doubles: Any, _attributes: Any) -> Any:
    """bit64, which data.table uses for long timestamps, keeps integers in the bytes of doubles."""
    numbers = np.ma.getdata(doubles).astype(float).view(np.int64)
    return pd.arrays.IntegerArray(numbers, numbers == np.iinfo(np.int64).min)


def _frames(name: str, value: Any) -> Iterator[tuple[str, pd.DataFrame]]:
    """The tables at any depth of an R object's lists, under the names that R would use."""
    if isinstance(value, pd.DataFrame):
        yield name, value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _frames(f"{name}${key}" if name else str(key), each)
    elif isinstance(value, list):
        for number, each in enumerate(value, 1):
            yield from _frames(f"{name}[[{number}]]", each)
    elif getattr(value, "ndim", 0) == 2:
        # A matrix with names for its columns comes as an xarray.
        yield (
            name,
            value.to_pandas().rename_axis(index=None) if hasattr(value, "dims") else pd.DataFrame(value),
        )
