"""ROIs from examples: their agreement with OSIE's masks, and their speed.

python -m benchmarks.found_rois accuracy STUDY    STUDY is OSIE, imported with its masks as ROIs
python -m benchmarks.found_rois speed STUDY       any study with at least 20 pictures

A simulated user clicks on the centres of five masks, and answers five screens of 12 crops by whether the ring is
in a mask. The outlines are saved, read back, and compared with the masks at the fixations of the pictures that gave
no example. The crops come from where the model is in doubt, so those pictures are no random sample. In the last
scenario they are: the user is shown only a random half, and the other half is scored.
"""

import argparse
import os
import resource
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import distance_transform_edt
from sklearn.metrics import cohen_kappa_score as kappa

from analysis import (
    Example,
    Roi,
    Study,
    find_roi,
    found_roi,
    open_study,
    points_to_ask,
    points_to_check,
    remove_rois,
    save_study,
    saved_rois,
)
from analysis.content import features
from analysis.content.classifier import looked_at
from analysis.content.model import load_network
from analysis.study.rois.region import region_of

THINGS = ("face", "text", "food")
CLICKS, SCREENS = 5, 5
SEEDS = range(1000, 1020)  # One a user. The classifier's constants were chosen with seeds under 100.
# A name, the screens answered, the share of wrong answers, and whether the user sees only half of the pictures.
SCENARIOS = (
    ("5 clicks and 60 answers", SCREENS, 0.0, False),
    ("one answer in ten wrong", SCREENS, 0.1, False),
    ("5 clicks alone", 0, 0.0, False),
    ("60 answers from half of the pictures", SCREENS, 0.0, True),
)
TIMED_PICTURES, MANY_PICTURES = 20, 700


def is_inside(study: Study, rois: Sequence[Roi], points: pd.DataFrame) -> np.ndarray:
    inside, positions_px = np.zeros(len(points), bool), points[["x", "y"]].to_numpy()
    for name, rows in points.groupby("stimulus", observed=True).indices.items():
        if shapes := [roi.shape for roi in rois if roi.stimulus == name]:
            inside[rows] = region_of(shapes, study.stimuli[name]).holds(positions_px[rows])
    return inside


def centre_of(study: Study, mask: Roi) -> tuple[Example, int]:
    """Its deepest point, and its area."""
    region = region_of([mask.shape], study.stimuli[mask.stimulus])
    x_px, y_px = (np.arange(low, high) + 0.5 for low, high in zip(*region.bounds_px, strict=True))
    depth_px = distance_transform_edt(mask.shape.covers(x_px, y_px))
    row, column = np.unravel_index(depth_px.argmax(), depth_px.shape)
    return Example(mask.stimulus, float(x_px[column]), float(y_px[row])), region.area_px


def with_only(study: Study, pictures: Sequence[str]) -> Study:
    rows = study.fixations[study.fixations["stimulus"].isin(pictures)]
    rows = rows.assign(stimulus=rows["stimulus"].cat.remove_unused_categories())
    return Study(study.name, rows, {name: study.stimuli[name] for name in pictures})


def users_examples(
    seen: Study,
    masks: Sequence[Roi],
    centres: Sequence[tuple[Example, int]],
    screens: int,
    wrong: float,
    random: np.random.Generator,
) -> list[Example]:
    """A mask is clicked with a chance that grows with its width."""
    centres = [each for each in centres if each[0].stimulus in seen.stimuli]
    widths = np.sqrt([area for _, area in centres])
    examples = [
        centres[index][0] for index in random.choice(len(centres), CLICKS, False, widths / widths.sum())
    ]
    for _ in range(screens):
        points = points_to_ask(seen, examples)
        truth = is_inside(seen, masks, pd.DataFrame(points, columns=["stimulus", "x", "y"]))
        answers = truth ^ (random.random(len(points)) < wrong)
        examples += [Example(*point, bool(answer)) for point, answer in zip(points, answers, strict=True)]
    return examples


