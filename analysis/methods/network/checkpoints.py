"""A training's state on disk, so that a killed run resumes."""

import zipfile
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis._base.cache import private_folder, trim
from analysis._base.files import atomic_file
from analysis._base.progress import CurvePoint

# One takes up to 470 MB.
MOST_BYTES = 8_000_000_000


@dataclass(frozen=True, eq=False)
class TrainingState:
    """A training as it stood at the curve's last point.

    `arrays` are the weights and their momenta or, after the last step, the scores.
    """

    curve: tuple[CurvePoint, ...]
    arrays: list[NDArray[Any]]


class Checkpoint:
    def __init__(self, key: str) -> None:
        self._path = private_folder("checkpoints") / f"{key}.npz"

    def load(self) -> TrainingState | None:
        """The saved state. It is None if there is none, or if the archive's checksums show damage."""
        try:
            with self._path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                curve, *arrays = (archive[f"arr_{index}"] for index in range(len(archive)))
        except (OSError, ValueError, EOFError, KeyError, RuntimeError, zipfile.BadZipFile):
            return None
        return TrainingState(tuple(CurvePoint(int(step), *rest) for step, *rest in curve.tolist()), arrays)

    def save(self, state: TrainingState) -> None:
        """A full disk is no reason to give up the training."""
        with suppress(OSError), atomic_file(self._path) as file:
            np.savez(file, np.array([astuple(point) for point in state.curve]), *state.arrays)
        trim(self._path.parent.iterdir(), MOST_BYTES)

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
