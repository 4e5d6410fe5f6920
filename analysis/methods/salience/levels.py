"""Whether a map predicts gaze better in one level, beyond what the levels' own centre bias gives it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from analysis._base.arrays import Floats
from analysis.methods.measures.areas import Areas
from analysis.methods.measures.measure import Measure
from analysis.methods.measures.request import MeasuresRequest
from analysis.methods.measures.result import Key, Measures, Wait
from analysis.methods.measures.scan import Scan
from analysis.methods.salience.scorer import MapScorer, gaze_of
from analysis.question.design import Design
from analysis.question.salience.gaze import over_other_pictures
from analysis.question.salience.maps import CENTRE, called

_EXCESS = "excess_nss"
_EXCESS_RULE = (
    "The map's NSS on the grid, less that of the same person's fixations on other pictures in the same level, or "
    "everyone's if that person has none."
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LevelScores(Measures):
    def definition(self, key: Key) -> Measure:
        score, _, name = key.measure.partition(":")
        if score != _EXCESS:
            return super().definition(key)
        return Measure(f"Excess NSS of {called(name)}", "", _EXCESS_RULE, is_signed=True)


@dataclass(frozen=True, kw_only=True, repr=False)
class LevelsRequest(MeasuresRequest):
    """A part of the salience request, and never stored by itself.

    grids: for each map and image, its standardised values on the grid.
    """

    grids: Any = field(default=None, compare=False)

    result_type = LevelScores

    def columns(
        self, design: Design, areas: Areas, versus: Sequence[str], scan: Scan | None = None
    ) -> tuple[dict[Key, Floats], list[Wait]]:
        scorer = MapScorer(gaze := gaze_of(scan or Scan.of_design(design)))
        columns, plain = {}, [CENTRE]
        if len(gaze.stimuli) == 1:  # There are no other pictures to take the person's usual gaze from.
            plain[:0] = self.grids
        else:
            for name, by_image in self.grids.items():
                maps = np.array([by_image[each.name] for each in gaze.stimuli])
                columns[f"{_EXCESS}:{name}"] = over_other_pictures(gaze, maps, design.cell[gaze.trial])
        columns |= {f"nss:{name}": scorer.scores("nss", name).of_trials for name in plain}
        tested = {name: values for name, values in columns.items() if name not in self.comparison.adjust}
        return {Key(name): values for name, values in (tested or columns).items()}, []
