"""The overall answer, taken on simulated studies in which one image has a planted effect."""

import math
from collections import deque
from dataclasses import replace

from analysis._base.progress import silent
from analysis.checking.planting import PlantedEffect, Redrawn
from analysis.inference.shuffles import Shuffles
from analysis.inference.verdicts import Test
from analysis.methods.compare.parts import Parts, Piece, pieces_of
from analysis.methods.compare.request import overall
from analysis.pipeline.run import Run

# Drawing all the other images afresh for each study would take this many times as long.
_STUDIES_AN_IMAGE_SERVES = 10


class Simulation:
    """Studies of `images` images that are all drawn like this one."""

    def __init__(self, redrawn: Redrawn, effect: PlantedEffect, images: int, shuffles: Shuffles) -> None:
        self._redrawn, self._effect = redrawn, effect
        self._run = Run(redrawn.design, shuffles, silent)
        schemes = self._run.schemes()
        self._whom = list(schemes)
        self._questions = [(scheme, False) for scheme in schemes.values()]
        self._rng = shuffles.generator("planting")
        self._others = deque((self._pieces(0) for _ in range(images - 1)), images - 1)

    def _pieces(self, size: float) -> list[Piece | None]:
        return pieces_of(self._questions, self._redrawn.image(replace(self._effect, size=size), self._rng))

    def headline(self, size: float) -> Test:
        """Simulate one more study, with an effect of this size, and give its overall test."""
        renewed = math.ceil(len(self._others) / _STUDIES_AN_IMAGE_SERVES)
        self._others.extend(self._pieces(0) for _ in range(renewed))
        parts = [Parts(*question) for question in self._questions]
        for pieces in (self._pieces(size), *self._others):
            for gatherer, piece in zip(parts, pieces, strict=True):
                if piece:
                    gatherer.add(piece)
        for gatherer in parts:
            gatherer.finish()
        return self._run.test(overall(dict(zip(self._whom, parts, strict=True))))
