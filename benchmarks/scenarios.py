"""The designs that calibration covers. In none of `NO_EFFECT` is there what the question asks about."""

import numpy as np
import pandas as pd

from analysis import Comparison
from benchmarks.designs import Design, Layout, PerTrial

CONDITION, GROUP = Comparison("condition"), Comparison("group")
INTERACTION = Comparison("condition", interaction="group")


def in_first_level(size: float, otherwise: float = 0.0) -> PerTrial:
    return lambda trials, _: np.where(trials["level"] == 0, size, otherwise)


def in_first_group(size: float) -> PerTrial:
    return lambda trials, _: np.where(trials["group"] == 0, size, 0.0)


def personal(size: float) -> PerTrial:
    """Half of the people have the effect one way round, and half the other."""
    return lambda trials, rng: size * (trials["level"] == rng.integers(2, size=99)[trials["person"]])


def varying(sd: float) -> PerTrial:
    """People's effects are normal about 0."""
    return lambda trials, rng: (trials["level"] - 0.5) * rng.normal(0, sd, 99)[trials["person"]]


# Two effects add up only if they move different looks.
BOTH_MAIN_EFFECTS: dict[str, PerTrial] = {
    "added": in_first_level(0.15),
    "added_elsewhere": lambda trials, _: 0.15 * (trials["group"] == 0),
}
_TASK: dict[str, PerTrial] = {
    "task": lambda trials, rng: np.where(
        rng.random(len(trials)) < np.where(trials["level"] == 0, 0.75, 0.25), "search", "free"
    )
}
_BY_TASK: dict[str, PerTrial] = {"place": lambda trials, _: 1.5 * (trials["task"] == "search")}
_A_FIRST: dict[str, PerTrial] = {"trial": lambda trials, _: trials["trial"] + 1_000 * trials["level"]}
_DRIFT: dict[str, PerTrial] = {
    "drift_px": lambda trials, _: 18 * trials.groupby("person")["trial"].rank(pct=True) * 2 / np.sqrt(2)
}
_BY_SKILL: dict[str, PerTrial] = {"place": lambda trials, _: 0.8 * trials["skill"]}
_RECALIBRATED: dict[str, PerTrial] = {
    "drift_px": lambda trials, rng: rng.normal(0, 18, (99, 99))[trials["person"], trials["part"]]
}
_SKILL: dict[str, PerTrial] = {"skill": lambda trials, rng: rng.normal(size=99)[trials["person"]]}


