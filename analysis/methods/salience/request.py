"""Scoring maps against gaze, between the centre's floor and other people's ceiling."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self, cast

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError, listed
from analysis._base.progress import Progress, Reporter
from analysis._base.setting import Setting
from analysis._base.words import counted
from analysis.inference.shuffles import DEFAULT_SHUFFLES
from analysis.methods.curves import Cells, by_number
from analysis.methods.describing.estimates import MeanModels
from analysis.methods.measures.saccades import fixation_numbers
from analysis.methods.salience.gains import gains_of
from analysis.methods.salience.levels import LevelScores, LevelsRequest
from analysis.methods.salience.measures import SCORES
from analysis.methods.salience.result import LEAST_SHARE_OF_TRIALS, MapScore, Salience
from analysis.methods.salience.scorer import MapScorer, gaze_of
from analysis.pipeline.modelled import bounded
from analysis.pipeline.request import Request
from analysis.question.comparison import Comparison
from analysis.question.design import Design
from analysis.question.salience.gaze import GazeOnPictures
from analysis.question.salience.maps import (
    CENTRE,
    EDGES,
    PEOPLE,
    content_of,
    has_map,
    map_names,
    maps_named,
)
from analysis.study.model import Study

_BOUNDS = {"auc": (0.0, 1.0), "sauc": (0.0, 1.0), "cc": (-1.0, 1.0)}


def salience(
    study: Study,
    comparison: Comparison,
    *,
    maps: Sequence[str] = (),
    shuffles: int = DEFAULT_SHUFFLES,
    seed: int = 0,
    report: Reporter | None = None,
) -> Salience:
    """Score how well each salience map predicts gaze, beside the picture's centre and other people's gaze.

    It also tests what each map adds to the centre. By default it takes 'edges' and all the maps that `add_maps` has
    saved.

    Parameters
    ----------
    {SalienceRequest}
    comparison
        The fixations that count, so `Comparison()` takes all. With a factor or a slope, it is also tested whether a
        map predicts gaze better in one level.

    Returns
    -------
    Salience
        The scores of each map, and its gains.

    Examples
    --------
    >>> import numpy as np
    >>> upper_left = np.outer(np.linspace(1, 0, 30), np.linspace(1, 0, 40))
    >>> with_map = add_maps(save_study(study, "copy"), "corner", dict.fromkeys(study.stimuli, upper_left))
    >>> salience(with_map, Comparison(), maps=["corner"]).table["map"].tolist()
    ['corner', 'centre', 'people']
    """
    request = SalienceRequest(comparison=comparison, maps=tuple(maps), shuffles=shuffles, seed=seed)
    return request.run(study, report)


@dataclass(frozen=True, kw_only=True, repr=False)
class SalienceRequest(Request[Salience]):
    """The settings of one run of `salience`.

    Parameters
    ----------
    {SalienceRequest}

    Examples
    --------
    >>> SalienceRequest(comparison=Comparison(), maps=["centre"]).run(study).table["map"].tolist()
    ['centre', 'people']
    """

    maps: Annotated[
        tuple[str, ...],
        Setting(
            "score only the maps that are named",
            flag="--map",
            value_name="NAME",
            label="Only these maps",
            unset="All",
        ),
    ] = ()

    name = "salience"
    title = "Salience"
    result_type = Salience

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(maps=tuple(dict.fromkeys(name.lower() for name in self.maps)))

    def suits(self, study: Study) -> bool:
        return bool(study.maps)

    def completed(self, study: Study) -> Self:
        known = map_names(study)
        if unknown := [name for name in self.maps if name not in (*known, PEOPLE)]:
            raise GazediffError(f"The study has no map {listed(unknown)}. It has {listed(known, 20)}.")
        return replace(self, maps=tuple(name for name in known if name in (*(self.maps or known), CENTRE)))

    def data_of(self, study: Study) -> object:
        names = [*self.completed(study).maps, *maps_named(study, str(self.comparison.adjust))]
        return study.fingerprint, content_of(study, names)

    def assumptions(self, study: Study) -> object:
        return sorted(study.roles.items()) if self.comparison.has_term else None

    def compute(self, study: Study, report: Reporter) -> Salience:
        cells = Cells(study, self.comparison)
        selection, gaze = cells.selection, gaze_of(cells.scan)
        names, notes = self._scorable(gaze)
        scorer = MapScorer(gaze, cells.cell[gaze.trial], report)
        trials = selection.trials
        models = MeanModels(Design(selection, cells.term, trials.assign(image=trials["stimulus"])))
        scores, by_trial = _scored(scorer, [*names, CENTRE, PEOPLE], cells, models, report)
        has_others = len(gaze.stimuli) > 1
        gains, differences = gains_of(scorer, names if has_others else [], models, report)
        if alone := sum(len(np.unique(gaze.person[rows])) == 1 for rows in gaze.rows):
            notes.append(
                f"Other people's scores leave out {counted(alone, 'image')} that only one person saw."
            )
        return Salience(
            fixations=selection.counts(),
            notes=(*selection.notes, *notes),
            term=cells.term,
            scores=tuple(scores),
            gains=tuple(gains),
            differences=tuple(differences),
            centre_bits=models.estimate(gaze.by_trial(scorer.centre_bits)).value if has_others else None,
            trial_id=cells.scan.trial_id,
            values=by_trial,
            steps=tuple(models.steps),
            tested=self._levels(scorer, names, report) if self.comparison.has_term else None,
        )

    def _scorable(self, gaze: GazeOnPictures) -> tuple[list[str], list[str]]:
        """The maps that every picture has, and notes on the rest.

        Scores on different pictures could not be compared.
        """
        names, notes = [], []
        for name in self.completed(gaze.study).maps[:-1]:
            lacking = [each.name for each in gaze.stimuli if not has_map(gaze.study, name, each)]
            if not lacking:
                names.append(name)
            elif name != EDGES:
                raise GazediffError(
                    f"The '{name}' map of image {listed(lacking)} is missing. Add the maps again with it, or leave "
                    "the image out with a filter."
                )
            else:
                notes.append(f"Edge density is left out, since image {listed(lacking)} has no picture.")
        return names, notes

    def _levels(self, scorer: MapScorer, names: Sequence[str], report: Reporter) -> LevelScores:
        images = [each.name for each in scorer.gaze.stimuli]
        grids = {name: dict(zip(images, scorer.grid(name), strict=True)) for name in names}
        shared = {name: getattr(self, name) for name in ("comparison", "shuffles", "seed")}
        return cast(
            LevelScores, LevelsRequest(rois=(), grids=grids, **shared).compute(scorer.gaze.study, report)
        )


def _scored(
    scorer: MapScorer, names: Sequence[str], cells: Cells, models: MeanModels, report: Reporter
) -> tuple[list[MapScore], Floats]:
    """Each score that some trial has, and the (trials, scores) values behind them."""
    trial, number = scorer.gaze.trial, fixation_numbers(cells.scan)[cells.scan.on_picture]
    everyone, found, columns = cells.together(), [], []
    asked = [(name, score) for name in names for score in SCORES]
    for done, (name, score) in enumerate(asked):
        report(Progress("Scoring the maps", done, len(asked)))
        own = scorer.scores(score, name)
        if np.isnan(own.of_trials).all():
            continue
        bounds = _BOUNDS.get(score, (-np.inf, np.inf))
        mean = models.estimate(own.of_trials)
        curves = [
            by_number(each, trial, number, own.of_fixations, *bounds, LEAST_SHARE_OF_TRIALS)
            for each in ([everyone, cells] if cells.term.column else [everyone])
        ]
        mean = replace(mean, ci=bounded(mean.value, mean.ci, bounds))
        found.append(MapScore(name, score, mean, *curves))
        columns.append(own.of_trials)
    return found, np.column_stack(columns).astype(np.float32)
