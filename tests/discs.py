"""Simulated gaze on six pictures, each with an orange and a blue disc. All but the last also have a red one."""

import math

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

from analysis import Stimulus, Study
from analysis.study.columns import typed_table

RADIUS_PX = 36
RED_PX = {"p0": (60, 60), "p1": (250, 70), "p2": (150, 50), "p3": (90, 75), "p4": (270, 45)}
OTHERS_PX = {"#e08020": (160, 180), "blue": (50, 190)}
CLICKS = [("p0", 60, 60), ("p1", 250, 70)]


def is_red(picture, x, y):
    return picture in RED_PX and math.dist((x, y), RED_PX[picture]) < RADIUS_PX


def disc_study(folder):
    rng, stimuli, rows = np.random.default_rng(0), {}, []
    for number, name in enumerate([*RED_PX, "p5"]):
        centres_px = OTHERS_PX | ({"red": RED_PX[name]} if name in RED_PX else {})
        picture = Image.new("RGB", (320, 240), (90, 140 + number, 90))
        for colour, centre_px in centres_px.items():
            ImageDraw.Draw(picture).circle(centre_px, RADIUS_PX, colour)
        picture.save(folder / f"{name}.png")
        stimuli[name] = Stimulus(name, 320, 240, folder / f"{name}.png")
        for person in range(8):
            points_px = rng.normal(rng.choice(list(centres_px.values()), 12), 22).clip(1, (319, 239)).round(1)
            rows += [(f"P{person}", name, ("quiet", "noisy")[person % 2], x, y) for x, y in points_px]
    table = pd.DataFrame(rows, columns=["participant", "stimulus", "condition", "x", "y"])
    return Study("discs", typed_table(table), stimuli, simulated=True)
