"""Confounds, for docs/confounds.md. Run: python -m benchmarks.confounds [STUDIES] [WORDS...]

In no scenario does gaze itself differ. Each is run again with a true effect of place, which must survive.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import analysis
from analysis import Comparison, Study
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.pipeline.driver import TestRequest
from analysis.question.balance import Equalised, balance_of, held_equal
from analysis.question.design import design_of
from analysis.question.selection import select
from benchmarks.designs import DEGREE_PX, SPOTS_PX, Design, Layout, PerTrial, rois_of
from benchmarks.scenarios import CONDITION, GROUP, INTERACTION
from benchmarks.simulated import print_rates, rates

# Takes the plain table with a `trial_id`, and each row's exposure to the confound, from 0 to 1.
Spoil = Callable[[pd.DataFrame, np.ndarray, np.random.Generator], pd.DataFrame]
AGE = Comparison(slope="age")
_UNCUT: dict[str, PerTrial] = {"viewing_ms": lambda *_: 9_000}


def exposure(trials: pd.DataFrame, comparison: Comparison) -> np.ndarray:
    """1 in the first level or cell and 0 in the others, or else rising with a slope's column."""
    if comparison.slope:
        values = trials[comparison.slope].astype(float)
        return ((values - values.min()) / np.ptp(values)).to_numpy()
    first = {"condition": trials.get("condition", trials.get("level")), "group": trials["group"]}
    named = filter(None, [comparison.factor, comparison.interaction])
    return np.all([first[name].isin(["a", "g0", 0]) for name in named], axis=0).astype(float)


@dataclass(frozen=True)
class Scenario:
    design: Design
    spoils: tuple[Spoil, ...] = ()

    def study(self, seed: int) -> Study:
        study, rng = self.design.study(seed), np.random.default_rng([seed, 1])
        table = study.fixations.assign(trial_id=study.trial_id)
        for spoil in self.spoils:
            table = spoil(table, exposure(table, self.design.comparison), rng).reset_index(drop=True)
        return replace(study, fixations=table.drop(columns="trial_id"))

    def with_effect(self) -> "Scenario":
        """Where the confound is strongest, half of the looks go to the target."""
        comparison = self.design.comparison
        planted = self.design.planted | {"added": lambda trials, _: 0.5 * exposure(trials, comparison)}
        return replace(self, design=replace(self.design, planted=planted))


def _normal(table: pd.DataFrame, column: str, rng: np.random.Generator, size: int = 1) -> np.ndarray:
    """(rows, size) the same for all rows of a trial, or of a participant."""
    unit = pd.factorize(table[column])[0]
    return rng.normal(size=(unit.max() + 1, size))[unit]