def _lost_by_level(trials: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """The skilled lose trials of the first level, and the others those of the second."""
    return rng.random(len(trials)) > 0.6 * ((trials["skill"] > 0) == (trials["level"] == 0))


NO_EFFECT = {
    "Two levels, 7 people, 3 repetitions": Design(Layout((7,), repetitions=3), CONDITION),
    "One person, 10 repetitions": Design(Layout((1,), repetitions=10), CONDITION),
    "Four levels, 8 people": Design(Layout((8,), 4), CONDITION),
    "One level against three": Design(
        Layout((12,), 4), Comparison("condition", ["a"], against=["b", "c", "d"])
    ),
    "Personal effects that average to nothing": Design(
        Layout((12,), repetitions=2), CONDITION, {"place": personal(1.2)}
    ),
    "Groups of 6 and 14": Design(Layout((6, 14), 1, repetitions=2), GROUP),
    "The 6 with a fifth of the trials": Design(Layout((6, 14), 1, repetitions=5, thinned=True), GROUP),
    "The 6 with a fifth of the fixations": Design(
        Layout((6, 14), 1, repetitions=4), GROUP, {"lost": lambda trials, _: 0.8 * (trials["group"] == 0)}
    ),
    "Groups of 6, 8 and 14": Design(Layout((6, 8, 14), 1), GROUP),
    "Groups of 12 and 18, half missing": Design(Layout((12, 18), 1, images=6, missing=0.5), GROUP),
    "Latin square, 8 people": Design(Layout((8,), 2, "latin", images=6), CONDITION),
    "Latin square, 12 people, 30% missing": Design(
        Layout((12,), 2, "latin", images=10, missing=0.3), CONDITION
    ),
    "Latin square, 24 people, 30% missing": Design(
        Layout((24,), 2, "latin", images=10, missing=0.3), CONDITION
    ),
    "Latin square, three levels": Design(Layout((24,), 3, "latin", images=6), CONDITION),
    "Interaction, with both main effects": Design(Layout((6, 14), 3), INTERACTION, BOTH_MAIN_EFFECTS),
    "Interaction, the 6 with a fifth of the trials": Design(
        Layout((6, 14), 2, repetitions=5, thinned=True), INTERACTION, BOTH_MAIN_EFFECTS
    ),
    "Interaction of two factors within people": Design(
        Layout((12,), 2, repetitions=2),
        Comparison("condition", interaction="block"),
        {"added": in_first_level(0.15), "added_elsewhere": lambda trials, _: 0.15 * trials["nth"]},
        {"block": lambda trials, _: trials["nth"]},
    ),
    "Interaction of two factors between people": Design(
        Layout((10, 14), 1),
        Comparison("group", interaction="site"),
        {
            "added": lambda trials, _: 0.15 * trials["site"],
            "added_elsewhere": BOTH_MAIN_EFFECTS["added_elsewhere"],
        },
        {"site": lambda trials, _: trials["person"] % 2},
    ),
    "Slope on a skewed age": Design(Layout((20,), 1), Comparison(slope="age")),
    "Slope on trial order": Design(Layout((12,), 1, repetitions=3), Comparison(slope="trial")),
    "Groups, given a score that has an effect": Design(
        Layout((10, 10), 1),
        Comparison("group", adjust="score"),
        {"place": lambda trials, _: 0.5 * trials["score"]},
        {"score": lambda trials, rng: (trials["group"] + rng.normal(0, 0.7, 99)[trials["person"]]).round(2)},
    ),
    "Two levels, given a task that has an effect": Design(
        Layout((12,)), Comparison("condition", adjust="task"), _BY_TASK, _TASK
    ),
    "Two levels, given that task, 30 people": Design(
        Layout((30,)), Comparison("condition", adjust="task"), _BY_TASK, _TASK
    ),
    "Three levels in a fixed order, given order": Design(
        Layout((12,), 3), Comparison("condition", adjust="order"), _DRIFT, _A_FIRST
    ),
    "A factor of 12 pictures": Design(Layout((16,), 2, "pictures", images=12), CONDITION),
    "A factor of 24 pictures, with personal effects": Design(
        Layout((10,), 2, "pictures", images=24), CONDITION, {"place": personal(1.2)}
    ),
    "A factor of 24 pictures, 8 people with strong personal effects": Design(
        Layout((8,), 2, "pictures", images=24), CONDITION, {"place": varying(2), "pace": varying(0.2)}
    ),
    "A factor of 24 pictures, 8 people in two opposite camps": Design(
        Layout((8,), 2, "pictures", images=24), CONDITION, {"place": personal(2.5), "pace": personal(0.3)}
    ),
    "A factor of 16 pictures, by groups of 6 and 14": Design(
        Layout((6, 14), 2, "pictures", images=16), INTERACTION, BOTH_MAIN_EFFECTS
    ),
    "One aligned map": Design(Layout((12,), 2, "latin", images=6), Comparison("condition", aligned=True)),
    "Versions of items": Design(
        Layout((12,)),
        Comparison("condition", item="item"),
        columns={"item": lambda trials, _: trials["image"], "version": lambda trials, _: trials["level"]},
    ),
    "People choose the level, as a habit goes": Design(
        Layout((24,), 2, "chosen", images=16), CONDITION, _BY_SKILL
    ),
    "People choose among three levels": Design(Layout((30,), 3, "chosen", images=8), CONDITION, _BY_SKILL),
    "People choose the level, in 2 repetitions": Design(
        Layout((24,), 2, "chosen", images=8, repetitions=2), CONDITION, _BY_SKILL
    ),
    "Slope on a rating that people choose": Design(
        Layout((20,), 5, "chosen", images=8),
        Comparison(slope="rating"),
        _BY_SKILL,
        {"rating": lambda trials, _: trials["level"] + 1},
    ),
    "Interaction, where one group chooses as a habit goes": Design(
        Layout((16, 16), 2, "chosen", images=8),
        INTERACTION,
        {"place": lambda trials, _: 0.8 * trials["skill"] * (trials["group"] == 0)},
    ),
    "Each picture seen by 4 of each group of 16": Design(Layout((16, 16), 1, images=30, viewers=4), GROUP),
    "Two recalibrated blocks, 4 people": Design(
        Layout((4,), repetitions=4, blocks="ab"), CONDITION, _RECALIBRATED
    ),
    "Recalibrated blocks as ABBA, 4 people": Design(
        Layout((4,), repetitions=4, blocks="abba"), CONDITION, _RECALIBRATED
    ),
    "Six recalibrated blocks, 3 people": Design(
        Layout((3,), repetitions=6, blocks="ababab"), CONDITION, _RECALIBRATED
    ),
    "Sixteen recalibrated blocks, one person": Design(
        Layout((1,), repetitions=8, blocks="abbabaababbaabab"), CONDITION, _RECALIBRATED
    ),
    "Trials missing by level, as a habit goes": Design(
        Layout((20,), images=8), CONDITION, _BY_SKILL, _SKILL, kept=_lost_by_level
    ),
    "Latin square, with trials missing by level": Design(
        Layout((24,), 2, "latin", images=12), CONDITION, _BY_SKILL, _SKILL, kept=_lost_by_level
    ),
    "One of 10 people with ten times the trials": Design(
        Layout((10,), repetitions=10),
        CONDITION,
        {"place": personal(1.2)},
        kept=lambda trials, _: (trials["person"] == 0) | (trials["nth"] == 0),
    ),
    "One level with five times the trials": Design(
        Layout((12,), repetitions=5),
        CONDITION,
        kept=lambda trials, _: (trials["level"] == 0) | (trials["nth"] == 0),
    ),
    "Two or three fixations a trial": Design(
        Layout((8, 12), 1, images=8), GROUP, {"viewing_ms": lambda trials, _: 600}
    ),
    "Groups of 4 and 30": Design(Layout((4, 30), 1, images=8), GROUP),
    "Groups of 12, who each see an eighth of 80 pictures": Design(
        Layout((12, 12), 1, images=80, missing=0.875), GROUP
    ),
    "Four lists of two levels, 12 people": Design(
        Layout((12,), images=8),
        CONDITION,
        kept=lambda trials, _: trials["level"] == (trials["person"] + trials["image"]) % 4 // 2,
    ),
}

CONFOUNDED = {
    "4 s against 2 s": Design(Layout(), CONDITION, {"viewing_ms": in_first_level(4_000, 2_000)}),
    "3 s against 2.4 s": Design(Layout(), CONDITION, {"viewing_ms": in_first_level(3_000, 2_400)}),
    "Always the first viewing": Design(
        Layout(),
        CONDITION,
        {"place": in_first_level(1)},
        {"repetition": lambda trials, _: trials["level"] + 1},
    ),
    "A task on 75% against 25%": Design(Layout(), CONDITION, _BY_TASK, _TASK),
    "Always first, with 0.5° of drift": Design(Layout(), CONDITION, _DRIFT, _A_FIRST),
    "Blocks with their own calibrations, 7 people": Design(
        Layout((7,), repetitions=3),
        CONDITION,
        {"drift_px": lambda trials, rng: rng.normal(0, 14, (99, 2))[trials["person"], trials["level"]]},
    ),
    "40% lost against 2%": Design(Layout(), CONDITION, {"lost": in_first_level(0.4, 0.02)}),
}

BALANCED = {
    "Balanced, within people": Design(Layout(), CONDITION),
    "Balanced, groups of 6 and 14": Design(Layout((6, 14), 1), GROUP),
}
