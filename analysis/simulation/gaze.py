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
    """A place that draws simulated gaze.

    Parameters
    ----------
    x_px, y_px
        Its centre, in the image's pixels.
    spread_px
        The standard deviation of the fixations around it.
    pull
        How strongly it draws gaze, beside the scene's other hotspots.

    Examples
    --------
    >>> Hotspot(x_px=300, y_px=80, spread_px=20).pull
    1.0
    """

    x_px: float
    y_px: float
    spread_px: float
    pull: float = 1.0


@dataclass(frozen=True)
class Scene:
    """One image of a simulated study.

    Parameters
    ----------
    stimulus
        The image's name and size.
    target
        The place that the effect draws gaze to.
    others
        The other places that draw gaze.
    effect
        How much larger the target's share of the looks is in the first level than in the second.

    Examples
    --------
    >>> Scene(Stimulus("street", 400, 300), target=Hotspot(300, 80, 20), others=(Hotspot(120, 200, 30),)).effect
    0.0
    """

    stimulus: Stimulus
    target: Hotspot
    others: tuple[Hotspot, ...]
    effect: float = 0.0


@dataclass(frozen=True)
class Viewers:
    """Who looks in a simulated study, and how. The defaults are Prosser et al.'s design.

    Parameters
    ----------
    participants
        How many people there are. Each has both levels.
    group_sizes
        Makes two groups of these sizes instead, with one level each.
    repetitions
        How often a person sees each image in each of their levels.
    factor, levels
        The names of the factor and of its two levels.
    viewing_ms
        How long a trial lasts.
    effect_sd
        The standard deviation of the effect between people.
    habit_sd
        The standard deviation of a person's taste for each hotspot, in log units.
    calibration_sd_px
        The standard deviation of a person's calibration error. Each trial adds a drift with half that deviation.
    stickiness
        The chance that a fixation stays on the hotspot of the one before.
    stray_share
        The share of fixations that land anywhere, a few of them off the picture.
    blank_share
        The share of fixations that have no position.

    Examples
    --------
    >>> groups = Viewers(group_sizes=(8, 12), factor="group", levels=("patients", "controls"))
    >>> len(simulate_study(scenes, groups).levels("participant"))
    20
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
    """Simulate a study with two levels, whose viewers have their own tastes and calibration errors, as real ones do.

    Parameters
    ----------
    scenes
        The images, with the places that draw gaze and the size of the effect on each.
    viewers
        Who looks, and how. By default that is `Viewers()`.
    px_per_degree
        The pixels in one degree of visual angle.
    seed
        The seed of every random draw.
    name
        The study's name.

    Returns
    -------
    Study
        A study in memory, which is marked as simulated.

    Examples
    --------
    >>> scene = Scene(Stimulus("street", 400, 300), Hotspot(300, 80, 20), (Hotspot(120, 200, 30),), effect=0.2)
    >>> len(simulate_study([scene], Viewers(participants=6, repetitions=2)).trials)
    24
    """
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
    """(trials, slots, 2) the x and y of as many simulated fixations as a trial can have."""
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
