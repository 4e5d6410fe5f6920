"""Each picture's grid of patch features, made once and kept in the user's cache, and the features at points.

Call `make_features` first, which is the slow step. `patch_grid`, `features_at` and `fixation_features` only read.
Tests replace `load_network` in this module with a stand-in.
"""

import hashlib
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout
from PIL import Image

from analysis._base.cache import forget_old, private_folder, trim
from analysis._base.errors import GazediffError
from analysis._base.files import atomic_file, stamp_of
from analysis._base.progress import Progress, Reporter, progress_bar
from analysis.content.model import FEATURES, MODEL, PATCH_PX, load_network
from analysis.study.model import Stimulus, Study
from analysis.study.picture import picture_of

LONGER_SIDE_PX = 448
_MOST_BYTES = 2 * 10**9  # about 3,400 pictures of 4:3
_ABANDONED_S = 3_600


def pictured(study: Study) -> list[Stimulus]:
    """The images that have a picture. Refuses a study that has none."""
    if found := [each for each in study.stimuli.values() if each.picture]:
        return found
    raise GazediffError("The study has no pictures, so there is nothing to recognise. Import it with them.")


def lacking_features(study: Study) -> list[Stimulus]:
    """The pictures for which `make_features` still has work to do."""
    return [each for each in pictured(study) if not _is_kept(each)]


def make_features(
    study: Study, report: Reporter | None = None, model_folder: str | Path | None = None
) -> None:
    """Each picture is kept as soon as it is done, so a run that was stopped goes on where it was.

    The model is not loaded, and need not be there, if no picture lacks its features.
    """
    if not lacking_features(study):
        return
    stimuli = pictured(study)
    with progress_bar(report) as report, _my_turn(report):
        lacking = lacking_features(study)
        if not lacking:
            return
        report(Progress("Loading the model"))
        network = load_network(model_folder)
        for done, stimulus in enumerate(lacking, len(stimuli) - len(lacking)):
            report(Progress(f"Reading picture {done + 1} of {len(stimuli)}", done, len(stimuli)))
            keep_grid(stimulus, network(as_the_model_sees(stimulus)))
        _make_room_for(stimuli)


def keep_grid(stimulus: Stimulus, grid: np.ndarray) -> None:
    with atomic_file(_path_of(stimulus), tidy=False) as file:
        np.save(file, grid.astype(np.float16))


def _my_turn(report: Reporter) -> AbstractContextManager[object]:
    """Two runs at once would do the same pictures twice, on the same cores."""
    lock = FileLock(private_folder("locks") / "features.lock")
    while True:
        with suppress(Timeout):
            return lock.acquire(timeout=1)
        report(Progress("Waiting for other pictures to be read"))


def _make_room_for(stimuli: Iterable[Stimulus]) -> None:
    """Other studies' features go, oldest first. This study's stay, even if they alone pass the bound."""
    own = {_path_of(each) for each in stimuli}
    own_bytes = sum(path.stat().st_size for path in own)
    trim({*_folder().glob("*.npy")} - own, _MOST_BYTES - own_bytes)
    forget_old(_folder().glob(".*.tmp"), _ABANDONED_S)


def grid_shape(stimulus: Stimulus) -> tuple[int, int]:
    """Rows and columns of patches. They tile the whole picture."""
    patch_px = stimulus.longer_side_px * PATCH_PX / LONGER_SIDE_PX
    return max(1, round(stimulus.height_px / patch_px)), max(1, round(stimulus.width_px / patch_px))


def as_the_model_sees(stimulus: Stimulus) -> Image.Image:
    rows, columns = grid_shape(stimulus)
    return picture_of(stimulus, 2 * LONGER_SIDE_PX).resize((columns * PATCH_PX, rows * PATCH_PX))


def patch_grid(stimulus: Stimulus) -> np.ndarray:
    """(rows, columns, FEATURES) as the model gave them, in half precision, read only as far as they are used."""
    path = _path_of(stimulus)
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        path.unlink(missing_ok=True)
        raise GazediffError(f"The features of image '{stimulus.name}' have yet to be made.") from error


def features_at(stimulus: Stimulus, points_px: np.ndarray) -> np.ndarray:
    """(points, FEATURES) of length 1, at (points, 2) x and y, interpolated between the patches' centres."""
    return unit_length(interpolated(patch_grid(stimulus), stimulus, points_px))


def interpolated(grid: np.ndarray, stimulus: Stimulus, points_px: np.ndarray) -> np.ndarray:
    """(points, values) from (rows, columns, values) of patches that tile the picture."""
    patches = np.array(grid.shape[1::-1])
    place = np.asarray(points_px, float) / (stimulus.width_px, stimulus.height_px) * patches - 0.5
    place = place.clip(0, patches - 1)
    before = place.astype(int)
    (left, top), (right, bottom) = before.T, np.minimum(before + 1, patches - 1).T
    across, down = (place - before).T[:, :, None].astype(np.float32)
    upper = (1 - across) * grid[top, left] + across * grid[top, right]
    lower = (1 - across) * grid[bottom, left] + across * grid[bottom, right]
    return (1 - down) * upper + down * lower


def fixation_features(study: Study, rows: pd.DataFrame) -> np.ndarray:
    """(rows, FEATURES) of length 1, for a table with `stimulus`, `x` and `y`.

    A row is NaN if its position is blank or off the image, or if its image has no picture.
    """
    features = np.full((len(rows), FEATURES), np.nan, np.float32)
    points_px = rows[["x", "y"]].to_numpy(float)
    for name, own in rows.groupby("stimulus", observed=True).indices.items():
        stimulus = study.stimulus(str(name))
        if stimulus.picture:
            is_on = (points_px[own] >= 0) & (points_px[own] < (stimulus.width_px, stimulus.height_px))
            on_image = own[is_on.all(axis=1)]
            features[on_image] = features_at(stimulus, points_px[on_image])
    return features


def unit_length(features: np.ndarray) -> np.ndarray:
    return features / np.maximum(np.linalg.norm(features, axis=-1, keepdims=True), 1e-12)


def picture_key(stimulus: Stimulus) -> str:
    """Names the picture's content and its grid, so that copies of a study share their features."""
    if stimulus.picture is None:
        raise GazediffError(f"Image '{stimulus.name}' has no picture.")
    try:
        content = _sha256_of(stimulus.picture, stamp_of(stimulus.picture))
    except OSError as error:
        raise GazediffError(f"The picture of image '{stimulus.name}' cannot be read: {error}.") from error
    rows, columns = grid_shape(stimulus)
    return f"{content[:32]}-{rows}x{columns}"


@lru_cache(maxsize=20_000)
def _sha256_of(path: Path, stamp: object) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _is_kept(stimulus: Stimulus) -> bool:
    """A file that was cut short is not."""
    path, (rows, columns) = _path_of(stimulus), grid_shape(stimulus)
    return path.is_file() and path.stat().st_size > rows * columns * FEATURES * np.float16().nbytes


def _folder() -> Path:
    return private_folder(f"features/{MODEL.replace('/', '--')}")


def _path_of(stimulus: Stimulus) -> Path:
    return _folder() / f"{picture_key(stimulus)}.npy"
