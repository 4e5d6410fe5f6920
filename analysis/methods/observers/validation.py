"""Cross-validating all models on one problem."""

import warnings
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from sklearn import config_context
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import Pipeline

from analysis._base.arrays import Bools, Floats, Ints
from analysis._base.cores import on_cores
from analysis._base.progress import Progress, Reporter
from analysis.methods.observers.features import (
    Histogram,
    chosen_families,
    feature_pipeline,
    movement_families,
    paper_families,
)
from analysis.methods.observers.fixed import factor_p, family_weights, identity_p, nearest_mean_scores
from analysis.methods.observers.folds import FoldUnits, published_splits
from analysis.methods.observers.models import Tuned, Tuner
from analysis.methods.observers.problem import Problem
from analysis.methods.observers.result import (
    AccuracyGain,
    ClassifierResult,
    FeatureResults,
    ObserversResult,
    PublishedSplit,
)
from analysis.methods.observers.scores import class_rates, published_p, top_accuracy
from analysis.methods.observers.settings import (
    FIXED,
    LINEAR,
    RBF,
    SEARCHES,
    TREE,
    WITH_MOVEMENTS,
    WITHOUT_ORDER,
    FeatureSet,
    ObserverSettings,
)

_INNER_FOLDS, _GUESSES = 3, 5


@dataclass(frozen=True, eq=False)
class Fold:
    features: Pipeline
    importances: Floats
    models: dict[str, Tuned]
    scores: dict[str, Floats]  # for each model, (held-out trials, classes)


@config_context(assume_finite=True, skip_parameter_validation=True)
def fit_fold(
    problem: Problem, held_out: Bools, settings: ObserverSettings, as_published: bool = False
) -> Fold:
    """Bins, scales, selects and tunes on the other trials, and only then looks at the held-out ones."""
    viewings, labels, classes = problem.viewings.each, problem.labels[~held_out], len(problem.classes)
    units = FoldUnits(np.arange(len(viewings)), problem.labels) if as_published else problem.units
    rng = settings.shuffles.generator("tuning")
    inner, seed = units.subset(~held_out).folds(_INNER_FOLDS, rng), int(rng.integers(2**31))
    pipeline = feature_pipeline(chosen_families(viewings[0], settings.features))
    training, test = pipeline.fit_transform(viewings[~held_out]), pipeline.transform(viewings[held_out])
    tuner = Tuner(training, labels, inner, SEARCHES[settings.search], seed)
    models = {name: tuner.tuned(name) for name in (TREE, LINEAR, RBF)}
    scores = {name: model.scores(test, classes) for name, model in models.items()}
    if as_published:
        return Fold(pipeline, tuner.importances, models, scores)

    # One more RBF SVM shows what order adds. It gets order if the others lack it, and lacks it if they have it.
    families = _names(pipeline)[0]
    if settings.features == "paper":
        other, more = WITH_MOVEMENTS, feature_pipeline(movement_families(viewings[0]))
        other_training = np.hstack([training, more.fit_transform(viewings[~held_out])])
        other_test = np.hstack([test, more.transform(viewings[held_out])])
    else:
        other, is_papers = WITHOUT_ORDER, np.isin(families, list(paper_families(viewings[0])))
        other_training, other_test = training[:, is_papers], test[:, is_papers]
    models[other] = Tuner(other_training, labels, inner, SEARCHES[settings.search], seed).tuned(RBF)
    scores[other] = models[other].scores(other_test, classes)
    weights = family_weights(families)
    scores[FIXED] = nearest_mean_scores(training * weights, labels, test * weights, classes)
    return Fold(pipeline, tuner.importances, models, scores)


def _names(pipeline: Pipeline) -> np.ndarray:
    """(2, features) family and name."""
    return np.array([name.split("__") for name in pipeline["families"].get_feature_names_out()]).T


def untuned_features(problem: Problem, chosen: FeatureSet = "paper") -> list[Floats]:
    """The features of all families together, weighted equally, and then those of each family alone.

    They do not depend on the labels, so every shuffle can use them.
    """
    pipeline = feature_pipeline(chosen_families(problem.viewings.each[0], chosen))
    features, families = pipeline.fit_transform(problem.viewings.each), _names(pipeline)[0]
    features = features * family_weights(families)
    return [features, *(features[:, families == each] for each in np.unique(families))]


def shuffled_p(problem: Problem, settings: ObserverSettings) -> tuple[float, float]:
    """p, and the least that it could be."""
    sets = untuned_features(problem, settings.features)
    if problem.kind:
        return factor_p(sets, problem.participant, problem.image, problem.labels, settings.shuffles)
    return identity_p(sets[0], problem.participant, problem.image, settings.shuffles)