def response(last: str) -> Spoil:
    """Trials end after about 2.1 s, or 1.5 s where exposed. The last fixation is whole, cut or dropped."""

    def spoil(table: pd.DataFrame, exposed: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
        noise = 0.3 * _normal(table, "trial_id", rng) + 0.12 * _normal(table, "participant", rng)
        left_ms = (2_100 - 600 * exposed) * np.exp(noise[:, 0]) - table["onset"]
        if last == "cut":
            table = table.assign(duration=np.minimum(table["duration"], left_ms))
        return table[left_ms > (table["duration"] if last == "dropped" else 0)]

    return spoil


def counts(varying: float) -> Spoil:
    """About 9 fixations, or 5 where exposed."""

    def spoil(table: pd.DataFrame, exposed: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
        count = (9 - 4 * exposed) * np.exp(varying * _normal(table, "trial_id", rng)[:, 0])
        return table[table.groupby("trial_id").cumcount() < count.round()]

    return spoil


def search(by_clock: bool) -> Spoil:
    """A trial ends with its first look at the target, or else at a limit, which is a third as long where exposed."""

    def spoil(table: pd.DataFrame, exposed: np.ndarray, _: np.random.Generator) -> pd.DataFrame:
        is_found = pd.Series(np.hypot(*(table[["x", "y"]].to_numpy() - SPOTS_PX[0]).T) < 80)
        is_over = is_found.groupby(table["trial_id"]).cumsum() > is_found
        if not by_clock:
            return table[~is_over & (table.groupby("trial_id").cumcount() < 12 - 8 * exposed)]
        left_ms = 3_600 - 2_400 * exposed - table["onset"]
        return table.assign(duration=np.minimum(table["duration"], left_ms))[~is_over & (left_ms > 0)]

    return spoil


def untimed(table: pd.DataFrame, *_: object) -> pd.DataFrame:
    return table.drop(columns=["onset", "duration"])


def loss(how: str, least: float = 0.02, most: float = 0.4) -> Spoil:
    """Single fixations are missing or blank, or one stretch of each trial is missing."""

    def spoil(table: pd.DataFrame, exposed: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
        lost = least + (most - least) * exposed
        if how == "stretch":
            start_ms = rng.uniform(0, 2_400, table["trial_id"].max() + 1)[table["trial_id"]]
            return table[(table["onset"] - start_ms) % 2_400 >= 2_400 * lost]
        is_lost = rng.random(len(table)) < lost
        return table.assign(x=table["x"].mask(is_lost)) if how == "blank" else table[~is_lost]

    return spoil


def blinks(table: pd.DataFrame, exposed: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """A trial has up to three blinks of about 300 ms, mostly where exposed. They cut fixations short."""
    onset_ms, end_ms = table["onset"], table["onset"] + table["duration"]
    for _ in range(3):
        start, size, chance = rng.random((table["trial_id"].max() + 1, 3))[table["trial_id"]].T
        from_ms = 2_700 * start - 300
        to_ms = from_ms + 200 + 200 * size
        is_hit = (chance < 0.1 + 0.8 * exposed) & (from_ms < end_ms) & (onset_ms < to_ms)
        is_late = from_ms - onset_ms < end_ms - to_ms
        onset_ms, end_ms = onset_ms.mask(is_hit & is_late, to_ms), end_ms.mask(is_hit & ~is_late, from_ms)
    return table.assign(onset=onset_ms, duration=end_ms - onset_ms)[end_ms - onset_ms >= 60]


def tracking(offset_deg: float, noise_deg: float) -> Spoil:
    """Where exposed, each person is displaced and each fixation scattered by these SDs more."""

    def spoil(table: pd.DataFrame, exposed: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
        of_person = pd.Series(exposed).groupby(table["participant"], observed=True).transform("max")
        error_deg = offset_deg * _normal(table, "participant", rng, 2) + rng.normal(
            0, noise_deg, (len(table), 2)
        )
        x, y = (table[["x", "y"]].to_numpy() + DEGREE_PX * of_person.to_numpy()[:, None] * error_deg).T
        return table.assign(x=x, y=y)

    return spoil


def _of_families(trials: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(0, 1, 99)[trials["person"] // 4]


_WITHIN, _GROUPS = Layout((20,), images=6), Layout((16, 16), 1, images=6)
_PEOPLE, _MIXED = Layout((32,), 1, images=6), Layout((16, 16), images=6)
_HARD: dict[str, PerTrial] = {
    "difficulty": lambda trials, rng: np.where(
        rng.random(len(trials)) < 0.62 - 0.24 * trials["level"], "hard", "easy"
    )
}
_LOOKS_WHEN_HARD: dict[str, PerTrial] = {
    "added_elsewhere": lambda trials, _: 0.25 * (trials["difficulty"] == "hard")
}
_AGES: dict[str, PerTrial] = {"age": lambda trials, rng: rng.integers(20, 70, 99)[trials["person"]]}
_FAMILIES: dict[str, PerTrial] = {"family": lambda trials, _: trials["person"] // 4}


def _uncut(layout: Layout, comparison: Comparison, *spoils: Spoil) -> Scenario:
    return Scenario(Design(layout, comparison, _UNCUT, _AGES), spoils)


def _plain(layout: Layout, comparison: Comparison, *spoils: Spoil) -> Scenario:
    return Scenario(Design(layout, comparison, columns=_AGES), spoils)


SCENARIOS = {
    "A second factor split 62 to 38": Scenario(
        Design(Layout((20,), images=6, repetitions=2), CONDITION, _LOOKS_WHEN_HARD, _HARD)
    ),
    "Response, last fixation whole": _uncut(_WITHIN, CONDITION, response("whole")),
    "Response, last fixation cut": _uncut(_WITHIN, CONDITION, response("cut")),
    "Response, last fixation dropped, groups": _uncut(_GROUPS, GROUP, response("dropped")),
    "Response, slope": _uncut(_PEOPLE, AGE, response("whole")),
    "Response, interaction": _uncut(_MIXED, INTERACTION, response("cut")),
    "Counts of 5 and 9, groups": _uncut(_GROUPS, GROUP, counts(0)),
    "Counts that vary": _uncut(_WITHIN, CONDITION, counts(0.25)),
    "Counts without times": _uncut(_WITHIN, CONDITION, counts(0.25), untimed),
    "Search with two limits of time": _uncut(_WITHIN, CONDITION, search(by_clock=True)),
    "Search with two limits of fixations, groups": _uncut(_GROUPS, GROUP, search(by_clock=False)),
    "Lost, 40% against 2%": _plain(_WITHIN, CONDITION, loss("missing")),
    "Lost as blank rows, groups": _plain(_GROUPS, GROUP, loss("blank")),
    "Lost in one stretch, 30% against 10%": _plain(_WITHIN, CONDITION, loss("stretch", 0.1, 0.3)),
    "Lost in blinks that cut fixations": _plain(_WITHIN, CONDITION, blinks),
    "Lost, slope": _plain(_PEOPLE, AGE, loss("missing")),
    "Lost as blank rows, without times": _plain(_WITHIN, CONDITION, loss("blank"), untimed),
    "Lost, and a response": _uncut(_WITHIN, CONDITION, response("whole"), loss("missing")),
    "Tracking, accuracy": _plain(_GROUPS, GROUP, tracking(1, 0)),
    "Tracking, precision": _plain(_GROUPS, GROUP, tracking(0, 0.7)),
    "Tracking, both": _plain(_GROUPS, GROUP, tracking(1, 0.7)),
    "Tracking, slope": _plain(_PEOPLE, AGE, tracking(1.5, 1)),
    "Tracking, interaction": Scenario(
        Design(_MIXED, INTERACTION, {"place": lambda trials, _: 1.5 * (trials["level"] == 0)}),
        (tracking(1, 0.7),),
    ),
    "Families of 4 within groups": Scenario(
        Design(Layout((24, 24), 1), GROUP, {"place": _of_families}, _FAMILIES)
    ),
}


def equalised(study: Study, comparison: Comparison, seed: int) -> Equalised:
    """With all that is unbalanced held equal together."""
    design = design_of(select(study, comparison), True)
    rows = [each for each in balance_of(design) if each.is_unbalanced and not each.is_inseparable]
    return held_equal(design, rows, np.random.default_rng(seed))


def claims(scenario: Scenario, seed: int) -> dict[str, float]:
    """Whether each method's headline passes as it is, and on one draw of the equalised data."""
    study, comparison = scenario.study(seed), scenario.design.comparison
    rois = tuple(rois_of(study, 4))
    requests: list[TestRequest[Any]] = [
        analysis.CompareRequest(comparison=comparison),
        analysis.MeasuresRequest(comparison=comparison, rois=rois),
        analysis.ScanpathsRequest(comparison=comparison, rois=rois),
    ]
    selections = {"": select(study, comparison), " held": equalised(study, comparison, seed).selection}
    return {
        request.name + how: request.test(selection, Shuffles(199, seed), silent).headline.passes
        for request in requests
        for how, selection in selections.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    parser.add_argument("words", nargs="*", help="only scenarios whose names have one of these")
    given = parser.parse_args()
    for name, scenario in SCENARIOS.items():
        if not given.words or any(word.lower() in name.lower() for word in given.words):
            print_rates(name, rates(partial(claims, scenario), given.studies))
            with_effect = partial(claims, scenario.with_effect())
            print_rates(f"{name}, with an effect", rates(with_effect, max(1, given.studies // 10)))


if __name__ == "__main__":
    main()
