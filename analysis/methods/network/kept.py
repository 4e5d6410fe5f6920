"""Trained networks in the study. Each is found by its own training data, so other images' changes leave it alone."""

import hashlib
from contextlib import suppress
from dataclasses import replace

from analysis._base.records import record_from
from analysis.methods.compare.holdout import Split
from analysis.methods.network.inference import NetworkFit
from analysis.methods.network.settings import NetworkSettings
from analysis.migrations import format_1_network_name, format_1_networks, upgraded_scores
from analysis.pipeline.request import without_defaults
from analysis.pipeline.store import Store, key_of
from analysis.question.comparison import Comparison
from analysis.question.selection import select
from analysis.study.model import Study
from analysis.study.viewings import TRIAL_COLUMNS

Recipe = tuple[Comparison, NetworkSettings, int]  # the last is the seed
_NAME, _VERSION = "network", 1
_FOLDER = "alexnet"


class KeptNetworks:
    def __init__(self, study: Study) -> None:
        self._study, self._store = study, Store(study, permanent_folder=_FOLDER)

    def key(self, split: Split, settings: NetworkSettings, seed: int) -> str:
        image = split.image
        arrays = (image.position_px, image.trial, image.cells - 1 - image.cell, split.is_held_out)
        data = hashlib.sha256(b"".join(each.astype(float).tobytes() for each in arrays)).hexdigest()
        picture = image.stimulus.name, image.stimulus.width_px, image.stimulus.height_px, image.degree_px
        return key_of(_NAME, _VERSION, without_defaults(settings), seed, picture, data)

    def load(
        self, split: Split, comparison: Comparison, settings: NetworkSettings, seed: int
    ) -> NetworkFit | None:
        fit = self._store.load(self.key(split, settings, seed), NetworkFit)
        if fit is None and (fit := self._of_format_1(split, comparison, settings, seed)):
            self.save(split, fit)
        return fit and replace(
            fit, scores=upgraded_scores(fit.scores), control_scores=upgraded_scores(fit.control_scores)
        )

    def save(self, split: Split, fit: NetworkFit) -> None:
        label = without_defaults((fit.comparison, fit.settings, fit.seed))
        self._store.save(self.key(split, fit.settings, fit.seed), fit, label)

    def recipes(self) -> list[Recipe]:
        recipes: list[Recipe] = []
        for label in self._store.labels(_NAME).values():
            with suppress(ValueError):
                recipes.append(record_from(label, Recipe))  # type: ignore[arg-type]
        recipes += [(fit.comparison, fit.settings, fit.seed) for fit in self._old_fits()]
        return list(dict.fromkeys(recipes))

    def _of_format_1(
        self, split: Split, comparison: Comparison, settings: NetworkSettings, seed: int
    ) -> NetworkFit | None:
        # Its scores are in the order of format 1's trials, which only these columns told apart.
        has_same_trials = {*self._study.viewing_columns} <= {*TRIAL_COLUMNS, comparison.factor}
        if comparison.time_from or not has_same_trials:
            return None
        asked = replace(comparison, levels=select(self._study, comparison).term.levels, against=())
        name = format_1_network_name(
            self._study.fingerprint, asked, settings, seed, split.image.stimulus.name
        )
        return next((fit for fit in self._old_fits(name) if len(fit.scores) == len(split.image.trial)), None)

    def _old_fits(self, name: str = "*") -> list[NetworkFit]:
        fits = []
        for record in format_1_networks(list(self._store.folders()), name):
            with suppress(ValueError, EOFError):
                fits.append(record_from(record, NetworkFit))
        return fits
