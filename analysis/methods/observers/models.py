"""The tuned classifiers. Everything here sees the training fold alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import recall_score
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from analysis._base.arrays import Bools, Floats, Ints
from analysis.methods.observers.rbf_svm import RbfSvm
from analysis.methods.observers.settings import LINEAR, TREE, Search

_FEWEST_SELECTED = 2
ForestSettings = tuple[int, int, float]  # the forest's depth and least split, and the threshold


@dataclass(frozen=True, eq=False)
class Tuned:
    estimator: Any
    selected: Bools  # (features,)

    def scores(self, features: Floats, classes: int) -> Floats:
        """(trials, classes), highest for the predicted class."""
        rate = getattr(self.estimator, "decision_function", None) or self.estimator.predict_proba
        own = rate(features[:, self.selected])
        scores = np.full((len(features), classes), -np.inf)
        scores[:, self.estimator.classes_] = np.column_stack([-own, own]) if own.ndim == 1 else own
        return scores


class Tuner:
    """Chooses each model's settings by cross-validation inside the training trials."""

    def __init__(
        self, features: Floats, labels: Ints, folds: Sequence[Bools], search: Search, seed: int
    ) -> None:
        self._features, self._labels, self._search, self._seed = features, labels, search, seed
        self._folds = [held_out for held_out in folds if len(set(labels[~held_out])) > 1]
        self._selections = list(product(search.forest_depths, search.forest_splits, search.thresholds))
        self._importances = cache(self._fit_forest)

    @property
    def importances(self) -> Floats:
        return self._importances(None, *self._selections[0][:2])

    def _fit_forest(self, fold: int | None, depth: int, split: int) -> Floats:
        rows = slice(None) if fold is None else ~self._folds[fold]
        forest = ExtraTreesClassifier(max_depth=depth, min_samples_split=split, random_state=self._seed)
        return forest.fit(self._features[rows], self._labels[rows]).feature_importances_

    def _selected(self, fold: int | None, selection: ForestSettings | None) -> Bools:
        if selection is None:
            return np.ones(self._features.shape[1], bool)
        # With no selection to choose among, one forest serves every inner fold.
        importances = self._importances(fold if len(self._selections) > 1 else None, *selection[:2])
        return importances >= min(selection[2] * importances.mean(), np.sort(importances)[-_FEWEST_SELECTED])

    def _candidates(self, model: str) -> list[tuple[Callable[[], Any], ForestSettings | None]]:
        search, common = self._search, {"class_weight": "balanced", "random_state": self._seed}
        if model == TREE:
            names = ("criterion", "max_depth", "min_samples_leaf", "min_samples_split", "max_features")
            grid = product(
                search.criteria,
                search.tree_depths,
                search.tree_leaves,
                search.tree_splits,
                search.tree_features,
            )
            return [
                (partial(DecisionTreeClassifier, **dict(zip(names, each, strict=True)), **common), None)
                for each in grid
            ]
        svm = partial(LinearSVC, dual=False, **common) if model == LINEAR else RbfSvm
        return [(partial(svm, C=cost), each) for each in self._selections for cost in search.costs]

    def tuned(self, model: str) -> Tuned:
        classes = np.unique(self._labels)

        def accuracy(candidate: tuple[Callable[[], Any], ForestSettings | None]) -> float:
            """Balanced accuracy. A trial that no fold holds out counts as a miss for every candidate."""
            predicted = np.full(len(self._labels), -1)
            for fold, held_out in enumerate(self._folds):
                features = self._features[:, self._selected(fold, candidate[1])]
                estimator = candidate[0]().fit(features[~held_out], self._labels[~held_out])
                predicted[held_out] = estimator.predict(features[held_out])
            return recall_score(self._labels, predicted, labels=classes, average="macro")

        make, selection = max(self._candidates(model), key=accuracy)
        selected = self._selected(None, selection)
        return Tuned(make().fit(self._features[:, selected], self._labels), selected)
