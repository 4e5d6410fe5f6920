"""Simulated studies of any design, with any kind of effect, for calibration."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from analysis import Comparison, Ellipse, Roi, Stimulus, Study
from analysis.study.columns import typed_table

WIDTH_PX, HEIGHT_PX, DEGREE_PX = 1024, 768, 36
# The first is the target. The last is hardly ever looked at.
SPOTS_PX = np.array([(830, 250), (300, 420), (520, 330), (200, 180), (640, 600)], float)
_PULLS = np.array([1, 1.3, 1.6, 0.6, 0.1])
_SLOTS = 16

# Each takes the table of trials and a generator, and gives a value for each trial.
PerTrial = Callable[[pd.DataFrame, np.random.Generator], "pd.Series | np.ndarray | float"]


@dataclass(frozen=True)
class Layout:
    """Who sees what. `groups` are sizes; `levels` vary within people, on each image unless `assignment` says how."""

    groups: tuple[int, ...] = (12,)
    levels: int = 2
    assignment: str = (
        "all"  # or "latin", "random", "pictures", or "chosen" by people and pictures, as memory is
    )
    images: int = 4
    repetitions: int = 1
    missing: float = 0.0
    thinned: bool = False  # the first group keeps one repetition
    viewers: int = 0  # if given, each image is seen by just this many of each group
    blocks: str = (
        ""  # if given, the order of the levels' blocks, such as "abba". Every other person has it swapped
    )

    def trials(self, rng: np.random.Generator) -> pd.DataFrame:
        people = sum(self.groups)
        shape = people, self.images, self.levels if self.assignment == "all" else 1, self.repetitions
        person, image, level, repetition = np.indices(shape).reshape(4, -1)
        if self.assignment == "latin":
            level = (person + image) % self.levels
        elif self.assignment == "random":
            level = rng.permuted(np.tile(np.arange(self.images) % self.levels, (people, 1)), axis=1)[
                person, image
            ]
        elif self.assignment == "pictures":
            level = image % self.levels
        group_of = np.repeat(np.arange(len(self.groups)), self.groups)
        group = group_of[person]
        table = pd.DataFrame(
            {"person": person, "image": image, "level": level, "group": group, "nth": repetition}
        )
        table["age"] = (18 + rng.exponential(10, people)).round()[person]
        lot = rng.random(len(table))
        if self.assignment == "chosen":
            table["skill"] = rng.normal(size=people).round(2)[person]
            ease = table["skill"] + rng.normal(0.4, 1, self.images)[image] + rng.logistic(size=len(table))
            table["level"] = np.digitize(-ease, np.linspace(-3, 3, self.levels + 1)[1:-1])
        if self.blocks:
            table["part"] = self._blocks_of(table)
            lot += table["part"].to_numpy()
        table["trial"] = table.assign(lot=lot).groupby("person")["lot"].rank().astype(int)
        is_lost = (rng.random(len(table)) < self.missing) | (self.thinned & (group == 0) & (repetition > 0))
        if self.viewers:
            lots = pd.DataFrame(rng.random((people, self.images)))
            is_lost |= lots.groupby(group_of).rank().to_numpy()[person, image] > self.viewers
        return table[~is_lost].reset_index(drop=True)

    def _blocks_of(self, table: pd.DataFrame) -> list[int]:
        """Each trial's place among its person's blocks. A level's repetitions take turns in its blocks."""
        places = [
            [place for place, letter in enumerate(self.blocks) if letter == own]
            for own in sorted(set(self.blocks))
        ]
        of_trials = [places[each] for each in (table["level"] + table["person"]) % self.levels]
        return [own[nth % len(own)] for own, nth in zip(of_trials, table["nth"], strict=True)]


