"""Each image's network and its control, on this computer's devices or on a cluster's."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass, replace

import torch

from analysis._base import devices
from analysis._base.progress import Progress, Reporter, silent
from analysis._base.workers import as_finished, is_on_cluster
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.holdout import Split
from analysis.methods.network.checkpoints import Checkpoint
from analysis.methods.network.inference import NetworkFit
from analysis.methods.network.self_check import back_end_for
from analysis.methods.network.settings import NetworkSettings
from analysis.methods.network.training import Trainer, train_together
from analysis.question.comparison import Comparison


@dataclass(frozen=True, eq=False)
class TrainingOrder:
    """One image's training. `key` changes with everything that the result depends on."""

    split: Split
    comparison: Comparison
    settings: NetworkSettings
    seed: int
    key: str
    device: str | None = None

    @property
    def name(self) -> str:
        return self.split.image.name


# Stores an image's fit. It calls for one only if nobody has stored one meanwhile.
Keep = Callable[[str, Callable[[], NetworkFit]], None]


def train_all(orders: Sequence[TrainingOrder], keep: Keep, report: Reporter) -> None:
    if not is_on_cluster():
        _here(orders, keep, report)
        return
    by_name = {order.name: order for order in orders}
    report(Progress("Training on the cluster", 0, len(orders)))
    for done, fit in enumerate(as_finished(_on_worker, orders, report), 1):
        keep(fit.stimulus, lambda: fit)  # noqa: B023 (called at once)
        _delete_checkpoints(by_name[fit.stimulus])
        report(Progress("Training on the cluster", done, len(orders)))


def _checkpoints(order: TrainingOrder) -> list[Checkpoint]:
    return [Checkpoint(f"{order.key}-real"), Checkpoint(f"{order.key}-sham")]


def _delete_checkpoints(order: TrainingOrder) -> None:
    for checkpoint in _checkpoints(order):
        checkpoint.delete()


def _on_worker(order: TrainingOrder) -> NetworkFit:
    own = devices.choose_devices(order.device).devices
    # The cluster has shared out its cores already.
    with nullcontext(own[0]) if own[0].type == "cpu" else devices.holding_one(own, silent) as device:
        return _fit(order, device, silent)


def _here(orders: Sequence[TrainingOrder], keep: Keep, report: Reporter) -> None:
    """Train on this computer, with a thread for each device.

    Progress counts all steps, and names the earliest image.
    """
    own, steps_done = devices.choose_devices(orders[0].device).devices, dict.fromkeys(orders, 0)
    training: list[TrainingOrder] = []
    reporting, stopped = threading.Lock(), threading.Event()

    def work(order: TrainingOrder) -> None:
        def on_progress(progress: Progress) -> None:
            if stopped.is_set():
                raise CancelledError
            with reporting:
                steps_done[order] = progress.done
                if training[:1] in ([], [order]):
                    report(
                        replace(progress, done=sum(steps_done.values()), total=progress.total * len(orders))
                    )

        with devices.holding_one(own, on_progress) as device:
            training.append(order)
            keep(order.name, lambda: _fit(order, device, on_progress))
            training.remove(order)
        _delete_checkpoints(order)

    if len(own) == 1:
        for order in orders:
            work(order)
        return
    with ThreadPoolExecutor(len(own)) as pool:
        try:
            for future in as_completed([pool.submit(work, order) for order in orders]):
                future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)


def _fit(order: TrainingOrder, device: torch.device, report: Reporter) -> NetworkFit:
    name, settings = order.name, order.settings

    def trainer(control: bool) -> Trainer:
        rng = Shuffles(seed=order.seed).generator("control network" if control else "network", name)
        checkpoint = _checkpoints(order)[control]
        return Trainer(order.split, settings, rng, device, back_end.learner, control, checkpoint)

    def on_step() -> None:
        done, total = real.steps_done + control.steps_done, 2 * settings.steps
        report(Progress(f"Training on {name}", done, total, curve=real.curve, control_curve=control.curve))

    with devices.memory_refusal(device, name):
        back_end = back_end_for(device, settings)
        real, control = trainer(control=False), trainer(control=True)
        train_together([real, control], on_step)
    return NetworkFit(
        stimulus=name,
        comparison=order.comparison,
        settings=order.settings,
        seed=order.seed,
        device=device.type,
        scores=real.scores,
        control_scores=control.scores,
        learning_curve=real.curve,
        control_curve=control.curve,
        notes=(*devices.choose_devices(order.device).notes, *back_end.notes),
    )
