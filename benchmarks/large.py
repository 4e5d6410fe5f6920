"""Large simulated studies, as files to import."""

import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from analysis import Ellipse, Roi, Viewers, simulate_study
from analysis.simulation.demo import demo_scenes
from analysis.simulation.gaze import Scene
from analysis.study.rois.entries import rois_to_json

_DEMO_PX, _DEMO_PX_PER_DEGREE = (1024, 768), 36


@dataclass(frozen=True)
class Size:
    viewers: Viewers
    images: int = 200
    rois: int = 1
    picture_px: tuple[int, int] = _DEMO_PX
    roi_radii_px: tuple[int, int] = (90, 70)  # on a picture of the demo's size
    names_each_roi: bool = False  # Otherwise all images share their ROIs' names.
    picture_format: str = ""  # of the files in `pictures`, if there are any
    seen_by_each: int = 0  # Then each person sees this many images, once, and the levels are kinds of image.

    @property
    def px_per_degree(self) -> float:
        return _DEMO_PX_PER_DEGREE * self.picture_px[0] / _DEMO_PX[0]


# Each gives a participant about 20 fixations on an image, so 500 people and 200 images make 2 million.
_WITHIN = Viewers(500, repetitions=1, viewing_ms=3_300)
_REPEATS = Viewers(500, repetitions=2, viewing_ms=1_700)
SIZES = {
    "large": Size(_WITHIN),
    "five-rois": Size(_WITHIN, rois=5),
    "fewer-people": Size(replace(_WITHIN, participants=50)),
    "fewer-images": Size(_WITHIN, images=20),
    "groups": Size(Viewers(group_sizes=(250, 250), repetitions=1, viewing_ms=6_600)),
    "repeats": Size(_REPEATS),
    "repeats-20": Size(_REPEATS, images=20),
    "many-images": Size(replace(_WITHIN, participants=30), images=1_000),
    "photographs": Size(
        replace(_WITHIN, participants=30), images=40, picture_px=(6_000, 4_000), roi_radii_px=(450, 350)
    ),
    "many-people": Size(replace(_WITHIN, participants=4_000), seen_by_each=10),
    "700-pictures": Size(replace(_WITHIN, participants=15), images=700, picture_format="jpg"),
    "5000-images": Size(replace(_WITHIN, participants=16), images=5_000),
    "tall-pictures": Size(
        replace(_WITHIN, participants=30), images=6, picture_px=(1_920, 12_000), picture_format="png"
    ),
    "300-names": Size(replace(_WITHIN, participants=30), images=60, rois=5, names_each_roi=True),
}


def _write(folder: Path, size: Size) -> None:
    demo = demo_scenes()
    scenes = [demo[number % len(demo)] for number in range(size.images)]
    scenes = [
        replace(scene, stimulus=replace(scene.stimulus, name=f"{scene.stimulus.name}-{number}"))
        for number, scene in enumerate(scenes)
    ]
    across, down = size.picture_px[0] / _DEMO_PX[0], size.picture_px[1] / _DEMO_PX[1]
    radii_px = size.roi_radii_px[0] * across, size.roi_radii_px[1] * down
    table = _in_sets(scenes, size) if size.seen_by_each else simulate_study(scenes, size.viewers).fixations
    rois = [
        Roi(
            scene.stimulus.name,
            f"{scene.stimulus.name}-{number}" if size.names_each_roi else f"roi{number}",
            Ellipse(x_px * across, y_px * down, *radii_px),
        )
        for scene in scenes
        for number, (x_px, y_px) in enumerate(
            [(scene.target.x_px, scene.target.y_px), (250, 200), (750, 200), (250, 550), (750, 550)][
                : size.rois
            ]
        )
    ]
    folder.mkdir(parents=True)
    table.assign(x=(table["x"] * across).round(1), y=(table["y"] * down).round(1)).to_csv(
        folder / "simulated.csv", index=False
    )
    (folder / "rois.json").write_text(rois_to_json(rois))
    if size.picture_format:
        _write_pictures(folder / "pictures", [scene.stimulus.name for scene in scenes], size)


def _in_sets(scenes: list[Scene], size: Size) -> pd.DataFrame:
    """Groups of 20 people, each of which sees its own random set of the images."""
    rng, tables = np.random.default_rng(0), []
    level_of = {scene.stimulus.name: size.viewers.levels[index % 2] for index, scene in enumerate(scenes)}
    for group in range(size.viewers.participants // 20):
        own = [scenes[index] for index in rng.choice(len(scenes), size.seen_by_each, replace=False)]
        table = simulate_study(own, replace(size.viewers, group_sizes=(10, 10)), seed=group).fixations
        tables.append(table.assign(participant=f"G{group}" + table["participant"].astype(str)))
    table = pd.concat(tables)
    return table.assign(**{size.viewers.factor: table["stimulus"].map(level_of)})


def _write_pictures(folder: Path, names: list[str], size: Size) -> None:
    """The demo's in turn, with a photograph's grain."""
    folder.mkdir()
    grain, files = Image.effect_noise(size.picture_px, 40).convert("RGB"), []
    with tempfile.TemporaryDirectory() as drawn:
        for scene, name in zip(demo_scenes(Path(drawn)), names, strict=False):
            files.append(folder / f"{name}.{size.picture_format}")
            picture = Image.open(str(scene.stimulus.picture)).convert("RGB").resize(size.picture_px)
            Image.blend(picture, grain, 0.1).save(files[-1], compress_level=1)
    for name, file in zip(names[len(files) :], cycle(files)):
        shutil.copy(file, folder / f"{name}.{size.picture_format}")


def written(folder: Path, name: str) -> Path:
    """The folder of this study's `simulated.csv` and `rois.json`."""
    if not (folder / name).exists():
        with ProcessPoolExecutor(1) as pool:  # A command's peak memory starts from this process's.
            pool.submit(_write, folder / name, SIZES[name]).result()
    return folder / name
