"""False alarms where time counts from an event, and when a planted effect is found. For docs/events.md.

Run: python -m benchmarks.events [STUDIES] [WORD...], where the words choose the rows.
"""

import argparse
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

import analysis
from analysis import Comparison, Rectangle, Roi, Stimulus, Study
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.pipeline.driver import TestRequest
from analysis.question.cutting import WindowMs
from analysis.study.columns import typed_table
from benchmarks.simulated import over_seeds, print_rates, print_row, rates

PEOPLE, PICTURES, SHUFFLES = 16, 2, 199
TRIALS_A_PICTURE, MOST_FIXATIONS = 12, 36
ROIS = tuple(Roi(f"scene{n}", "target", Rectangle(150, 200, 150, 200)) for n in range(PICTURES))
PLANTED_MS = (-700, -300)


@dataclass(frozen=True)
class Experiment:
    """Gaze turns to the target after a word, or before a response that ends the trial. It does so in both levels.

    event_ms: each level's median. effect: is added in level b to the chance that a fixation whose middle lies in
    `PLANTED_MS` is on the target.
    """

    event_ms: tuple[float, float]
    window_ms: WindowMs | None
    is_response: bool = False
    time_from: str = "event"
    is_between: bool = False
    lacking: tuple[float, float] = (0, 0)  # each level's share of trials without the event
    effect: float = 0

    @property
    def comparison(self) -> Comparison:
        return Comparison("condition", window_ms=self.window_ms, time_from=self.time_from)

    def study(self, seed: int) -> Study:
        rng = np.random.default_rng(seed)
        person, picture, nth = np.indices((PEOPLE, PICTURES, TRIALS_A_PICTURE)).reshape(3, -1, 1)
        level = (person if self.is_between else nth) % 2
        pace = rng.normal(0, 0.15, PEOPLE)[person] + rng.normal(0, 0.3, level.shape)
        event_ms = (np.array(self.event_ms)[level] * np.exp(pace)).round().clip(max=5_000)
        end_ms = event_ms if self.is_response else np.full(level.shape, 3_000)
        # Gaze is under way before the picture, so that nothing follows from the picture's onset itself.
        lengths_ms = rng.gamma(6, 45, (len(level), MOST_FIXATIONS)).round() + 30
        starts_ms = np.cumsum(lengths_ms, axis=1) - lengths_ms - 2_000
        middle_ms = starts_ms + lengths_ms / 2 - event_ms
        onset_ms, offset_ms = starts_ms.clip(min=0), np.minimum(starts_ms + lengths_ms - 30, end_ms)
        chance = 0.25 + rng.normal(0, 0.06, PEOPLE)[person] + rng.normal(0, 0.03, (PEOPLE, 2))[person, level]
        chance = chance + 0.45 * (middle_ms > (-300 if self.is_response else 300))
        chance += self.effect * level * ((PLANTED_MS[0] <= middle_ms) & (middle_ms < PLANTED_MS[1]))
        is_lacking = rng.random(level.shape) < np.array(self.lacking)[level]
        trial, fixation = np.nonzero(offset_ms > onset_ms)
        is_on_target = rng.random(len(trial)) < chance[trial, fixation]
        table = pd.DataFrame(
            {
                "participant": person[trial, 0],
                "stimulus": np.char.add("scene", picture[trial, 0].astype(str)),
                "trial": rng.permutation(len(level))[trial],
                "condition": np.array(["a", "b"])[level[trial, 0]],
                "event": np.where(is_lacking, "", event_ms.astype(str))[trial, 0],
                "x": rng.uniform(20, 280, len(trial)) + 300 * ~is_on_target,
                "y": rng.uniform(20, 380, len(trial)),
                "onset": onset_ms[trial, fixation],
                "duration": (offset_ms - onset_ms)[trial, fixation],
            }
        )
        stimuli = {roi.stimulus: Stimulus(roi.stimulus, 600, 400) for roi in ROIS}
        study = Study("events", typed_table(table), stimuli, 20, simulated=True)
        shown_ms = pd.Series(end_ms[trial, 0], dtype=float).groupby(study.trial_row).first()
        return replace(study, recorded=study.recorded_trials.assign(shown_ms=shown_ms))

    def tested(self, study: Study, seed: int, kind: type[TestRequest[Any]], **settings: Any) -> Any:
        """The test alone, before any confound is held equal."""
        request = kind(comparison=self.comparison, **settings)
        return request.test(request.selection(study), Shuffles(SHUFFLES, seed), silent)

    def alarms(self, seed: int) -> dict[str, float]:
        study = self.study(seed)
        only = ("dwell_ms", "dwell_share", "time_to_first_ms")
        results = {
            "measures": self.tested(study, seed, analysis.MeasuresRequest, rois=ROIS, only=only),
            "time course": self.tested(study, seed, analysis.RoiCourseRequest, rois=ROIS),
        }
        return {name: each.headline.passes for name, each in results.items()}

    def unqualified(self, seed: int) -> dict[str, float]:
        """Levels with unlike amounts of time truly differ in dwell time. The answer must name that cause."""
        result = analysis.measures(
            self.study(seed), self.comparison, ROIS, only=["dwell_ms"], shuffles=SHUFFLES, seed=seed
        )
        passes = result.headline.passes
        return {
            "passes": passes,
            "with no confound named": passes and not result.confounds,
            "and with it held equal": passes and not result.falls_with_confounds,
        }

    def period_ms(self, seed: int) -> tuple[float, float]:
        """Of the time course's surest cluster."""
        course = self.tested(self.study(seed), seed, analysis.RoiCourseRequest, rois=ROIS, bin_ms=100)
        surest = min(course.periods, key=lambda each: each.p, default=None)
        return (surest.start_ms, surest.end_ms) if surest else (np.nan, np.nan)


_WORD = Experiment((600, 1_400), (-600, 1_000))
_RESPONSE = Experiment((1_200, 2_000), (-1_000, 0), is_response=True)
NO_EFFECT = {
    "A word at 600 or 1,400 ms, missing in 30% or 5% of trials": replace(_WORD, lacking=(0.3, 0.05)),
    "A response at 1,200 or 2,000 ms": _RESPONSE,
    "Groups whose trials end at 1,200 or 2,000 ms": replace(_RESPONSE, time_from="end", is_between=True),
    "The word, timed from the picture": replace(_WORD, time_from="", window_ms=(0, 2_000)),
}
PLANTED = replace(_RESPONSE, window_ms=(None, 0), effect=0.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", type=int, nargs="?", default=1_000)
    parser.add_argument("words", nargs="*", default=[""])
    arguments = parser.parse_args()
    for name, experiment in NO_EFFECT.items():
        if any(word in name for word in arguments.words):
            print_rates(name, rates(experiment.alarms, arguments.studies))
    if any(word in "Open" for word in arguments.words):
        print_rates(
            "Open window", rates(replace(_RESPONSE, window_ms=(None, 0)).unqualified, arguments.studies)
        )
    if any(word in "Planted" for word in arguments.words):
        periods_ms = np.array(over_seeds(PLANTED.period_ms, range(arguments.studies)))
        middle_ms = periods_ms.mean(axis=1)
        is_there = (PLANTED_MS[0] <= middle_ms) & (middle_ms <= PLANTED_MS[1])
        print_row(f"Planted at {PLANTED_MS}", is_there.mean(), f"median {np.nanmedian(periods_ms, axis=0)}")


if __name__ == "__main__":
    main()
