"""Nested data as a table: scanpaths in JSON, and MATLAB's structs as saliency data sets have them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.errors import GazediffError
from analysis._base.words import counted, joined
from analysis.importing.options import as_role, option
from analysis.importing.pictures import PICTURE_SUFFIXES
from analysis.importing.readers.layouts import PLAIN
from analysis.importing.roles import LABEL_ROLES, NUMBER_ROLES, mapped
from analysis.importing.settings import ImportSettings
from analysis.importing.table_rows import TableRows
from analysis.importing.tables import TableFile, column_key, names_like, squeezed
from analysis.importing.text import MAX_WHOLE_BYTES, read_text, unpacked

MATLAB_MAGIC = b"MATLAB"
_RECORD, _FAULT = "record number", "faulty record"
_PEOPLE = "(participant|subject|subj|observer|viewer|user)s?|userdata|gaze"
_PAIRS = "fix(ation)?s?(locs?|locations?|points?|pos|xy)?|xy|scanpaths?"
_TIMING = "|".join(NUMBER_ROLES[role] for role in ("onset", "duration", "end")).replace(" ", "|")
# Such a field has two or four numbers, whatever the scanpath's length.
_SHAPE = ".*(box|rect|cent(er|re)|pos|position|resolution).*|(image|img|screen|stimulus|target).*(size|shape)"
_MOST_DEPTH = 12


def _leave_out_faulty(rows: TableRows, _table: TableFile) -> None:
    if rows.has("fault"):
        count = rows.text["fault"][~rows.matches("fault", "")].nunique()
        rows.reading.notes.append(
            f"{rows.reading.path.name}: left out as faulty: {counted(count, 'scanpath')} whose lists differ in length."
        )
        rows.keep(rows.matches("fault", ""), "of faulty trials, whose lists differ in length")


LAYOUT = replace(
    PLAIN,
    name="Scanpaths",
    text=LABEL_ROLES
    | {
        "stimulus": f"{LABEL_ROLES['stimulus']} name|filename|imgpath",
        "part": "recordnumber",
        "fault": "faultyrecord",
    },
    adjust=_leave_out_faulty,
)


class ScanpathError(GazediffError):
    """Positions that were found, but cannot be read."""


@dataclass(frozen=True)
class _Scanpath:
    labels: dict[str, Any]  # the single values of all that it is nested in
    lists: dict[str, Any]  # x first
    other_fields: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(next(iter(self.lists.values())))


def is_json(head: str) -> bool:
    return bool(re.match(r'\s*(```\w*\s*|//.*\s*)?(\[\s*[\[{\]]|\{\s*["}])', head))


def load_json(path: Path) -> Any:
    """A JSON file's value or, if it has a value on each line, a list of those."""
    text = read_text(path, MAX_WHOLE_BYTES)
    try:
        is_lines = re.match(r"\s*\{.*\}\s*\n\s*\{", text)
        return (
            [json.loads(line) for line in text.split("\n") if line.strip()] if is_lines else json.loads(text)
        )
    except (ValueError, RecursionError) as error:
        raise GazediffError(f"{path.name} is not valid JSON: {error}. Correct it there.") from error


def load_matlab(path: Path, is_hdf5: bool) -> dict[str, Any]:
    from pymatreader import read_mat

    with unpacked(path) as plain:
        try:
            variables = _as_records(read_mat(plain)) if is_hdf5 else _load_version_7(plain)
        except Exception as error:  # The libraries raise all kinds on a damaged file.
            raise GazediffError(
                f"{path.name} cannot be read as a MATLAB file ({error}). Save it again, with -v7."
            ) from error
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _load_version_7(path: Path) -> dict[str, Any]:
    """SciPy's own `simplify_cells` misses the structs in a matrix of cells, and those after an empty first cell."""
    from scipy.io import loadmat
    from scipy.io.matlab import mat_struct

    def plain(value: Any) -> Any:
        if isinstance(value, mat_struct):
            return {name: plain(getattr(value, name)) for name in value._fieldnames}
        is_cell_array = isinstance(value, np.ndarray) and value.dtype == object
        return [plain(each) for each in value] if is_cell_array else value

    variables = loadmat(path, struct_as_record=False, squeeze_me=True)
    return {name: plain(value) for name, value in variables.items()}


