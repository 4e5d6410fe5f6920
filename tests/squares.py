"""Simulated gaze on pictures of coloured squares, whose kinds the `colour_network` fixture can find."""

import numpy as np
import pandas as pd
from PIL import Image

from analysis import Stimulus, Study, find_kinds
from analysis.study.columns import typed_table

SIDE_PX, PEOPLE, PICTURES, FIXATIONS = 160, 16, 10, 12
COLOURS = {"red": (220, 30, 30), "green": (30, 200, 30), "blue": (30, 30, 220)}
# Each group's chances of looking at each colour.
EVEN, MORE_RED = [(1 / 3, 1 / 3, 1 / 3)] * 2, [(0.55, 0.2, 0.25), (0.25, 0.35, 0.4)]
CORNERS_PX = np.array([(30, 30), (130, 30), (30, 130), (130, 130)])


def draw(path, places_px, ground=100):
    picture = Image.new("RGB", (SIDE_PX, SIDE_PX), (ground,) * 3)
    for (x, y), colour in zip(places_px.tolist(), COLOURS.values(), strict=True):
        picture.paste(colour, (x - 20, y - 20, x + 20, y + 20))
    picture.save(path)


class Squares:
    """Each picture has a square of each colour, in corners by chance. The red one may be in the centre instead."""

    def __init__(self, folder, is_red_central=False):
        rng = np.random.default_rng(0)
        self.places_px = np.array([rng.permutation(CORNERS_PX)[:3] for _ in range(PICTURES)])
        if is_red_central:
            self.places_px[:, 0] = SIDE_PX // 2
        self.stimuli = {}
        for index, places_px in enumerate(self.places_px):
            draw(folder / f"{index}.png", places_px, 100 + index)
            self.stimuli[f"s{index}"] = Stimulus(f"s{index}", SIDE_PX, SIDE_PX, folder / f"{index}.png")
        self.kinds = None
        self.kinds = find_kinds(self.study(), 3).kinds

    def study(self, chances=EVEN, noise_in_a_px=4, seed=0):
        """Two groups, a and b. People have their own tastes, around those of their group."""
        rng = np.random.default_rng(seed)
        person, picture = np.divmod(np.arange(PEOPLE * PICTURES).repeat(FIXATIONS), PICTURES)
        is_a = person % 2 == 0
        tastes = np.array([rng.dirichlet(100 * np.array(each)) for each in chances * (PEOPLE // 2)])
        colour = (rng.random((len(person), 1)) > tastes.cumsum(axis=1)[person, :2]).sum(axis=1)
        noise_px = np.where(is_a, noise_in_a_px, 4)[:, None]
        x, y = rng.normal(self.places_px[picture, colour], noise_px).clip(1, SIDE_PX - 1).T
        rows = pd.DataFrame({"participant": person, "stimulus": np.array(list(self.stimuli))[picture]})
        rows = rows.assign(condition=np.where(is_a, "a", "b"), x=x, y=y)
        return Study("squares", typed_table(rows), self.stimuli, 5, simulated=True, kinds=self.kinds)