def validate(problem: Problem, settings: ObserverSettings, report: Reporter) -> ObserversResult:
    rng, labels = settings.shuffles.generator("folds"), problem.labels
    splits = problem.units.folds(problem.most_folds, rng)
    published = published_splits(labels, rng) if problem.kind else []
    work = [*((each, False) for each in splits), *((each, True) for each in published)]
    folds: list[Fold] = []
    report(Progress("Tuning the models", 0, len(work)))
    rows = [(problem, held_out, settings, as_published) for held_out, as_published in work]
    with warnings.catch_warnings(), closing(on_cores(fit_fold, rows)) as fitted:
        # scikit-learn suspects a regression where people have only a trial or two each.
        warnings.filterwarnings("ignore", "The number of unique classes")
        for fold in fitted:
            folds.append(fold)
            report(Progress("Tuning the models", len(folds), len(work)))
    folds, published_folds = folds[: len(splits)], folds[len(splits) :]
    order = np.argsort(np.concatenate([np.flatnonzero(each) for each in splits]))
    scores = {name: np.vstack([fold.scores[name] for fold in folds])[order] for name in folds[0].scores}
    predicted = {name: each.argmax(axis=1) for name, each in scores.items()}
    p, smallest_p = shuffled_p(problem, settings)
    without_order, with_order = (
        (RBF, WITH_MOVEMENTS) if settings.features == "paper" else (WITHOUT_ORDER, RBF)
    )
    return ObserversResult(
        settings=settings,
        classes=problem.classes,
        models=tuple(
            ClassifierResult(
                model=name,
                accuracy=balanced_accuracy_score(labels, predicted[name]),
                top_five=top_accuracy(labels, each, _GUESSES) if len(problem.classes) > _GUESSES else None,
                as_published=_as_published(name, labels, published, published_folds),
            )
            for name, each in scores.items()
        ),
        p=p,
        smallest_p=smallest_p,
        movement_gain=_gain(problem, predicted[without_order], predicted[with_order]),
        folds=len(folds),
        participants=tuple(problem.viewings.labels["participant"]),
        stimuli=tuple(problem.viewings.labels["stimulus"]),
        labels=labels,
        predicted=predicted[RBF],
        sample_trials=problem.viewings.sample_trials,
        features=_features(problem, folds, settings.features),
        notes=problem.notes,
    )


def _as_published(
    model: str, labels: Ints, splits: Sequence[Bools], folds: Sequence[Fold]
) -> PublishedSplit | None:
    if not folds or model not in folds[0].scores:
        return None
    truths = [labels[held_out] for held_out in splits]
    hits = [fold.scores[model].argmax(axis=1) == truth for fold, truth in zip(folds, truths, strict=True)]
    accuracies, by_level = np.mean(hits, axis=1), class_rates(np.concatenate(truths), np.concatenate(hits))
    return PublishedSplit(
        float(accuracies.mean()),
        float(accuracies.std(ddof=1)),
        tuple(by_level.tolist()),
        published_p(accuracies),
    )


def _gain(problem: Problem, before: Ints, after: Ints) -> AccuracyGain:
    labels = problem.labels
    weights = 1 / (np.bincount(labels)[labels] * len(problem.classes))
    gains = weights * ((after == labels).astype(float) - (before == labels))
    by_person = np.bincount(problem.participant, gains - weights * gains.sum())
    people = len(by_person)
    half_width = stdtrit(people - 1, 0.975) * np.sqrt((by_person**2).sum() * people / (people - 1))
    return AccuracyGain(
        float(gains.sum()), (float(gains.sum() - half_width), float(gains.sum() + half_width))
    )


def _features(problem: Problem, folds: Sequence[Fold], chosen: FeatureSet) -> FeatureResults:
    pipeline = feature_pipeline(chosen_families(problem.viewings.each[0], chosen))
    values = pipeline["families"].fit_transform(problem.viewings.each)
    families, names = _names(pipeline).tolist()
    histograms = pd.DataFrame(
        {
            name: each.edges_
            for name, each in fold.features["families"].transformer_list
            if isinstance(each, Histogram)
        }
        for fold in folds
    )
    return FeatureResults(
        families=tuple(families),
        names=tuple(names),
        importances=np.array([fold.importances for fold in folds], np.float32),
        values=values.astype(np.float32),
        bin_edges={
            name: tuple(np.mean(edges.tolist(), axis=0).tolist()) for name, edges in histograms.items()
        },
    )
