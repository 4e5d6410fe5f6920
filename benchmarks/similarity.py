"""Similarity's false alarms, power and speed, on simulated gaze.

python -m benchmarks.similarity [RUNS] [SCENARIO...]
python -m benchmarks.similarity speed
"""

import resource
import sys
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis import Comparison, MeasuresRequest, Stimulus, Study, means, measures, table
from analysis._base.progress import Progress
from analysis.question.selection import select
from analysis.study.columns import typed_table

SIZE_PX = np.array([400, 300])


@dataclass(frozen=True)
class Scenario:
    """Each person has their own centre, spread and pace. The shares are of the fixations."""

    asks: str = "groups"  # or "reinstatement"
    kind: str = "similarity"
    people: tuple[int, ...] = (10, 24)
    pictures: int = 8
    fixations: int = 8
    hot_shares: tuple[float, float] = (0, 0)  # in each group, go to the picture's two spots
    are_spots_apart: bool = False  # each group has its own, so the groups look at different places
    own_share: float = 0  # go to a spot that the person has on that picture, at study and at test


SCENARIOS = {
    "reinstatement: centre and habits": Scenario("reinstatement", people=(12,)),
    "reinstatement: planted in 15% of fixations": Scenario("reinstatement", people=(12,), own_share=0.15),
    "groups: centre and habits": Scenario(),
    "groups: the same spots": Scenario(hot_shares=(0.5, 0.5)),
    "groups: different spots": Scenario(hot_shares=(0.5, 0.5), are_spots_apart=True),
    "groups: planted, 30% against 50% on the spots": Scenario(hot_shares=(0.3, 0.5)),
    "groups: different spots, strings": Scenario(
        kind="alignment", hot_shares=(0.5, 0.5), are_spots_apart=True
    ),
    "reinstatement: centre and habits, MultiMatch": Scenario("reinstatement", "multimatch_position", (12,)),
}


def simulated(scenario: Scenario, seed: int) -> Study:
    rng, people, pictures = np.random.default_rng(seed), sum(scenario.people), scenario.pictures
    phases = 2 if scenario.asks == "reinstatement" else 1
    counts = rng.integers(scenario.fixations - 3, scenario.fixations + 4, people * pictures * phases)
    trial = np.repeat(np.arange(len(counts)), counts)
    (person, picture, phase), count = np.unravel_index(trial, (people, pictures, phases)), len(trial)
    group = (person >= scenario.people[0]).astype(int)

    centre, spread = rng.normal(0.5, 0.06, (people, 2)), rng.uniform(0.1, 0.22, (people, 1))
    place = rng.normal(centre[person], spread[person])
    spots = rng.uniform(0.1, 0.9, (2, pictures, 2, 2))
    spots[1] = 1 - spots[0]  # Mirrored, so that the groups are equally consistent on each picture.
    spots = spots[group * scenario.are_spots_apart, picture, rng.integers(2, size=count)]
    interest = rng.uniform(0.7, 1.3, people)[person] * np.array(scenario.hot_shares)[group]
    own_spots = rng.uniform(0.1, 0.9, (people, pictures, 2))[person, picture]
    for target, share in ((spots, interest), (own_spots, scenario.own_share)):
        place = np.where((rng.random(count) < share)[:, None], rng.normal(target, 0.03), place)
    place[np.diff(trial, prepend=-1) > 0] = 0.5

    x, y = (np.clip(place, 0.01, 0.99) * SIZE_PX).T
    labels = {"participant": person, "stimulus": picture, "trial": phase}
    labels |= (
        {"phase": np.array(["study", "test"])[phase]}
        if phases == 2
        else {"group": np.array(["A", "B"])[group]}
    )
    frame = pd.DataFrame({name: pd.Categorical(own).rename_categories(str) for name, own in labels.items()})
    frame = frame.assign(x=x, y=y, duration=rng.gamma(6, rng.uniform(30, 60, people)[person]))
    stimuli = {str(each): Stimulus(str(each), *SIZE_PX.tolist()) for each in range(pictures)}
    return Study("simulated", typed_table(frame), stimuli, simulated=True)


def _quiet(_: Progress) -> None:
    return


def passes(scenario: Scenario, seed: int) -> dict[str, bool]:
    study = simulated(scenario, seed)
    if scenario.asks == "reinstatement":
        only = [f"{scenario.kind}_to:phase=study"]
        p = means(study, Comparison(where={"phase": "test"}), only=only, report=_quiet).means[0].estimate.p
        return {"people and pictures": p is not None and p <= 0.05}
    request = MeasuresRequest(
        comparison=Comparison("group"), only=(f"{scenario.kind}_to_others",), shuffles=199
    )
    found = request.test(select(study, request.comparison), request.draws, _quiet).findings[0]
    return {
        "people": (found.p_population or 1) <= 0.05,
        "people and pictures": (found.p_pictures or 1) <= 0.05,
    }


def speed() -> None:
    study = simulated(Scenario(people=(200, 300), pictures=200, fixations=20, hot_shares=(0.5, 0.5)), 0)
    for name, work in {
        "the table": lambda: table(study, only=["similarity_to_others"]),
        "the test": lambda: measures(
            study, Comparison("group"), only=["similarity_to_others"], report=_quiet
        ),
    }.items():
        start_s = time.process_time()
        work()
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1_024 / 1e6
        seconds = time.process_time() - start_s
        print(
            f"Consistency of {len(study.fixations):,} fixations, {name}: {seconds:.1f} s, {peak_mb:,.0f} MB"
        )


def main(runs: str = "1000", *names: str) -> None:
    if runs == "speed":
        speed()
        return
    for name in names or SCENARIOS:
        shares = pd.DataFrame([passes(SCENARIOS[name], seed) for seed in range(int(runs))]).mean()
        print(
            f"| {name} | {runs} |", *(f"{whom} {share:.1%} |" for whom, share in shares.items()), flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