def accuracy(source: Study, folder: Path) -> None:
    study, names = save_study(source, folder / "study", rois=[]), list(source.stimuli)
    fixations = looked_at(study)
    for (title, screens, wrong, sees_half), thing in product(SCENARIOS, THINGS):
        masks = [roi for roi in saved_rois(source) if roi.name == thing]
        centres, truth = [centre_of(study, mask) for mask in masks], is_inside(study, masks, fixations)
        users = []
        for seed in SEEDS:
            random = np.random.default_rng(seed)
            seen = with_only(study, random.permutation(names)[::2].tolist()) if sees_half else study
            examples = users_examples(seen, masks, centres, screens, wrong, random)
            find_roi(study, thing, examples)
            found = is_inside(study, saved_rois(study), fixations)
            remove_rois(study, [thing])
            used = {*seen.stimuli} if sees_half else {each.stimulus for each in examples}
            is_new = ~fixations["stimulus"].isin(used).to_numpy()
            with_mask = len({roi.stimulus for roi in masks} - used)
            users.append([kappa(truth[is_new], found[is_new]), kappa(truth, found), with_mask])
        low, middle, high = np.percentile(users, (25, 50, 75), axis=0)
        print(
            f"{title}; {thing}: kappa {middle[0]:.3f} (quartiles {low[0]:.2f} to {high[0]:.2f}) on the pictures "
            f"without an example, of which {middle[2]:.0f} have a mask; {middle[1]:.3f} on all pictures",
            flush=True,
        )


@contextmanager
def timed(what: str, count: int = 1) -> Iterator[None]:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    yield
    wall_s, cpu_s = (time.perf_counter() - wall_s) / count, (time.process_time() - cpu_s) / count
    print(f"{what}: {wall_s:.3f} s, {cpu_s:.3f} s of CPU", flush=True)


def many_pictures(few: Study, folder: Path) -> Study:
    """Copies of the pictures and their gaze. Each is a file of its own, with its own copy of the features."""
    originals, stimuli, tables = list(few.stimuli.values()), {}, []
    for number in range(MANY_PICTURES):
        original = originals[number % len(originals)]
        assert original.picture
        picture = folder / f"{number}{original.picture.suffix}"
        picture.write_bytes(original.picture.read_bytes() + str(number).encode())
        stimuli[str(number)] = copy = replace(original, name=str(number), picture=picture)
        features.keep_grid(copy, features.patch_grid(original))
        tables.append(few.fixations[few.fixations["stimulus"] == original.name].assign(stimulus=copy.name))
    table = pd.concat(tables, ignore_index=True).astype({"stimulus": "category"})
    return save_study(Study("many", table, stimuli), folder / "many")


def speed(source: Study, folder: Path) -> None:
    os.environ["GAZEDIFF_CACHE"] = str(folder)
    few = with_only(source, list(source.stimuli)[:TIMED_PICTURES])
    with timed("Loading the libraries and the model"):
        load_network()
    with timed("Features, a picture", TIMED_PICTURES):
        features.make_features(few)
    plain, cosines = load_network(plain=True), []
    for stimulus in list(few.stimuli.values())[:3]:
        grids = plain(features.as_the_model_sees(stimulus)), features.patch_grid(stimulus).astype(np.float32)
        cosines.append(np.vecdot(*map(features.unit_length, grids)))
    print(f"Cosine with the plain path's patches: mean {np.mean(cosines):.4f}, least {np.min(cosines):.4f}")

    study, random = many_pictures(few, folder), np.random.default_rng(0)
    examples = [Example(*point) for point in looked_at(study).sample(CLICKS, random_state=0).to_numpy()]
    for screen in range(SCREENS + 1):
        with timed(f"Round {screen + 1} of answers, on {MANY_PICTURES} pictures"):
            points = points_to_ask(study, examples)
        examples += [Example(*point, random.random() < 0.5) for point in points]
    with timed(f"Outlining and saving {MANY_PICTURES} pictures"):
        found = find_roi(study, "thing", examples)
    with timed("Drawing the crops of the check"):
        points_to_check(study, "thing")
    with timed("Ranking the pictures, as after each correction"):
        assert found_roi(study, "thing").least_certain
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{len(found.rois):,} shapes. The whole run, with the model, took at most {peak_gb:.2f} GB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("accuracy", "speed"))
    parser.add_argument("study", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        {"accuracy": accuracy, "speed": speed}[arguments.mode](open_study(arguments.study), Path(scratch))
