"""The pretrained network: where its weights are, and what it makes of a picture."""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from analysis._base.errors import GazediffError
from analysis._base.torch_check import GET_TORCH

if TYPE_CHECKING:
    import torch

MODEL = "facebook/dinov2-small"
MODEL_MB = 88
PATCH_PX = 14
FEATURES = 384
# One set of weights, wherever it is read from, so that features and saved examples always fit each other.
_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
_WEIGHTS_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
_FILES = _CONFIG, _WEIGHTS = "config.json", "model.safetensors"
# The network was trained on colours scaled by ImageNet's mean and standard deviation.
_RGB_MEAN, _RGB_SD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_FETCHING = (
    f"The model {MODEL} ({MODEL_MB} MB) is downloaded once from huggingface.co. "
    "Your pictures stay on this computer."
)
_THE_REST_WORKS = "Everything else works, and so do the ROIs and kinds that are already saved."

# From an RGB picture whose sides are multiples of PATCH_PX to (rows, columns, FEATURES).
Network = Callable[[Image.Image], np.ndarray]


def model_problem() -> str | None:
    """Why the model cannot run here, if a library is lacking. Nothing is loaded to find out."""
    for library in ("torch", "transformers"):
        with suppress(ImportError):
            if find_spec(library):
                continue
        return _lacking(f"{library} is not installed")
    return None


def _lacking(cause: str) -> str:
    return f"Recognising what pictures show needs torch and transformers, but {cause}. {_THE_REST_WORKS} {GET_TORCH}"


def download_notice() -> str | None:
    """What will be downloaded when features are next made. None if the model is on this computer."""
    return None if model_problem() or os.environ.get("GAZEDIFF_MODEL") or _downloaded() else _FETCHING


def _downloaded() -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(MODEL, name, revision=_REVISION) for name in _FILES]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    print(_FETCHING, file=sys.stderr, flush=True)
    try:
        paths = [hf_hub_download(MODEL, name, revision=_REVISION) for name in _FILES]
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        raise GazediffError(
            f"The model {MODEL} could not be downloaded ({type(error).__name__}). Connect to the internet, or "
            f"copy {_CONFIG} and {_WEIGHTS} from https://huggingface.co/{MODEL} into a folder, and name that "
            f"as the model's folder or in the environment variable GAZEDIFF_MODEL. {_THE_REST_WORKS}"
        ) from error
    return Path(paths[0]).parent


def _checked_folder(named: str | Path | None) -> Path:
    named = named or os.environ.get("GAZEDIFF_MODEL")
    folder = Path(named).expanduser() if named else _downloaded() or _download()
    for name in _FILES:
        if not (folder / name).is_file():
            raise GazediffError(f"The model's folder '{folder}' has no {name}. It comes with {MODEL}.")
    with (folder / _WEIGHTS).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _WEIGHTS_SHA256:
            raise GazediffError(f"'{folder / _WEIGHTS}' is damaged, or is another model than {MODEL}.")
    return folder


def load_network(model_folder: str | Path | None = None, plain: bool = False) -> Network:
    """On a GPU where one works. `plain` keeps to the CPU and single precision, for checking the rest."""
    if problem := model_problem():
        raise GazediffError(problem)
    folder = _checked_folder(model_folder)
    try:
        import torch
        from transformers import Dinov2Model
        from transformers.utils import logging
    except (ImportError, OSError) as error:
        raise GazediffError(_lacking(f"one of them does not load ({error})")) from error
    from analysis._base.devices import choose_devices

    logging.disable_progress_bar()
    device = choose_devices("cpu" if plain else None).devices[0]
    try:
        model = Dinov2Model.from_pretrained(folder, local_files_only=True).eval().to(device)
    except (OSError, ValueError, RuntimeError) as error:
        raise GazediffError(f"The model in '{folder}' cannot be loaded: {error}") from error
    in_bfloat16 = not plain and _gains_from_bfloat16(device)

    def patch_features(picture: Image.Image) -> np.ndarray:
        colours = (np.asarray(picture, np.float32) / 255 - _RGB_MEAN) / _RGB_SD
        batch = torch.from_numpy(colours).permute(2, 0, 1)[None].to(device)
        with torch.inference_mode(), torch.autocast("cpu", torch.bfloat16, enabled=in_bfloat16):
            tokens = model(batch).last_hidden_state[0, 1:]  # The first stands for the whole picture.
        return tokens.float().cpu().numpy().reshape(picture.height // PATCH_PX, -1, FEATURES)

    return patch_features


def _gains_from_bfloat16(device: "torch.device") -> bool:
    """It halves the time on a CPU with instructions for it, and is slower on others. A GPU needs no help."""
    import torch

    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
