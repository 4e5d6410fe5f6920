"""Kinds' false alarms, guards and power on real gaze: python -m benchmarks.content DATA [SHARE] [SCENARIO...]

DATA has the folders `osie` and `winograd`, each with `fixations.csv` and `stimuli`, and OSIE's masks in
`osie/masks/face`. SHARE scales the numbers of studies. Each study deals its two levels out afresh, and plants its
effect in the first. To save time, the kinds are found before that, once for each set of pictures.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from analysis import CompareRequest, Comparison, ContentRequest, Study, find_kinds, import_study
from analysis._base.arrays import Bools, Floats, group_rows
from analysis._base.progress import silent
from analysis.inference.shuffles import Shuffles
from analysis.question.selection import select
from analysis.study.columns import typed_table
from benchmarks.simulated import print_row

SHUFFLES, PICTURE_SETS = 399, 5
COMPARISON = Comparison("level", ("a", "b"))
# OSIE's own. Winograd's is unknown, so gazediff's stand-in serves there.
_DEGREES_A_SIDE = {"osie": 800 / 24, "winograd": 30}


@dataclass(frozen=True, eq=False)
class Gaze:
    """Fixations on their pictures. Arrays are (fixations, ...)."""

    study: Study
    person: np.ndarray
    picture: np.ndarray
    position_px: Floats
    size_px: Floats
    degree_px: Floats
    is_on_face: Bools


# From the gaze to its positions with the effect in every trial.
Effect = Callable[[Gaze, np.random.Generator], Floats]


def _some_moved(gaze: Gaze, to_px: Floats, chance: float | Floats, rng: np.random.Generator) -> Floats:
    return np.where((rng.random(len(to_px)) < chance)[:, None], to_px, gaze.position_px)


def nothing(gaze: Gaze, _rng: np.random.Generator) -> Floats:
    return gaze.position_px


def centre(gaze: Gaze, rng: np.random.Generator) -> Floats:
    """A fifth of the fixations go to the centre, give or take 3°."""
    return _some_moved(gaze, rng.normal(gaze.size_px / 2, 3 * gaze.degree_px), 0.2, rng)


def central_things(gaze: Gaze, rng: np.random.Generator) -> Floats:
    """Real looks are weighted by a bell around the centre, with a σ of a sixth of the longer side."""
    distance = np.linalg.norm(gaze.position_px - gaze.size_px / 2, axis=1) / gaze.size_px.max(axis=1)
    weight, to_px = np.exp(-0.5 * (6 * distance) ** 2), gaze.position_px.copy()
    for rows in group_rows(gaze.picture).values():
        to_px[rows] = gaze.position_px[rng.choice(rows, len(rows), p=weight[rows] / weight[rows].sum())]
    return _some_moved(gaze, to_px, 1 - weight, rng)


def noise(gaze: Gaze, rng: np.random.Generator) -> Floats:
    """Every fixation errs by 1° in each direction."""
    return rng.normal(gaze.position_px, gaze.degree_px)


def slight_noise(gaze: Gaze, rng: np.random.Generator) -> Floats:
    return rng.normal(gaze.position_px, gaze.degree_px / 2)


def offsets(gaze: Gaze, rng: np.random.Generator) -> Floats:
    """Each person's calibration errs by 1° in each direction."""
    return gaze.position_px + rng.normal(size=(gaze.person.max() + 1, 2))[gaze.person] * gaze.degree_px


def spots(gaze: Gaze, rng: np.random.Generator) -> Floats:
    """A fifth of the fixations go to one random spot on each picture, give or take 1°."""
    spot = rng.uniform(0.1, 0.9, (gaze.picture.max() + 1, 2))[gaze.picture]
    return _some_moved(gaze, rng.normal(spot * gaze.size_px, gaze.degree_px), 0.2, rng)


def fewer_faces(share: float) -> Effect:
    """That share of the looks at a face go to where somebody looked at something else in the picture."""

    def effect(gaze: Gaze, rng: np.random.Generator) -> Floats:
        to_px = gaze.position_px.copy()
        for picture in np.unique(gaze.picture[gaze.is_on_face]):
            is_here = gaze.picture == picture
            on_face, elsewhere = is_here & gaze.is_on_face, np.flatnonzero(is_here & ~gaze.is_on_face)
            to_px[on_face] = gaze.position_px[rng.choice(elsewhere, on_face.sum())]
        return _some_moved(gaze, to_px, share, rng)

    return effect


@dataclass(frozen=True)
class Scenario:
    """In groups, people are halved. Otherwise, two lists of people each see half of the pictures in each level."""

    effect: Effect
    data: str
    pictures: int
    in_groups: bool
    studies: int
    with_place: bool = False


