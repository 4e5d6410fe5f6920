"""The kinds of thing that a study's pictures show, as far as the study holds them."""

import hashlib
import io
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from analysis._base.errors import GazediffError

_CENTRES, _MEAN = "centres", "mean"


@dataclass(frozen=True, eq=False)
class KindMaps:
    """
    centres: (kinds, features) of length 1, and mean: (features,). Only a new picture needs them.
    by_picture: by `picture_key`, (rows, columns, kinds) each patch's cosine with each centre, times 127.
    """

    centres: np.ndarray
    mean: np.ndarray
    by_picture: dict[str, np.ndarray]

    def as_bytes(self) -> bytes:
        arrays = {_CENTRES: self.centres, _MEAN: self.mean, **self.by_picture}
        np.savez_compressed(buffer := io.BytesIO(), allow_pickle=False, **arrays)
        return buffer.getvalue()


def file_name_of(content: bytes) -> str:
    """After its content, so that new kinds never overwrite those in use, and damage shows."""
    return f"kinds-{hashlib.sha256(content).hexdigest()[:12]}.npz"


@dataclass(frozen=True, kw_only=True)
class Kinds:
    """What `find_kinds` found.

    names: the user's own, with "" for a kind that has none.
    model: the network whose features were clustered.
    fixations, pictures, seed: what the clustering took.
    """

    names: tuple[str, ...]
    model: str
    fixations: int
    pictures: int
    seed: int
    file: str
    content: bytes = field(repr=False, compare=False)

    @property
    def numbers(self) -> range:
        return range(1, len(self.names) + 1)

    def called(self, number: int) -> str:
        """In a sentence."""
        return f"‘{name}’" if (name := self.names[number - 1]) else f"kind {number}"

    @cached_property
    def maps(self) -> KindMaps:
        if file_name_of(self.content) != self.file:
            raise GazediffError(
                f"The study's {self.file} is missing or damaged. Put it back, or find the kinds again."
            )
        with np.load(io.BytesIO(self.content), allow_pickle=False) as file:
            arrays = dict(file)
        return KindMaps(arrays.pop(_CENTRES), arrays.pop(_MEAN), arrays)
