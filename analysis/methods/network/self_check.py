"""Choosing the fast back end for a device, but only once it has matched the plain one there."""

import logging
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import torch
from torch import Tensor

from analysis.methods.network.batches import Batches
from analysis.methods.network.fast.cpu import CpuLearner
from analysis.methods.network.fast.cuda import CudaLearner
from analysis.methods.network.learner import Learner
from analysis.methods.network.pictures import FixationPictures
from analysis.methods.network.settings import PRESETS, NetworkSettings
from analysis.study.model import Stimulus

FAST_LEARNERS: dict[str, type[Learner]] = {"cpu": CpuLearner, "cuda": CudaLearner}
# A layer's change in the two back ends differs by this share at most. bfloat16 keeps 8 bits, which tips some
# units over their threshold; a layer that is wrong, or does not learn, differs by about 1.
MOST_DISAGREEMENT = 0.3
_STEPS = 2
_CPU_BATCH = 2


@dataclass(frozen=True)
class BackEnd:
    learner: type[Learner]
    notes: tuple[str, ...] = ()  # why it is not the fast one


def back_end_for(device: torch.device, settings: NetworkSettings) -> BackEnd:
    """Choose a device's back end. The check uses the real network's shapes, so that it runs the same routines."""
    recipe = replace(
        PRESETS["paper"],
        architecture=settings.architecture,
        input_px=settings.input_px,
        batch_size=_CPU_BATCH if device.type == "cpu" else settings.batch_size,
    )
    return _checked(device, recipe)


@cache
def _checked(device: torch.device, recipe: NetworkSettings) -> BackEnd:
    if device.type not in FAST_LEARNERS:
        return BackEnd(Learner)
    fast = FAST_LEARNERS[device.type]
    try:
        if (share := disagreement(fast, device, recipe)) <= MOST_DISAGREEMENT:
            return BackEnd(fast)
        problem = f"disagrees with the plain one by {share:.0%}"
    except Exception as error:  # Whatever goes wrong in the fast path, the plain one may still work.
        problem = f"fails ({str(error).strip().partition(chr(10))[0] or type(error).__name__})"
    note = f"On this {device.type} device the fast training step {problem}, so the plain, slower one is used."
    logging.getLogger("gazediff").warning(note)
    return BackEnd(Learner, (note,))


def disagreement(fast: type[Learner], device: torch.device, recipe: NetworkSettings) -> float:
    """The largest ‖fast - plain‖ / ‖plain‖, over the outputs and each layer's change in a few steps."""
    pairs = zip(_trial_run(fast, device, recipe), _trial_run(Learner, device, recipe), strict=True)
    return float(torch.stack([(ours - plain).norm() / plain.norm() for ours, plain in pairs]).max())


def _trial_run(kind: type[Learner], device: torch.device, recipe: NetworkSettings) -> list[Tensor]:
    learner = kind(made_up_batches(recipe, _STEPS, device), recipe)
    with learner.working():
        outputs = learner.outputs(learner.batches.cursor)
        before = [each.detach().clone() for each in learner.weights]
        for _ in range(_STEPS):
            learner.step()
        changes = [old.sub_(new.detach()) for old, new in zip(before, learner.weights, strict=True)]
        return [each.cpu() for each in (outputs, *changes) if each.ndim > 1]


def made_up_batches(recipe: NetworkSettings, count: int, device: torch.device) -> Batches:
    """Always the same fixations, all of one level, so that their gradients do not cancel."""
    fixations = np.arange(count * recipe.batch_size)
    position_px = np.random.default_rng(0).uniform(100, 500, (len(fixations), 2))
    pictures = FixationPictures(position_px, Stimulus("", 600, 600), 30, recipe.input_px, device)
    # The meta device, which only follows shapes, has no generator of its own.
    generator = torch.Generator("cpu" if device.type == "meta" else device).manual_seed(0)
    return Batches(pictures, fixations, np.zeros_like(fixations), 2, recipe, generator)