SCENARIOS = {
    "scrambled, winograd, groups": Scenario(nothing, "winograd", 18, True, 1_000),
    "scrambled, osie 10, within": Scenario(nothing, "osie", 10, False, 1_000),
    "scrambled, osie 40, groups": Scenario(nothing, "osie", 40, True, 1_000),
    "centre, winograd, groups": Scenario(centre, "winograd", 18, True, 200),
    "centre, osie 40, within": Scenario(centre, "osie", 40, False, 200),
    "centre, osie 120, groups": Scenario(centre, "osie", 120, True, 200),
    "central things, winograd, groups": Scenario(central_things, "winograd", 18, True, 200),
    "central things, osie 40, within": Scenario(central_things, "osie", 40, False, 200),
    "central things, osie 120, groups": Scenario(central_things, "osie", 120, True, 200),
    "noise, winograd, groups": Scenario(noise, "winograd", 18, True, 200),
    "noise, osie 40, within": Scenario(noise, "osie", 40, False, 200),
    "noise, osie 120, groups": Scenario(noise, "osie", 120, True, 200),
    "slight noise, winograd, groups": Scenario(slight_noise, "winograd", 18, True, 200),
    "slight noise, osie 120, within": Scenario(slight_noise, "osie", 120, False, 200),
    "offsets, winograd, groups": Scenario(offsets, "winograd", 18, True, 200),
    "offsets, osie 120, groups": Scenario(offsets, "osie", 120, True, 200),
    "spots, osie 10, within": Scenario(spots, "osie", 10, False, 200),
    "faces 20%, osie 10, within": Scenario(fewer_faces(0.2), "osie", 10, False, 100, True),
    "faces 20%, osie 40, within": Scenario(fewer_faces(0.2), "osie", 40, False, 100, True),
    "faces 20%, osie 120, within": Scenario(fewer_faces(0.2), "osie", 120, False, 100, True),
    "faces 40%, osie 40, groups": Scenario(fewer_faces(0.4), "osie", 40, True, 100, True),
    "faces 40%, osie 120, groups": Scenario(fewer_faces(0.4), "osie", 120, True, 100, True),
}


@cache
def _free_viewing(folder: Path, scratch: Path) -> Study:
    study = import_study(folder / "fixations.csv", scratch / folder.name, stimuli=folder / "stimuli")
    table = study.fixations[~(study.blank | study.off_image)]
    if "task" in table:
        table = table[table["task"] == "free"]
    return _with_table(study, table[["participant", "stimulus", "x", "y", "duration"]])


def _with_table(study: Study, table: pd.DataFrame) -> Study:
    table = typed_table(table.astype({"participant": str, "stimulus": str}).reset_index(drop=True))
    stimuli = {name: study.stimuli[name] for name in table["stimulus"].cat.categories}
    return Study(study.name, table, stimuli, kinds=study.kinds)


@cache
def gaze_on(folder: Path, scratch: Path, pictures: int, picture_set: int) -> Gaze:
    """On a random set of so many pictures, with their own kinds."""
    whole = _free_viewing(folder, scratch)
    if picture_set and pictures == len(whole.stimuli):
        return gaze_on(folder, scratch, pictures, 0)
    names = np.random.default_rng(picture_set).choice(list(whole.stimuli), pictures, replace=False)
    table = whole.fixations[whole.fixations["stimulus"].isin(names)]
    study = find_kinds(_with_table(whole, table), report=silent)
    person, picture = (study.fixations[name].cat.codes.to_numpy(int) for name in ("participant", "stimulus"))
    position_px, size_px = study.fixations[["x", "y"]].to_numpy(float), study.sizes_px[picture]
    is_on_face = np.zeros(len(picture), bool)
    for code, name in enumerate(study.fixations["stimulus"].cat.categories):
        if (mask := folder / "masks/face" / f"{name}.png").exists():
            x, y = position_px[picture == code].astype(int).T
            is_on_face[picture == code] = np.asarray(Image.open(mask).convert("L"))[y, x] > 0
    degree_px = size_px.max(axis=1, keepdims=True) / _DEGREES_A_SIDE[folder.name]
    return Gaze(study, person, picture, position_px, size_px, degree_px, is_on_face)


def planted(gaze: Gaze, scenario: Scenario, seed: int) -> Study:
    rng = np.random.default_rng(seed)
    of_person, of_picture = (
        rng.permutation(each.max() + 1)[each] % 2 for each in (gaze.person, gaze.picture)
    )
    is_first = of_person == (1 if scenario.in_groups else of_picture)
    x, y = np.where(is_first[:, None], scenario.effect(gaze, rng), gaze.position_px).T
    level = pd.Categorical(np.where(is_first, "a", "b"))
    return replace(gaze.study, fixations=gaze.study.fixations.assign(x=x, y=y, level=level))


def outcomes(study: Study, seed: int, with_place: bool) -> dict[str, bool]:
    """Without the check of confounds, which can only add qualifications."""
    selection, shuffles = select(study, COMPARISON), Shuffles(SHUFFLES, seed)
    result = ContentRequest(comparison=COMPARISON).test(selection, shuffles, silent)
    found = {
        "a kind differs": result.headline.passes,
        "over pictures": any(each.differs_over_pictures for each in result.findings),
        "about content": any(each.is_about_content for each in result.findings),
    }
    if with_place:
        found["place"] = CompareRequest(comparison=COMPARISON).test(selection, shuffles, silent).pooled.passes
    return found


def main(data: Path, share: float, chosen: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, scenario in SCENARIOS.items():
            if chosen and not any(each in name for each in chosen):
                continue
            studies, counts = round(share * scenario.studies), Counter[str]()
            for seed in range(studies):
                gaze = gaze_on(data / scenario.data, Path(scratch), scenario.pictures, seed % PICTURE_SETS)
                found = outcomes(planted(gaze, scenario, seed), seed, scenario.with_place)
                counts.update({outcome: int(passes) for outcome, passes in found.items()})
            print_row(name, f"{studies} studies", *(f"{what}: {count}" for what, count in counts.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1, sys.argv[3:])