def _as_records(value: Any, is_top: bool = True) -> Any:
    """pymatreader turns an array of structs into one struct of lists."""
    if isinstance(value, list):
        return [_as_records(each, False) for each in value]
    if not isinstance(value, dict):
        return value
    lengths = {len(each) if isinstance(each, list) else None for each in value.values()}
    if not is_top and len(value) > 1 and len(lengths) == 1 and None not in lengths:
        return [
            _as_records(dict(zip(value, each, strict=True)), False)
            for each in zip(*value.values(), strict=True)
        ]
    return {name: _as_records(each, False) for name, each in value.items()}


def scanpath_table(path: Path, settings: ImportSettings, content: Any) -> TableFile:
    """A row for each fixation. A file that holds just one matrix gives that, as a table without a header."""
    matrix = _array(*content.values()) if isinstance(content, dict) and len(content) == 1 else None
    if matrix is not None and matrix.ndim == 2 and matrix.shape[1] > 2:
        return TableFile.of_frame(path.name, pd.DataFrame(matrix))
    given = dict(settings.columns)
    axes = [f"{squeezed(given.get(axis, axis))}|{NUMBER_ROLES[axis].replace(' ', '|')}" for axis in "xy"]
    try:
        scanpaths = list(_ScanpathSearch(*axes).scanpaths(content, "", {}, 1))
    except GazediffError as error:
        raise ScanpathError(f"{path.name}: {error}") from error
    if not scanpaths:
        raise GazediffError(
            f"{path.name} holds no scanpath. gazediff looks for lists called x and y, or pairs called fixations."
        )
    frame = _frame_of(_with_fixation_lists(path, settings, scanpaths))
    is_named = all(
        names_like(frame, LAYOUT.text[role].replace(" ", "|")) for role in ("participant", "stimulus")
    )
    # Where a scanpath stands in the file matters only if that may say who saw what.
    idle = [name for name in frame.filter(regex=r"^key \d+$") if frame[name].nunique() < 2]
    idle += [name for name in frame.filter(regex=r"^index \d+$") if is_named or frame[name].nunique() < 2]
    if "t" in frame and "t" not in mapped(settings, list(frame)).values() and _holds_durations(frame):
        frame = frame.rename(columns={"t": "duration"})
    return TableFile.of_frame(path.name, frame.drop(columns=idle))


def _with_fixation_lists(path: Path, settings: ImportSettings, scanpaths: list[_Scanpath]) -> list[_Scanpath]:
    """Keep only each scanpath's lists that have a value for each fixation. The whole file decides which do."""
    names = list(dict.fromkeys(name for each in scanpaths for name in each.lists))
    given = mapped(settings, names)
    free = [name for name in names if name not in given.values()]
    needed = [name for role, name in given.items() if role in NUMBER_ROLES]
    needed += names_like(free, "|".join(NUMBER_ROLES.values()).replace(" ", "|"))
    kept = [name for name in names if _describes_fixations(name, scanpaths, name in needed)]
    is_x = {next(iter(each.lists)) for each in scanpaths}
    checked, faults = [], []
    for number, each in enumerate(scanpaths, 1):
        lists = {
            name: values
            for name, values in each.lists.items()
            if (name in kept or name in is_x) and len(values) == len(each)
        }
        sizes = dict.fromkeys(each.labels, 1) | {name: len(values) for name, values in each.lists.items()}
        uneven = [name for name in needed if name in kept and sizes.get(name, len(each)) != len(each)]
        labels = each.labels
        if uneven and len(each):
            faults.append((number, each, uneven[0], sizes[uneven[0]]))
            labels = {name: value for name, value in labels.items() if name not in uneven} | {_FAULT: number}
            lists |= {name: [None] * len(each) for name in uneven}
        checked.append(_Scanpath(labels, lists, each.other_fields))
    if faults and not settings.skip_faulty:
        raise _uneven_lists(path, len(scanpaths), len(faults), *faults[0])
    return checked


def _describes_fixations(name: str, scanpaths: list[_Scanpath], is_needed: bool) -> bool:
    """A pair such as the screen's size is as long as a scanpath of two fixations only by chance."""
    own = [each for each in scanpaths if name in each.lists and len(each)]
    lengths = {len(each.lists[name]) for each in own}
    fits = [len(each.lists[name]) == len(each) for each in own]
    if is_needed:  # Only a trial's own start or end can be a pair throughout.
        return not (lengths == {2} and not all(fits) and names_like([name], "start|end|stop|offset"))
    if len(lengths) == 1 and (not all(fits) or (lengths <= {2, 4} and names_like([name], _SHAPE))):
        return False
    return 2 * sum(fits) > len(fits)


