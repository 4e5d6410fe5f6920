"""Simulated viewers, with the dependencies that make real gaze data hard to test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints
from analysis.study.columns import typed_table
from analysis.study.model import Stimulus, Study


@dataclass(frozen=True)
class Hotspot:
    x_px: float
    y_px: float
    spread_px: float
    pull: float = 1.0


@dataclass(frozen=True)
class Scene:
    """`effect` is how much larger the target's share of looks is in the first level than in the second."""

    stimulus: Stimulus
    target: Hotspot
    others: tuple[Hotspot, ...]
    effect: float = 0.0


@dataclass(frozen=True)
class Viewers:
    """Who looks, and how. The defaults are Prosser et al.'s design.

    With `group_sizes`, each participant has one level and `participants` is ignored.
    """

    participants: int = 7
    group_sizes: tuple[int, int] | None = None
    repetitions: int = 5
    factor: str = "condition"
    levels: tuple[str, str] = ("sound", "without_sound")
    viewing_ms: float = 2_000
    effect_sd: float = 0.0  # how much the effect varies between people
    habit_sd: float = 0.5  # personal taste for each hotspot, in log units
    calibration_sd_px: float = 12  # a personal offset; each trial drifts by half as much again
    stickiness: float = 0.4  # the chance that a fixation stays on the hotspot of the one before
    stray_share: float = 0.08  # fixations anywhere, a few of them off the picture
    blank_share: float = 0.005


_MEDIAN_FIXATION_MS = 270
_SHORTEST_FIXATION_MS = 90
_SACCADE_MS = 35


def simulate_study(
    scenes: Sequence[Scene],
    viewers: Viewers | None = None,
    *,
    px_per_degree: float = 36,
    seed: int = 0,
    name: str = "Simulated study",
) -> Study:
    viewers = viewers or Viewers()
    rng = np.random.default_rng(seed)
    if viewers.group_sizes:
        level = np.repeat([0, 1], viewers.group_sizes)
        person = np.arange(len(level))
    else:
        person, level = np.divmod(np.arange(2 * viewers.participants), 2)
    people = person[-1] + 1
    repetition = np.tile(np.arange(1, viewers.repetitions + 1), len(person))
    person, level = person.repeat(viewers.repetitions), level.repeat(viewers.repetitions)
    offset_px = rng.normal(0, viewers.calibration_sd_px, (people, 2))
    pace = rng.lognormal(0, 0.12, people)

    tables = []
    for number, scene in enumerate(scenes):
        onset_ms, duration_ms = _timing(pace[person], viewers.viewing_ms, rng)
        position_px = _positions(scene, viewers, person, level == 0, onset_ms.shape[1], rng)
        drift_px = rng.normal(0, viewers.calibration_sd_px / 2, (len(person), 2))
        position_px += (offset_px[person] + drift_px)[:, None]
        position_px[rng.random(onset_ms.shape) < viewers.blank_share] = np.nan
        trial, nth = np.nonzero(onset_ms < viewers.viewing_ms)
        columns = {
            "participant": np.char.add("S", (person[trial] + 1).astype(str)),
            "stimulus": scene.stimulus.name,
            viewers.factor: np.array(viewers.levels)[level[trial]],
            "trial": ((repetition[trial] - 1) * len(scenes) + number) * 2 + level[trial] + 1,
            "repetition": repetition[trial],
            "x": position_px[trial, nth, 0].round(1),
            "y": position_px[trial, nth, 1].round(1),
            "onset": onset_ms[trial, nth],
            "duration": duration_ms[trial, nth],
        }
        tables.append(pd.DataFrame(columns))
    stimuli = {scene.stimulus.name: scene.stimulus for scene in scenes}
    return Study(name, typed_table(pd.concat(tables)), stimuli, px_per_degree, simulated=True)


def _timing(pace: Floats, viewing_ms: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """(trials, slots) onsets and durations, with slots enough to outlast the viewing."""
    slots = int(viewing_ms // (_SHORTEST_FIXATION_MS + _SACCADE_MS)) + 1
    drawn_ms = _MEDIAN_FIXATION_MS * pace[:, None] * rng.lognormal(0, 0.4, (len(pace), slots))
    duration_ms = np.maximum(_SHORTEST_FIXATION_MS, drawn_ms).round()
    latency_ms = rng.uniform(0.06, 0.12, (len(pace), 1)) * min(viewing_ms, 2_000)
    cycle_ms = duration_ms + _SACCADE_MS
    return latency_ms.round() + cycle_ms.cumsum(axis=1) - cycle_ms, duration_ms


def _positions(
    scene: Scene, viewers: Viewers, person: Ints, is_first_level: Bools, slots: int, rng: np.random.Generator
) -> Floats:
    """(trials, slots, 2)"""
    spots = (scene.target, *scene.others)
    people, shape = person[-1] + 1, (len(person), slots)
    taste = np.array([spot.pull for spot in spots]) * rng.lognormal(0, viewers.habit_sd, (people, len(spots)))
    usual = taste[:, 0] / taste.sum(axis=1)
    # Half the effect goes to each level, so that effects of either sign mirror one another.
    half_effect = rng.normal(scene.effect, viewers.effect_sd, people) / 2
    on_target = np.clip(usual[person] + np.where(is_first_level, 1, -1) * half_effect[person], 0, 1)
    elsewhere = (taste[:, 1:] / taste[:, 1:].sum(axis=1, keepdims=True))[person] * (1 - on_target[:, None])
    thresholds = np.column_stack([on_target, elsewhere]).cumsum(axis=1)[:, None, :-1]
    spot = (rng.random(shape)[:, :, None] >= thresholds).sum(axis=2)
    stays = rng.random(shape) < viewers.stickiness
    for slot in range(1, slots):
        spot[:, slot] = np.where(stays[:, slot], spot[:, slot - 1], spot[:, slot])

    geometry_px = np.array([(each.x_px, each.y_px, each.spread_px) for each in spots])[spot]
    aimed_px = rng.normal(geometry_px[..., :2], geometry_px[..., 2:])
    size_px = np.array([scene.stimulus.width_px, scene.stimulus.height_px])
    stray_px = rng.normal(size_px / 2, size_px / 4, (*shape, 2))
    return np.where((rng.random(shape) < viewers.stray_share)[..., None], stray_px, aimed_px)
