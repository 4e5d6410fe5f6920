"""Every score of every map, for a scan's fixations and trials. Nothing is worked out until it is asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis._base.progress import Reporter, silent
from analysis.methods.measures.scan import Scan
from analysis.methods.salience.blurred import Blurred, Ceiling
from analysis.methods.salience.densities import Densities, Fitted
from analysis.question.salience.gaze import CELLS, GazeOnPictures
from analysis.question.salience.maps import CENTRE, PEOPLE
from analysis.question.salience.values import MapValues, map_values


@dataclass(frozen=True, eq=False)
class MapScores:
    of_fixations: Floats  # of those on the picture
    of_trials: Floats


def gaze_of(scan: Scan) -> GazeOnPictures:
    is_on = scan.on_picture
    return GazeOnPictures.of(scan.study, scan.trial_id, scan.trial[is_on], scan.position_px[is_on])


class MapScorer:
    """Scores maps against gaze. Where levels are compared, `level` gives each fixation's."""

    def __init__(self, gaze: GazeOnPictures, level: Ints | None = None, report: Reporter = silent) -> None:
        self.gaze, self._report = gaze, report
        self._level = 0 * gaze.trial if level is None else level
        self._blurred, self._densities = Blurred(gaze), Densities(gaze)
        self._values: dict[str, MapValues] = {}
        self._fitted: dict[frozenset[str], Fitted] = {}

    def scores(self, score: str, name: str) -> MapScores:
        """One score of the map that is named, or of `PEOPLE`. It is 'value', 'nss', 'auc', 'sauc', 'cc' or 'ig'."""
        gaze = self.gaze
        if not len(gaze.trial):
            return MapScores(np.zeros(0), np.full(gaze.trials, np.nan))
        if score == "cc":
            blurred = self._blurred
            covariances = self._ceiling.covariance if name == PEOPLE else blurred.covariances(self.grid(name))
            return MapScores(*blurred.correlations(covariances))
        if score == "ig":
            values = self._gains(name)
        else:
            values = getattr(self._ceiling if name == PEOPLE else self._of_map(name), score)
        return MapScores(values, gaze.by_trial(values))

    def grid(self, name: str) -> Floats:
        """(pictures, cells) the map, standardised."""
        return self._of_map(name).grid

    def bits(self, *names: str) -> Floats:
        """(pictures, cells) by how much these maps together raise the log2 of the centre's density."""
        return self.fitted(*names).bits - self._densities.centre

    def fitted(self, *names: str) -> Fitted:
        if (key := frozenset(names)) not in self._fitted:
            self._fitted[key] = self._densities.with_maps([self.grid(name) for name in sorted(key)])
        return self._fitted[key]

    def at_fixations(self, maps: Floats) -> Floats:
        """(fixations,) the value of (pictures, cells) maps at each fixation."""
        return maps[self.gaze.picture, self.gaze.cell].astype(float)

    @property
    def centre_bits(self) -> Floats:
        """(fixations,) the centre's own gain, over gaze that is spread evenly."""
        return self.at_fixations(self._densities.centre) + np.log2(CELLS)

    def _gains(self, name: str) -> Floats:
        if name == CENTRE:
            return np.where(np.isnan(self.centre_bits), np.nan, 0.0)
        if name == PEOPLE:
            return self._densities.bits_of_people(self._ceiling.density)
        return self.at_fixations(self.bits(name))

    def _of_map(self, name: str) -> MapValues:
        if name not in self._values:
            self._values[name] = map_values(self.gaze, name, self._report)
        return self._values[name]

    @cached_property
    def _ceiling(self) -> Ceiling:
        return self._blurred.ceiling(self._level, self._report)