def _uneven_lists(
    path: Path, total: int, count: int, number: int, scanpath: _Scanpath, name: str, size: int
) -> ScanpathError:
    fields = [key for key in scanpath.labels if not re.fullmatch(r"(key|index) \d+", key) and key != name]
    who = joined([f"{key} '{scanpath.labels[key]}'" for key in fields[:3]])
    x = next(iter(scanpath.lists))
    cure = (
        f", or do without '{name}' with {as_role('unused', name)}"
        if names_like([name], f"t|{_TIMING}")
        else ""
    )
    return ScanpathError(
        f"{path.name}: in scanpath {number}{f' ({who})' if who else ''}, '{x}' has "
        f"{counted(len(scanpath), 'value')}, but '{name}' has {size}. Lists differ in length in {count:,} of "
        f"{counted(total, 'scanpath')}. Correct them, or leave those out with {option('skip_faulty')}{cure}."
    )


def _frame_of(scanpaths: list[_Scanpath]) -> pd.DataFrame:
    """Fields that cannot be used become empty columns, so that they are listed as unused."""
    are_rows = all(len(each) == 1 for each in scanpaths)
    listed = {name for each in scanpaths for name in each.lists}
    columns: dict[str, list[Any]] = {}
    count = 0
    for number, each in enumerate(scanpaths):
        labels = each.labels if are_rows else _without_timing(each, listed) | {_RECORD: number}
        unused = dict.fromkeys(name for name in each.other_fields if name not in each.labels)
        repeated = {name: [value] * len(each) for name, value in (unused | labels).items()}
        for name, values in (repeated | each.lists).items():
            column = columns.setdefault(name, [])
            column += [None] * (count - len(column)) + list(values)
        count += len(each)
    return pd.DataFrame({name: pd.Series(values) for name, values in columns.items()})


def _without_timing(scanpath: _Scanpath, listed: set[str]) -> dict[str, Any]:
    """A scanpath's labels, in which a single onset or duration is marked as the trial's, and not a fixation's.

    `listed` has the fields that are lists in some scanpath, since MATLAB does not tell one value from a list of one.
    """
    labels = dict(scanpath.labels)
    for name in names_like(labels, _TIMING):
        if name not in listed:
            labels[f"{name} (trial)"] = labels.pop(name)
    return labels


def _holds_durations(frame: pd.DataFrame) -> bool:
    """Whether T is a fixation's duration, as in COCO-Search18. Elsewhere it is a sample's time, which rises."""
    if _RECORD not in frame or names_like(frame, NUMBER_ROLES["duration"].replace(" ", "|")):
        return False
    steps = pd.to_numeric(frame["t"], errors="coerce").groupby(frame[_RECORD]).diff().dropna()
    return {"name", "subject"} <= {*frame} or len(steps) < 5 or (steps < 0).mean() > 0.1


