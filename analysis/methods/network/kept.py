"""Trained networks in the study. Each is found by its own training data, so other images' changes leave it alone."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis._base.cache import private_folder
from analysis._base.records import record_from
from analysis.methods.compare.holdout import Split
from analysis.methods.network.inference import NetworkFit
from analysis.methods.network.settings import NetworkSettings
from analysis.pipeline.request import without_defaults
from analysis.pipeline.store import RESULTS_FOLDER, Store, key_of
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
        # Format 1 kept the evidence for the first of two levels, from -1 to 1.
        if fit and fit.scores.ndim == 1:
            scores, control = (
                np.array([1 + each, 1 - each]) / 2 for each in (fit.scores, fit.control_scores)
            )
            return replace(fit, scores=scores, control_scores=control)
        return fit

    def save(self, split: Split, fit: NetworkFit) -> None:
        label = without_defaults((fit.comparison, fit.settings, fit.seed))
        self._store.save(self.key(split, fit.settings, fit.seed), fit, label)

    def recipes(self) -> list[Recipe]:
        recipes: list[Recipe] = []
        for label in self._store.labels(_NAME).values():
            with suppress(ValueError):
                recipes.append(record_from(label, Recipe))  # type: ignore[arg-type]
        old = (path for folder in self._old_folders() for path in folder.glob("alexnet-*.json"))
        recipes += [
            (fit.comparison, fit.settings, fit.seed) for fit in filter(None, map(_read_format_1, old))
        ]
        return list(dict.fromkeys(recipes))

    def _old_folders(self) -> list[Path]:
        folders = list(self._store.folders())
        with suppress(OSError):
            folders += [private_folder(RESULTS_FOLDER) / _FOLDER] if folders else []
        return folders

    def _of_format_1(
        self, split: Split, comparison: Comparison, settings: NetworkSettings, seed: int
    ) -> NetworkFit | None:
        """Format 1 named a network by the whole study's fingerprint and its settings' `repr`."""
        if comparison.time_from:
            return None
        comparison = replace(comparison, levels=select(self._study, comparison).term.levels, against=())
        names = ("factor", "levels", "where", "window_ms", "fixation_numbers")
        asked = ", ".join(f"{name}={getattr(comparison, name)!r}" for name in names)
        recipe = f"(Comparison({asked}), {settings!r}, {seed}, {split.image.stimulus.name!r})"
        key = hashlib.sha256(f"({self._study.fingerprint!r}, 1, {recipe})".encode()).hexdigest()[:20]
        # Its scores are in the order of format 1's trials, which only these columns told apart.
        has_same_trials = {*self._study.viewing_columns} <= {*TRIAL_COLUMNS, comparison.factor}
        for folder in self._old_folders():
            fit = _read_format_1(folder / f"alexnet-{key}.json")
            if fit and has_same_trials and len(fit.scores) == len(split.image.trial):
                return fit
        return None


def _read_format_1(path: Path) -> NetworkFit | None:
    try:
        content = path.read_bytes()
        record = content.partition(b'"result": ')[2][:-1]
        is_whole = json.loads(content)["sha256"] == hashlib.sha256(path.name.encode() + record).hexdigest()
        return record_from(record, NetworkFit) if is_whole else None
    except (OSError, ValueError, KeyError, EOFError):
        return None
