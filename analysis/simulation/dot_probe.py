"""The third demo: a simulated dot-probe study with random pairs of faces, and a known bias towards threat."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from analysis.importing.importer import study_from_table
from analysis.simulation.canvas import Canvas
from analysis.study.folder import save_study
from analysis.study.model import Study
from analysis.study.rois.shapes import EVERY_IMAGE, Rectangle, Roi

WIDTH_PX, HEIGHT_PX, PX_PER_DEGREE = 800, 450, 30
SLOTS = {"left": Rectangle(200, 225, 110, 140), "right": Rectangle(600, 225, 110, 140)}
ROIS = tuple(
    Roi(EVERY_IMAGE, side, box, contents="threat=threat_side; neutral") for side, box in SLOTS.items()
)
# How much longer a group dwells on the threatening face than on the neutral one, of `ON_FACES_MS` on both.
BIAS_MS = {"anxious": 300.0, "control": 0.0}
ON_FACES_MS = 1_500

_LOOKS, _SACCADE_MS = 6, 35
_PERSONAL_SD_MS, _FACE_SD_MS = 90, 30  # of the bias
_LEFT_LEAD = 0.2  # The first look favours the left face, whichever that is.
_BACKGROUND = "#d9dde1"
_SKINS = ("#f2cfb0", "#d9a679", "#a9744f", "#7a4f33")
_HAIRS = ("#2b2118", "#8a5a2b", "#b9b9b9")


def dot_probe_table(
    people: int = 40, trials: int = 48, faces: int = 12, bias_ms: dict[str, float] = BIAS_MS, seed: int = 0
) -> pd.DataFrame:
    """The plain table. Each trial pairs one of the angry faces with one of the neutral ones, on random sides."""
    rng = np.random.default_rng(seed)
    person, number = np.divmod(np.arange(people * trials), trials)
    group = person % len(bias_ms)
    angry, neutral = rng.integers(faces, size=(2, len(person)))
    is_left = rng.permuted(np.tile(np.arange(trials) % 2 == 0, (people, 1)), axis=1).ravel()
    own_ms = np.array(list(bias_ms.values()))[group] + rng.normal(0, _PERSONAL_SD_MS, people)[person]
    own_ms += rng.normal(0, _FACE_SD_MS, faces)[angry]

    # A look goes to the threat with a chance of p, so the expected bias is (2p - 1) times the time on the faces.
    on_threat = (1 + own_ms / ON_FACES_MS) / 2
    on_left = np.where(is_left, on_threat, 1 - on_threat)[:, None] + _LEFT_LEAD * (np.arange(_LOOKS) == 0)
    x_px = np.where(rng.random(on_left.shape) < on_left, SLOTS["left"].cx, SLOTS["right"].cx)
    x_px = np.column_stack([np.full(len(person), WIDTH_PX / 2), x_px])  # Each trial begins on the cross.
    on_faces_ms = ON_FACES_MS * rng.dirichlet(np.full(_LOOKS, 10), len(person))
    on_cross_ms = rng.uniform(190, 270, people)[person] * rng.lognormal(0, 0.15, len(person))
    duration_ms = np.column_stack([on_cross_ms, on_faces_ms]).round()
    onset_ms = (duration_ms + _SACCADE_MS).cumsum(axis=1) - duration_ms - _SACCADE_MS

    names = [
        np.char.add(kind, (each + 1).astype(str)) for kind, each in (("angry", angry), ("neutral", neutral))
    ]
    left, right = np.where(is_left, names, names[::-1])
    labels = pd.DataFrame(
        {
            "participant": np.char.add("S", (person + 1).astype(str)),
            "group": np.array(list(bias_ms))[group],
            "trial": number + 1,
            "stimulus": np.char.add(np.char.add(left, "-"), right),
            "threat_side": np.where(is_left, "left", "right"),
        }
    )
    return (
        labels.loc[labels.index.repeat(_LOOKS + 1)]
        .assign(
            x=rng.normal(x_px, 25).round(1).ravel(),
            y=rng.normal(HEIGHT_PX / 2, 32, x_px.shape).round(1).ravel(),
            onset=onset_ms.ravel(),
            duration=duration_ms.ravel(),
        )
        .reset_index(drop=True)
    )


def save_dot_probe_demo(folder: Path) -> Study:
    """It goes through the import, as a user's table would."""
    table = dot_probe_table()
    with tempfile.TemporaryDirectory() as pictures:
        _draw(table["stimulus"].unique().tolist(), Path(pictures))
        study = study_from_table(
            table, name="Dot probe (simulated)", stimuli=Path(pictures), px_per_degree=PX_PER_DEGREE
        )
        return save_study(replace(study, simulated=True), folder, ROIS)


def _draw(displays: list[str], folder: Path) -> None:
    """Each face is drawn once, in both slots, and a display takes half of two such pictures."""
    faces = dict.fromkeys(face for display in displays for face in display.split("-"))
    twice = {face: _in_both_slots(face).finished() for face in faces}
    left_half = (0, 0, WIDTH_PX // 2, HEIGHT_PX)
    for display in displays:
        left, right = display.split("-")
        picture: Image.Image = twice[right].copy()
        picture.paste(twice[left].crop(left_half), left_half)
        picture.save(folder / f"{display}.jpg", quality=85)


def _in_both_slots(face: str) -> Canvas:
    canvas = Canvas(WIDTH_PX, HEIGHT_PX)
    canvas.box(_BACKGROUND, 0, 0, WIDTH_PX, HEIGHT_PX)
    with canvas.at(WIDTH_PX / 2, HEIGHT_PX / 2):
        canvas.line("#22303c", 3, -10, 0, 10, 0)
        canvas.line("#22303c", 3, 0, -10, 0, 10)
    number, frown = int("".join(filter(str.isdigit, face))), 14 * face.startswith("angry")
    for box in SLOTS.values():
        with canvas.at(box.cx, box.cy):
            canvas.oval(_HAIRS[number % len(_HAIRS)], 0, -22, 98, 108)
            canvas.oval(_SKINS[number % len(_SKINS)], 0, 12, 88, 112)
            for side in (-1, 1):
                canvas.oval("#ffffff", 34 * side, -12, 17, 10)
                canvas.oval("#22303c", 34 * side, -12, 7)
                canvas.line("#2b2118", 6, 54 * side, -36 - frown / 2, 14 * side, -36 + frown)
            canvas.line("#5b3a29", 3, 0, 2, -8, 32, 6, 34)
            canvas.line("#7d2b2b", 6, -32, 68 + frown, -14, 68, 14, 68, 32, 68 + frown)
    return canvas
