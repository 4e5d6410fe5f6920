"""Splits that let a decoder see part of what it is tested on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis._base.arrays import Floats
from analysis._base.errors import GazediffError
from analysis._base.words import ALPHA
from analysis.inference.shuffles import Shuffles
from analysis.methods.compare.accuracy import votes_of
from analysis.methods.compare.holdout import DEFAULT_HELD_OUT_SHARE, split_trials
from analysis.methods.compare.kernel import densities
from analysis.methods.observers.fixed import factor_p
from analysis.methods.observers.folds import published_splits
from analysis.methods.observers.problem import Problem, problem_of
from analysis.methods.observers.scores import published_p
from analysis.methods.observers.settings import ObserverSettings
from analysis.question.design import Design
from analysis.question.images import tested_images
from analysis.question.selection import Selection

SAME, THROUGH, WHOLE = "The same fixations on both sides", "A split through trials", "Whole trials held out"
# Their kernel must fit in memory.
_MOST_TRIALS = 5_000


def split_accuracies(design: Design, seed: int) -> dict[str, float]:
    """Prosser et al.'s three ways to split, each as the mean balanced accuracy over images."""
    accuracies: dict[str, list[float]] = {SAME: [], THROUGH: [], WHOLE: []}
    for image in tested_images(design):
        split, everything = split_trials(image, seed), np.ones(len(image.trial), bool)
        at_random = (
            Shuffles(seed=seed).generator("leak", image.name).random(len(everything)) < DEFAULT_HELD_OUT_SHARE
        )
        is_level = split.level == np.arange(image.cells)[:, None]
        for name, training, test in (
            (SAME, everything, everything),
            (THROUGH, ~at_random, at_random),
            (WHOLE, ~split.fixation_is_held_out, split.fixation_is_held_out),
        ):
            if all((side & is_level).any(axis=1).all() for side in (training, test)):
                hits = split.hits(votes_of(densities(image, list(1.0 * (training & is_level)))))
                accuracies[name].append(np.mean([hits[test & own].mean() for own in is_level]))
    return {name: float(np.mean(each or [1 / len(design.term.levels)])) for name, each in accuracies.items()}


@dataclass(frozen=True, eq=False)
class LeakyGroupSplit:
    """Lee et al.'s test and ours, on participants put into random groups. An untuned RBF SVM stands in."""

    problem: Problem
    feature_sets: list[Floats]
    kernel: Floats

    @classmethod
    def of(cls, selection: Selection, design: Design) -> "LeakyGroupSplit | None":
        comparison = selection.comparison
        if (
            design.kind != "between"
            or not design.term.has_classes
            or len(design.term.levels) > 2
            or comparison.against
        ):
            return None
        try:
            problem = problem_of(
                selection.study,
                ObserverSettings(
                    comparison.factor,
                    design.term.levels,
                    comparison.where,
                    "short",
                    Shuffles(),
                    comparison.timing,
                ),
            )
        except GazediffError:
            return None
        if problem.kind != "between" or len(problem.labels) > _MOST_TRIALS:
            return None
        from sklearn.metrics.pairwise import rbf_kernel

        from analysis.methods.observers.validation import untuned_features

        sets = untuned_features(problem)
        return cls(problem, sets, rbf_kernel(sets[0], gamma=1 / (sets[0].var(axis=0).sum() or 1)))

    def alarms(self, draws: Shuffles) -> tuple[bool, bool]:
        from sklearn.svm import SVC

        problem, rng = self.problem, draws.generator("groups")
        labels = rng.permutation(problem.labels[np.unique(problem.participant, return_index=True)[1]])[
            problem.participant
        ]
        accuracies = []
        for held_out in published_splits(labels, rng):
            svm: Any = SVC(kernel="precomputed", class_weight="balanced").fit(
                self.kernel[np.ix_(~held_out, ~held_out)], labels[~held_out]
            )
            accuracies.append(svm.score(self.kernel[np.ix_(held_out, ~held_out)], labels[held_out]))
        ours = factor_p(self.feature_sets, problem.participant, problem.image, labels, draws)[0]
        return ours <= ALPHA, bool(published_p(np.array(accuracies)) <= ALPHA and np.mean(accuracies) > 0.5)
