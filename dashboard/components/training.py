"""Choosing an AlexNet preset, and starting to train."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from dash import html

from analysis import PRESETS, AlexNetRequest, GazediffError
from analysis.interface.methods import Networks
from analysis.interface.words import counted, duration
from dashboard.components.actions import Click, action, action_button
from dashboard.components.choices import menu
from dashboard.components.job_card import job_for
from dashboard.components.parts import Children, caption, controls
from dashboard.jobs.board import Board
from dashboard.jobs.tasks import RunTask, TimingTask
from dashboard.state.view import View, once

_PRESET_NOTES = {
    "quick": "Small pictures and a few hundred steps, for computers without a GPU.",
    "standard": "Full-size pictures and 1,000 steps, for a GPU.",
    "paper": "Prosser et al.'s recipe. It mirrors its pictures, so it cannot learn a left-right difference.",
}
_DEVICES = {"cpu": "the CPU", "cuda": "the GPU", "mps": "the Apple GPU"}


@once
def chosen_networks(view: View) -> Networks | None:
    """Those that the address names, that have results or had some, or else the device's default, once it is known."""
    request = view.request(AlexNetRequest, stimuli=())
    if "preset" in view.query:
        return Networks(view.study, request)
    presets: list[Any] = list(PRESETS)
    candidates = {preset: Networks(view.study, replace(request, preset=preset)) for preset in presets}
    timing = TimingTask(view.comparison, None).stored()
    return (
        next((each for each in candidates.values() if each.stored()), None)
        or next((each for each in candidates.values() if was_trained(view, each)), None)
        or (candidates[timing.preset] if timing else None)
    )


def is_same_training(view: View, asked: AlexNetRequest, networks: Networks) -> bool:
    """Whichever images it is of."""
    with suppress(GazediffError):  # Its levels may have been excluded since.
        return replace(asked, stimuli=()).key(view.study) == networks.request.key(view.study)
    return False


def was_trained(view: View, networks: Networks) -> bool:
    """On the study as it is, or as it was."""
    return any(is_same_training(view, each, networks) for each in AlexNetRequest.run_before(view.study))


def preset_field(view: View) -> html.Label | None:
    networks = chosen_networks(view)
    return menu("Preset", "preset", list(PRESETS), networks.settings.preset) if networks else None


@action
def train(click: Click, is_one_image: bool) -> None:
    view = click.view
    if (networks := chosen_networks(view)) is None:
        raise GazediffError("Choose a preset first.")
    request = replace(networks.request, stimuli=(view.stimulus.name,) if is_one_image else ())
    Board.of(view.study).start(view.study, RunTask.of(request))


def training_offer(view: View) -> Children:
    """Buttons for what is not trained yet, with the time that it would take."""
    networks = chosen_networks(view)
    if networks is None:
        return [job_for(view, TimingTask(view.comparison, None))]
    preset, trained = networks.settings.preset, networks.stored()
    pending = [name for name in networks.images if name not in trained]
    if not pending:
        return [caption(f"All images are trained with the {preset} preset.")]
    timing_task = TimingTask(view.comparison, preset)
    timing = timing_task.stored()

    def button(label: str, stimuli: tuple[str, ...]) -> html.Button:
        wait = f" (about {duration(timing.total_s(len(stimuli or pending)))})" if timing else ""
        return action_button(label + wait, train, "primary", is_one_image=bool(stimuli))

    name = view.design.name_for(view.stimulus.name)
    everything = "all" if not trained else "the remaining"
    buttons = [
        button(f"Train on {name}", (view.stimulus.name,)) if name in pending else None,
        button(f"Train on {everything} {counted(len(pending), 'image')}", ()) if pending != [name] else None,
    ]
    device = " ".join([f" Training runs on {_DEVICES[timing.device]}.", *timing.notes]) if timing else ""
    return [
        controls(*buttons),
        caption(_PRESET_NOTES[preset] + device),
        None if timing else job_for(view, timing_task),
    ]