def _array(value: Any) -> np.ndarray | None:
    """A list of plain values, or of equally long lists of them."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value
    if not isinstance(value, list | np.ndarray):
        return None
    if all(np.isscalar(each) or each is None for each in value):
        return np.array(value, object)
    is_matrix = all(
        isinstance(row, list) and len(row) == len(value[0]) and all(map(np.isscalar, row)) for row in value
    )
    return np.array(value, object) if is_matrix else None


@dataclass(frozen=True)
class _ScanpathSearch:
    """Finds the scanpaths at any depth, by patterns for the names of their x and y."""

    x: str
    y: str

    def scanpaths(self, node: Any, name: str, labels: dict[str, Any], depth: int) -> Iterator[_Scanpath]:
        """`name` is that of the field that holds `node`."""
        are_people = bool(re.fullmatch(_PEOPLE, squeezed(name)))
        if isinstance(node, dict) and depth < _MOST_DEPTH:
            yield from self._in_fields(node, are_people, labels, depth)
        elif isinstance(node, list | np.ndarray) and _array(node) is None and depth < _MOST_DEPTH:
            are_fixations = all(isinstance(each, dict) and self._single_x(each) for each in node)
            for number, each in enumerate(node, 1):
                place = {} if are_fixations else {"participant" if are_people else f"index {depth}": number}
                yield from self.scanpaths(each, "", labels | place, depth + 1)

    def _in_fields(
        self, node: dict[Any, Any], are_people: bool, labels: dict[str, Any], depth: int
    ) -> Iterator[_Scanpath]:
        fields = {column_key(str(key)): value for key, value in node.items()}
        own = {key: value for key, value in fields.items() if np.isscalar(value)}
        if names_like(own, LABEL_ROLES["participant"].replace(" ", "|")):
            labels = {key: value for key, value in labels.items() if key != "participant"}
        elif are_people:  # MATLAB does not tell one from a list of one.
            labels = {"participant": 1} | labels
        labels = labels | own
        if lists := self._lists(fields):
            yield _Scanpath(labels, lists, tuple(fields))
        elif found := list(self._below(node, fields, are_people and not own, labels, depth)):
            yield from found
        else:
            for key in names_like(fields, f"{self.x}|{_PAIRS}"):
                _refuse_matrix(key, _array(fields[key]))

    def _below(
        self,
        node: dict[Any, Any],
        fields: dict[str, Any],
        are_people: bool,
        labels: dict[str, Any],
        depth: int,
    ) -> Iterator[_Scanpath]:
        for key, value in node.items():
            if phases := _phases(str(key), value, fields):
                yield from (_Scanpath(labels | {"phase": phase}, lists) for phase, lists in phases.items())
            elif str(key).lower().endswith(PICTURE_SUFFIXES):
                yield from self.scanpaths(value, "subjects", labels | {"stimulus": key}, depth + 1)
            else:
                role = "participant" if are_people and len(node) > 1 else f"key {depth}"
                yield from self.scanpaths(value, str(key), labels | {role: key}, depth + 1)

    def _single_x(self, fields: dict[Any, Any]) -> list[str]:
        xs = [key for key in names_like(fields, self.x) if np.isscalar(fields[key]) or fields[key] is None]
        return xs[:1]

    def _lists(self, fields: dict[str, Any]) -> dict[str, Any]:
        """The scanpath's x, and all else that has as many values."""
        arrays = {key: array for key, value in fields.items() if (array := _array(value)) is not None}
        for key in names_like(arrays, _PAIRS)[:1]:
            if _are_pairs(arrays[key]):
                arrays = _axes(arrays.pop(key)) | arrays
        xs = [key for key in names_like(arrays, self.x) if arrays[key].ndim == 1]
        if xs:
            name, x = xs[0], arrays[xs[0]]
        elif lone_fields := self._single_x(fields):
            name, x = lone_fields[0], np.array([fields[lone_fields[0]]], object)
        else:
            return {}
        for key in (names_like(arrays, self.y) or names_like(fields, self.y))[:1]:
            if key in arrays or x.size != 1:
                arrays[key] = np.ravel(arrays.get(key, [None]))
        return {name: x} | {key: array for key, array in arrays.items() if array.ndim == 1}


def _are_pairs(array: np.ndarray) -> bool:
    return array.shape[-1:] == (2,) and array.ndim <= 2


def _refuse_matrix(name: str, array: np.ndarray | None) -> None:
    """For positions in a form that is not read, so that their scanpath is not lost without a word."""
    if array is not None and array.ndim > 1 and array.size:
        size = "x".join(map(str, array.shape))
        raise GazediffError(
            f"'{name}' is a {size} matrix. Give each scanpath as lists called x and y, or as a matrix called "
            "fixations with a row for each and two columns."
        )


def _axes(pairs: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip("xy", pairs.reshape(-1, 2).T, strict=True))


def _phases(name: str, struct: Any, fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """FIGRIM and MASSVIS keep a matrix of fixations for each phase, and the durations in a struct beside them."""
    if not (isinstance(struct, dict) and re.fullmatch(_PAIRS, squeezed(name))) or names_like(
        struct, ".*[xy]"
    ):
        return {}
    durations, phases = fields.get("fix_durations"), {}
    for phase, value in struct.items():
        pairs = _array(value)
        if pairs is not None and _are_pairs(pairs):
            phases[phase] = _axes(pairs)
            if isinstance(durations, dict) and np.size(durations.get(phase, [])):
                phases[phase]["duration"] = np.ravel(durations[phase])
    return phases
