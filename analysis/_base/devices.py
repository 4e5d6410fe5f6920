"""The devices that can train, each held by one training at a time."""

import platform
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cache

import torch
from filelock import FileLock, Timeout

from analysis._base.cache import private_folder
from analysis._base.errors import GazediffError
from analysis._base.files import digest
from analysis._base.progress import WAITING_FOR_DEVICE, Reporter
from analysis._base.torch_check import GET_TORCH

_RETRY_S = 0.5


@dataclass(frozen=True)
class Choice:
    devices: tuple[torch.device, ...]
    notes: tuple[str, ...] = ()  # why a GPU that is there goes unused


def choose_devices(wanted: str | None = None) -> Choice:
    """Every GPU that works, or else the CPU. `wanted` narrows that to a kind of device, or to one."""
    if wanted == "cpu":
        return Choice((torch.device("cpu"),))
    if wanted is not None and not re.fullmatch(r"cuda(:\d+)?|mps", wanted):
        raise GazediffError(f"device is 'cpu', 'cuda', 'cuda:N' or 'mps', not '{wanted}'.")
    problems = {each: _problem_of(each) for each in _gpus() if wanted in (None, each.type, str(each))}
    working = tuple(each for each, problem in problems.items() if problem is None)
    notes = tuple(filter(None, problems.values() if problems else [_unused_card()]))
    if wanted and not working:
        raise GazediffError(" ".join([f"There is no working {wanted} device.", *notes]))
    return Choice(working or (torch.device("cpu"),), notes)


def _gpus() -> list[torch.device]:
    if torch.cuda.is_available():
        return [torch.device("cuda", index) for index in range(torch.cuda.device_count())]
    return [torch.device("mps")] if torch.backends.mps.is_available() else []


@cache
def _problem_of(device: torch.device) -> str | None:
    """torch calls a GPU available even if it was built without code for it, so try one convolution."""
    try:
        ones = torch.ones(1, 1, 3, 3, device=device)
        torch.conv2d(ones, ones).relu().item()
    except (RuntimeError, AssertionError) as error:
        cause = str(error).strip().splitlines()[0]
        return f"torch {torch.__version__} cannot drive the GPU {device} ({cause}). {GET_TORCH}"
    return None


def _unused_card() -> str | None:
    if not shutil.which("nvidia-smi") or torch.cuda.is_available():
        return None
    if torch.version.cuda is None:
        return f"An NVIDIA driver is here, but torch {torch.__version__} is built without CUDA. {GET_TORCH}"
    return (
        f"An NVIDIA driver is here, but torch finds no GPU. It needs a driver for CUDA {torch.version.cuda}: "
        f"update the driver, and check that CUDA_VISIBLE_DEVICES hides nothing. {GET_TORCH}"
    )


def name_of(device: torch.device) -> str:
    if device.type == "cuda":
        return f"{torch.cuda.get_device_name(device)} ({device})"
    return "the Apple GPU" if device.type == "mps" else "the CPU"


def lock_of(device: torch.device) -> FileLock:
    """The system frees it when its holder dies."""
    # A cluster's computers share the cache, and each job there numbers its GPUs from 0.
    name = torch.cuda.get_device_properties(device).uuid if device.type == "cuda" else device
    return _lock(str(name))


def _lock(name: str) -> FileLock:
    return FileLock(private_folder("locks") / f"{digest(platform.node(), name)}.lock")


@contextmanager
def holding_one(devices: Sequence[torch.device], report: Reporter) -> Iterator[torch.device]:
    """Hold the first of these devices to be free. A waiting process gets it before a training's next image does."""
    with _first_free([_lock("queue")], report)[1]:
        index, held = _first_free([lock_of(each) for each in devices], report)
    with held:
        yield devices[index]


def _first_free(locks: Sequence[FileLock], report: Reporter) -> tuple[int, AbstractContextManager[object]]:
    while True:
        for index, lock in enumerate(locks):
            with suppress(Timeout):
                return index, lock.acquire(blocking=False)
        report(WAITING_FOR_DEVICE)
        time.sleep(_RETRY_S)


@contextmanager
def memory_refusal(device: torch.device, stimulus: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # Only CUDA has an error type of its own for this.
        said = "out of memory" in str(error) or "allocate memory" in str(error)
        if not (said or isinstance(error, torch.OutOfMemoryError)):
            raise
        raise GazediffError(
            f"The {device.type} device ran out of memory on image '{stimulus}'. Close other programs that "
            "use it, or choose the 'quick' preset. Finished images are kept."
        ) from error
