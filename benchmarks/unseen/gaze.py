"""A small simulator of fixations, which shares nothing with the library's own.

A picture has four objects, and the first is the target. At any moment, the chance of a look at the target is
the plain sum of the viewer's, the picture's and the trial's parts. So an effect with a mean of zero leaves
the expected share, and the expected map, exactly as they were.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from analysis import Ellipse, Roi, Study, study_from_table

Floats = NDArray[np.float64]

SIZE_PX = (800, 600)
PX_PER_DEGREE = 30
CORNERS_PX = np.array([[200.0, 160.0], [600.0, 160.0], [200.0, 440.0], [600.0, 440.0]])
ROI_RADIUS_PX = 70
SACCADE_MS = 35
DURATION_SHAPE = 5  # a gamma distribution with an SD of 45% of its mean


@dataclass(frozen=True)
class Picture:
    name: str
    objects_px: Floats
    pull: float  # added to the target's share
    pace: float  # multiplies durations


@dataclass(frozen=True)
class Viewer:
    name: str
    share: float  # of looks, on an average picture's target
    tastes: Floats  # how the remaining looks divide over the other objects
    duration_ms: float
    stickiness: float  # the chance of staying on an object without choosing anew
    scatter_px: float
    offset_px: Floats


def draw_pictures(rng: Generator, count: int, pull: float = 0.08) -> list[Picture]:
    return [
        Picture(
            name=f"picture{number:02}",
            objects_px=rng.permutation(CORNERS_PX) + rng.uniform(-60, 60, (4, 2)),
            pull=rng.uniform(-pull, pull),
            pace=rng.lognormal(0, 0.06),
        )
        for number in range(count)
    ]


def draw_viewers(rng: Generator, count: int) -> list[Viewer]:
    return [
        Viewer(
            name=f"P{number:02}",
            share=rng.uniform(0.25, 0.45),
            tastes=rng.dirichlet([6, 4, 3]),
            duration_ms=rng.lognormal(np.log(260), 0.15),
            stickiness=rng.uniform(0.1, 0.4),
            scatter_px=rng.lognormal(np.log(26), 0.15),
            offset_px=rng.normal(0, 9, 2),
        )
        for number in range(count)
    ]


def targets(pictures: list[Picture]) -> list[Roi]:
    places_px = {picture.name: picture.objects_px[0].tolist() for picture in pictures}
    return [
        Roi(name, "target", Ellipse(x_px, y_px, ROI_RADIUS_PX, ROI_RADIUS_PX))
        for name, (x_px, y_px) in places_px.items()
    ]


def shuffled(rng: Generator, pictures: list[Picture]) -> list[Picture]:
    return [pictures[index] for index in rng.permutation(len(pictures))]


def look(
    rng: Generator,
    viewer: Viewer,
    picture: Picture,
    *,
    viewing_ms: float = 3000,
    shift: float = 0,
    early_shift: float = 0,
    cut_last: bool = True,
) -> Floats:
    """One trial, as rows of x, y, onset and duration.

    `shift` adds to the target's share throughout, and `early_shift` fades within a second or two.
    """
    mean_ms = viewer.duration_ms * picture.pace
    durations_ms = rng.gamma(DURATION_SHAPE, mean_ms / DURATION_SHAPE, int(2 * viewing_ms / mean_ms) + 8)
    onsets_ms = np.concatenate([[0], np.cumsum(durations_ms + SACCADE_MS)[:-1]])
    begun = onsets_ms < viewing_ms - 1
    onsets_ms, durations_ms = onsets_ms[begun], durations_ms[begun]
    if cut_last:
        durations_ms = np.minimum(durations_ms, viewing_ms - onsets_ms)

    count = len(onsets_ms)
    share = viewer.share + picture.pull + shift + early_shift * np.exp(-onsets_ms / 800)
    others = 1 + np.searchsorted(np.cumsum(viewer.tastes)[:-1], rng.random(count))
    choices = np.where(rng.random(count) < share, 0, others)
    last_choice = np.maximum.accumulate(np.where(rng.random(count) < viewer.stickiness, 0, np.arange(count)))
    places_px = picture.objects_px[choices[last_choice]] + rng.normal(0, viewer.scatter_px, (count, 2))
    return np.column_stack([places_px + viewer.offset_px, onsets_ms, durations_ms])


def with_gaps(rng: Generator, fixations: Floats, lost_share: float) -> Floats:
    """Loses fixations two at a time, wherever they fall, as when a tracker drops the eye for a while."""
    lost = np.repeat(rng.random(len(fixations)) < lost_share, 2)[: len(fixations)]
    return fixations[~lost]


@dataclass
class Recording:
    """Collects trials, and numbers each viewer's in the order in which they are added."""

    trials: list[dict[str, object]] = field(default_factory=list)
    fixations: list[Floats] = field(default_factory=list)
    shown: dict[str, int] = field(default_factory=dict)

    def add(self, viewer: Viewer, picture: Picture, fixations: Floats, **columns: object) -> None:
        trial = self.shown[viewer.name] = self.shown.get(viewer.name, 0) + 1
        self.trials.append({"participant": viewer.name, "stimulus": picture.name, "trial": trial, **columns})
        self.fixations.append(fixations)

    def study(self) -> Study:
        rows = np.repeat(np.arange(len(self.trials)), [len(trial) for trial in self.fixations])
        frame = pd.DataFrame(self.trials).iloc[rows].reset_index(drop=True)
        frame[["x", "y", "onset_ms", "duration_ms"]] = np.concatenate(self.fixations)
        return study_from_table(frame, size_px=SIZE_PX, px_per_degree=PX_PER_DEGREE)
