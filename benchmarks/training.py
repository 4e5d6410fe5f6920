"""AlexNet's `paper` preset on this computer's best device: the literal recipe, the plain path and the fast one.

It needs torchvision, but neither Dash nor a study.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from analysis import PRESETS, Hotspot, Scene, Stimulus, Viewers, alexnet, simulate_study
from analysis._base.devices import choose_devices, name_of
from analysis.methods.compare.holdout import Split, split_trials
from analysis.methods.network.learner import Learner
from analysis.methods.network.self_check import FAST_LEARNERS, back_end_for, disagreement
from analysis.methods.network.training import Trainer, train_together
from analysis.question.design import work_out_design
from analysis.question.images import images_of
from analysis.question.selection import select
from analysis.simulation.demo import demo_scenes, save_demo
from benchmarks.peers.literal import AUGMENT, literal_network, literal_picture
from benchmarks.peers.timing import seconds_of, warm
from benchmarks.simulated import COMPARISON, print_row

_PAPER = PRESETS["paper"]
_VALIDATION_PICTURES = 60_000


def simulated_split() -> Split:
    """One image of the size of Prosser et al.'s, with as many people and repetitions."""
    scene = Scene(Stimulus("scene", 1024, 1024), Hotspot(400, 500, 120), (Hotspot(700, 400, 120),))
    study = simulate_study([scene], Viewers(participants=6), px_per_degree=46)
    (image,) = images_of(work_out_design(select(study, COMPARISON)))
    return split_trials(image, 0, _PAPER.held_out)


def our_step_s(
    split: Split, device: torch.device, back_end: type[Learner], steps: int, networks: int
) -> float:
    """Seconds a step of one network, with its share of the checks and of setting up."""
    epochs = _PAPER.epochs if steps == _PAPER.steps else 1
    settings = replace(_PAPER, epochs=epochs, training_pictures=steps // epochs * _PAPER.batch_size)

    def train() -> None:
        rngs = [np.random.default_rng(seed) for seed in range(networks)]
        train_together([Trainer(split, settings, rng, device, back_end) for rng in rngs])

    return seconds_of(train) / steps / networks


def literal_step_s(split: Split, device: torch.device) -> tuple[float, float]:
    """With pictures ready-made and no checks; and with rendering and checks, whose pictures are ready-made."""
    network = literal_network().to(device)
    optimiser = torch.optim.SGD(
        network.parameters(), _PAPER.learning_rate, _PAPER.momentum, weight_decay=_PAPER.l2
    )

    def render() -> torch.Tensor:
        positions_px = split.image.position_px[: _PAPER.batch_size]
        return torch.stack([literal_picture(split.image, each) for each in positions_px])

    def step(pictures: torch.Tensor) -> float:
        outputs = network.train()(torch.stack([AUGMENT(each) for each in pictures]).to(device))
        loss = functional.cross_entropy(outputs, torch.arange(len(pictures), device=device) % 2)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        return loss.item()

    @torch.no_grad()
    def score(pictures: torch.Tensor) -> list[int]:
        return network.eval()(pictures.to(device)).argmax(dim=1).tolist()

    ready = render()
    check_s = warm(lambda: score(ready)).seconds * _VALIDATION_PICTURES / len(ready)
    bare_s = warm(lambda: step(ready), runs=9).seconds
    return bare_s, bare_s + seconds_of(render) + check_s / _PAPER.steps_per_check


def quick_on_the_demo(seeds: int, device: str | None) -> None:
    """Each seed takes the next of the demo's images that have a planted effect."""
    planted = [scene.stimulus.name for scene in demo_scenes() if scene.effect]
    print_row("Seed", "Image", "Accuracy", "Time", "CPU time")
    with tempfile.TemporaryDirectory() as folder:
        study = save_demo(Path(folder) / "demo")
        for seed in range(seeds):
            name = planted[seed % len(planted)]
            start_s, cpu_start_s = time.perf_counter(), time.process_time()
            result = alexnet(study, COMPARISON, preset="quick", stimuli=[name], seed=seed, device=device)
            times_s = time.perf_counter() - start_s, time.process_time() - cpu_start_s
            print_row(seed, name, f"{result[name].accuracy:.1%}", *(f"{each:.1f} s" for each in times_s))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="cpu, cuda, cuda:N or mps")
    parser.add_argument(
        "--whole", action="store_true", help="run the last row's 45,000 steps, not scale them"
    )
    parser.add_argument("--quick", type=int, metavar="SEEDS", help="train `quick` on the demo instead")
    arguments = parser.parse_args()
    if arguments.quick:
        quick_on_the_demo(arguments.quick, arguments.device)
        return
    device, split = choose_devices(arguments.device).devices[0], simulated_split()
    fast, steps = back_end_for(device, _PAPER).learner, 20 if device.type == "cpu" else 1_000
    print(f"Simulated fixations, on {name_of(device)} with torch {torch.__version__}.")
    if device.type in FAST_LEARNERS:
        print(f"The two paths differ by {disagreement(FAST_LEARNERS[device.type], device, _PAPER):.2%}.")
    bare_s, literal_s = literal_step_s(split, device)
    rows = {
        "The literal recipe": literal_s,
        "The literal recipe's step alone, pictures ready-made": bare_s,
        "Plain path": our_step_s(split, device, Learner, steps, 1),
        "Fast path": our_step_s(split, device, fast, steps, 1),
        "Fast path, beside its control": our_step_s(
            split, device, fast, _PAPER.steps if arguments.whole else steps, 2
        ),
    }
    print_row("Path", "A step", "A network", "Times the recipe", "Times its step alone")
    for name, step_s in rows.items():
        times = f"{1_000 * step_s:,.2f} ms", f"{step_s * _PAPER.steps:,.0f} s"
        print_row(name, *times, f"{literal_s / step_s:,.1f}", f"{bare_s / step_s:.1f}")


if __name__ == "__main__":
    main()
