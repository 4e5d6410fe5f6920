"""Array types, and the form in which results store arrays."""

import base64
import io
from typing import Annotated, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pydantic import PlainSerializer, PlainValidator

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


MANY_ROWS = 40
# Below this, a dense product is quicker than making a sparse matrix.
_FEW_PRODUCTS = 300_000


def _to_text(array: NDArray[Any]) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return base64.b64encode(buffer.getvalue()).decode()


def _from_text(text: str) -> NDArray[Any]:
    array = np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False)
    array.flags.writeable = False  # Everyone who loads a result shares it.
    return array


StoredArray = Annotated[np.ndarray, PlainValidator(_from_text), PlainSerializer(_to_text)]


def group_sums(values: Floats, group: Ints, weights: Floats | Bools | float = 1.0, groups: int = 0) -> Floats:
    """Weighted sum of the rows of `values` in each group, numbered from 0. There are at least `groups`."""
    from scipy.sparse import csc_array

    own = np.full(len(group), weights, np.result_type(values, np.float32))
    shape = max(groups, group.max(initial=-1) + 1), len(group)
    if shape[0] * values.size < _FEW_PRODUCTS:
        return ((np.arange(shape[0])[:, None] == group) * own) @ values
    return csc_array((own, group, np.arange(len(group) + 1)), shape) @ values


def group_means(values: Floats, group: Ints, groups: int = 0) -> Floats:
    return group_sums(values, group, 1 / np.bincount(group)[group], groups)


def group_rows(group: Ints) -> dict[int, Ints]:
    """Each group's rows, rising."""
    order = np.argsort(group, kind="stable")
    groups, starts = np.unique(group[order], return_index=True)
    return dict(zip(groups.tolist(), np.split(order, starts[1:]), strict=False))


def stretches(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The rows of stretches with these starts and lengths, one after another, and which stretch each is of."""
    stretch = np.repeat(np.arange(len(counts)), counts)
    place_in_stretch = np.arange(len(stretch)) - (np.cumsum(counts) - counts)[stretch]
    return starts[stretch] + place_in_stretch, stretch


def outer_sums(left: Floats, right: Floats, group: Ints, groups: int) -> Floats:
    """(groups, left's columns, right's columns) Σ leftᵀ right over the rows of each group. `group` rises."""
    return padded(left, group, groups)[0].transpose(0, 2, 1) @ padded(right, group, groups)[0]


def padded(rows: Floats, group: Ints, groups: int) -> tuple[Floats, Ints]:
    """(groups, most rows, columns) filled up with zeros, so that one product serves all groups.

    Also each row's place.
    """
    place = np.arange(len(group)) - np.searchsorted(group, np.arange(groups))[group]
    table = np.zeros((groups, place.max(initial=0) + 1, rows.shape[1]), rows.dtype)
    table[group, place] = rows
    return table, place


def helmert(levels: int) -> Floats:
    """(levels, levels - 1) orthonormal contrasts. With two levels, the first less the second."""
    from scipy import linalg  # It would slow every launch.

    return linalg.helmert(levels).T


def orthonormal(columns: Floats) -> Floats:
    """Orthonormal columns with the same span. One that is only rounding adds nothing."""
    lengths = np.linalg.norm(columns, axis=0)
    is_real = lengths > 1e-9
    if not is_real.any():
        return columns[:, :0]
    directions, sizes, _ = np.linalg.svd(columns[:, is_real] / lengths[is_real], full_matrices=False)
    return directions[:, sizes > 1e-7]


def without(basis: Floats, columns: Floats) -> Floats:
    """What is left of the columns once the orthonormal basis has explained all that it can."""
    return columns - basis @ (basis.T @ columns)


def single_precision_if_large(values: Floats) -> Floats:
    """Use single precision if there are many rows. Shuffles of so many hardly ever tie, so rounding is harmless."""
    return as_type(values, np.float32) if len(values) > MANY_ROWS else values


def as_type(values: Floats, precision: DTypeLike) -> Floats:
    """Single precision drops values whose products would be denormal, since those are slow."""
    if values.dtype == precision:
        return values
    rounded = values.astype(precision)
    rounded *= np.abs(rounded) > 1e-17
    return rounded


def share(part: Any, whole: Any) -> Floats:
    """`part / whole`, and 0 where `whole` is 0."""
    is_defined, shape = np.not_equal(whole, 0), np.broadcast(part, whole).shape
    if np.all(is_defined):  # NumPy divides several times as fast without a mask.
        return np.divide(part, whole, out=np.empty(shape))
    return np.divide(part, whole, out=np.zeros(shape), where=is_defined)


def for_json(values: Any) -> Any:
    """A number or an array for JSON, with null for NaN."""
    return None if values is None else np.where(np.isnan(values), np.array(None), values).tolist()