@dataclass(frozen=True)
class Design:
    """A layout, the question put to it, and what is planted.

    `planted` may hold, for each trial: `place` and `rare` (log odds added to the target, or to the rarely seen
    object), `added` and `added_elsewhere` (shares of looks moved to the target, or to another object), `spread` and
    `pace` (log factors on the scatter and the durations), `stray` (added share of looks
    anywhere), `order` (chance of going to the next object in turn), `viewing_ms`, `drift_px` and `lost`.
    `columns` are added to the table first. With `same_pictures`, every seed draws new people for one set of pictures.
    """

    layout: Layout
    comparison: Comparison
    planted: dict[str, PerTrial] = field(default_factory=dict)
    columns: dict[str, PerTrial] = field(default_factory=dict)
    same_pictures: bool = False
    kept: PerTrial | None = None  # which trials were recorded

    def study(self, seed: int) -> Study:
        rng = np.random.default_rng(seed)
        trials = self.layout.trials(rng)
        for name, make in self.columns.items():
            trials[name] = make(trials, rng)
        if self.kept:
            trials = trials[np.asarray(self.kept(trials, rng))].reset_index(drop=True)
        planted = {
            name: np.broadcast_to(make(trials, rng), len(trials)) for name, make in self.planted.items()
        }
        gaze = _gaze(trials, planted, rng, np.random.default_rng(0) if self.same_pictures else rng)
        unrecorded = ["person", "image", "level", "nth", "version", "skill", "part"]
        labels = trials.drop(columns=unrecorded, errors="ignore").assign(
            participant="P" + trials["person"].astype(str),
            stimulus="scene"
            + trials["image"].astype(str)
            + ("v" + trials["version"].astype(str) if "version" in trials else ""),
            condition=np.array(list("abcdefgh"))[trials["level"]],
            group="g" + trials["group"].astype(str),
        )
        table = pd.concat(
            [typed_table(labels, ()).iloc[gaze.pop("row")].reset_index(drop=True), gaze], axis=1
        )
        stimuli = {name: Stimulus(name, WIDTH_PX, HEIGHT_PX) for name in table["stimulus"].cat.categories}
        return Study("Simulated", table, stimuli, DEGREE_PX, simulated=True)


def rois_of(study: Study, count: int = 1) -> list[Roi]:
    return [
        Roi(name, f"object {number}", Ellipse(x_px, y_px, 90, 80))
        for name in study.stimuli
        for number, (x_px, y_px) in enumerate(SPOTS_PX[:count])
    ]


def _gaze(
    trials: pd.DataFrame,
    planted: dict[str, np.ndarray],
    rng: np.random.Generator,
    pictures_rng: np.random.Generator,
) -> pd.DataFrame:
    """People have habits, calibration offsets and paces, pictures have their own pulls, and gaze lingers."""
    person, image = trials["person"].to_numpy(), trials["image"].to_numpy()
    people, shape = person.max() + 1, (len(trials), _SLOTS)

    def of(name: str, usual: float = 0.0) -> np.ndarray:
        return planted.get(name, np.full(len(trials), usual))[:, None]

    taste = rng.normal(0, 0.35, (people, 1, 5)) + rng.normal(0, 0.35, (people, image.max() + 1, 5))
    taste = np.log(_PULLS) + (taste + pictures_rng.normal(0, 0.3, (image.max() + 1, 5)))[person, image]
    taste[:, :1] += of("place")
    taste[:, -1:] += of("rare")
    pulls = np.exp(taste).cumsum(axis=1)
    spot = (rng.random(shape)[:, :, None] > (pulls / pulls[:, -1:])[:, None]).sum(axis=2)
    stays = rng.random(shape) < 0.35
    for nth in range(1, _SLOTS):
        spot[:, nth] = np.where(stays[:, nth], spot[:, nth - 1], spot[:, nth])

    duration_ms = 260 * rng.lognormal(0, 0.12, people)[person, None] * rng.lognormal(of("pace"), 0.4, shape)
    duration_ms = np.maximum(90, duration_ms).round()
    onset_ms = (duration_ms + 35).cumsum(axis=1) - duration_ms - 35
    viewing_ms = of("viewing_ms", 2_400)
    is_shown = onset_ms < viewing_ms
    # The same looks in another order: sorted by object, so that place stays as it was.
    in_turn = np.sort(np.where(is_shown, spot, 9), axis=1).clip(max=4)
    spot = np.where(rng.random((len(trials), 1)) < of("order"), in_turn, spot)

    lot = rng.random(shape)
    spot = np.where(lot < of("added"), 0, np.where(lot > 1 - of("added_elsewhere"), 3, spot))
    scatter_px = 32 * rng.lognormal(0, 0.1, people)[person, None] * np.exp(of("spread"))
    position_px = SPOTS_PX[spot] + scatter_px[..., None] * rng.normal(size=(*shape, 2))
    anywhere_px = rng.uniform(0, (WIDTH_PX, HEIGHT_PX), (*shape, 2))
    position_px = np.where((rng.random(shape) < 0.06 + of("stray"))[..., None], anywhere_px, position_px)
    if "viewing_ms" in planted:  # Such trials start at a central cross.
        position_px[:, 0] = rng.normal((WIDTH_PX / 2, HEIGHT_PX / 2), 15, (len(trials), 2))
    position_px += (
        rng.normal(0, 12, (people, 2))[person] + rng.normal(0, 6, (len(trials), 2)) + of("drift_px")
    )[:, None]
    row, slot = np.nonzero(is_shown & (rng.random(shape) >= of("lost")))
    x, y = position_px[row, slot].T.round(1)
    cut_ms = np.minimum(duration_ms, viewing_ms - onset_ms)
    return pd.DataFrame(
        {"row": row, "x": x, "y": y, "onset": onset_ms[row, slot], "duration": cut_ms[row, slot]}
    )
