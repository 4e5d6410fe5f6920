"""What decoding observers found. Accuracies are balanced, unless they are "as published"."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from analysis._base.arrays import StoredArray
from analysis._base.words import ALPHA
from analysis.methods.observers import wording
from analysis.methods.observers.settings import FIXED, ObserverSettings
from analysis.pipeline.result import Result


@dataclass(frozen=True)
class PublishedSplit:
    """Lee et al.'s 70/30 splits of trials, with a t test of their accuracies against 50%."""

    accuracy: float
    sd: float
    by_level: tuple[float, ...]
    p: float


@dataclass(frozen=True)
class ClassifierResult:
    model: str
    accuracy: float
    top_five: float | None  # None with five classes or fewer
    as_published: PublishedSplit | None


@dataclass(frozen=True)
class AccuracyGain:
    """What order and direction add to the RBF SVM on the same folds, with a 95% interval over participants."""

    difference: float
    ci: tuple[float, float]


@dataclass(frozen=True, eq=False)
class FeatureResults:
    """The models' features. `values` is for display: its bins come from all trials, and no model used it."""

    families: tuple[str, ...]  # of each feature
    names: tuple[str, ...]
    importances: StoredArray  # (folds, features) from the forest that selects them
    values: StoredArray  # (trials, features)
    bin_edges: dict[str, tuple[float, ...]]  # for each histogram, the bins' upper ends, averaged over folds

    def of_family(self, family: str) -> np.ndarray:
        return np.array(self.families) == family

    @property
    def by_feature(self) -> pd.DataFrame:
        """Each importance's `mean` and `std` over folds."""
        return pd.DataFrame(self.importances).agg(["mean", "std"]).T

    @property
    def by_family(self) -> pd.DataFrame:
        """The same for each family's sum."""
        sums = pd.DataFrame(self.importances.T).groupby(list(self.families), sort=False).sum()
        return sums.T.agg(["mean", "std"]).T


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ObserversResult(Result[Any]):
    """What `decode_observers` returns. It has all that a `Result` has, and its `table` has a row for each classifier.

    Attributes
    ----------
    classes
        The participants or the levels that were told apart.
    models
        Each classifier's balanced `accuracy`.
    chance
        The accuracy of guessing.
    p
        The permutation test's p-value. It belongs to the nearest-mean classifier, which needs no tuning.
    confusion
        The true classes by those that the RBF support vector machine predicted, as shares.

    Examples
    --------
    >>> two_images = {"stimulus": ["street", "park"]}
    >>> decode_observers(study, where=two_images, shuffles=199).confusion.shape
    (10, 10)
    """

    settings: ObserverSettings
    classes: tuple[str, ...]
    models: tuple[ClassifierResult, ...]
    p: float
    smallest_p: float
    movement_gain: AccuracyGain
    folds: int
    participants: tuple[str, ...]  # of each trial
    stimuli: tuple[str, ...]
    labels: StoredArray
    predicted: StoredArray
    sample_trials: StoredArray | None
    features: FeatureResults

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)

    @property
    def differs(self) -> bool:
        return self.p <= ALPHA

    def model(self, name: str) -> ClassifierResult:
        return next(each for each in self.models if each.model == name)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each model."""
        table = pd.json_normalize([asdict(each) for each in self.models], sep="_").dropna(axis=1, how="all")
        table.insert(2, "chance", self.chance)
        return table

    @property
    def more_tables(self) -> Mapping[str, pd.DataFrame]:
        test = {"model": FIXED, "p": self.p, "smallest_p": self.smallest_p, "chance": self.chance}
        counts = {"participants": len({*self.participants}), "trials": len(self.labels)}
        low, high = self.movement_gain.ci
        gain = {"difference": self.movement_gain.difference, "ci_low": low, "ci_high": high}
        return {"test": pd.DataFrame([test | counts]), "order and direction": pd.DataFrame([gain])}

    @property
    def confusion(self) -> np.ndarray:
        """(true, predicted) shares of each true class."""
        counts = np.zeros((len(self.classes),) * 2)
        np.add.at(counts, (self.labels, self.predicted), 1)
        return counts / counts.sum(axis=1, keepdims=True)

    def accuracy_among(self, participants: Sequence[str]) -> float:
        return float(self.by_participant[list(participants)].mean())

    @property
    def by_participant(self) -> pd.Series:
        return pd.Series(self.labels == self.predicted).groupby(list(self.participants), sort=False).mean()

    @property
    def answer(self) -> str:
        return wording.observers_answer(self)

    @property
    def detail(self) -> str:
        return wording.accuracy_sentence(self)

    def results(self) -> str:
        more = [wording.gain_sentence(self), wording.published_sentence(self)]
        return " ".join(filter(None, [self.answer, self.detail, *more]))

    @property
    def account(self) -> list[str]:
        return wording.observers_notes(self)

    @property
    def cites(self) -> tuple[str, ...]:
        return ("Lee et al., 2019",)

    def methods(self) -> str:
        return (
            f"We decoded {self.comparison.describe()} from eye-movement features (after Lee et al., 2019). "
            + " ".join([*self.preparation, *wording.procedure(self), *self.notes])
        )

    def numbers(self) -> dict[str, Any]:
        return {
            "models": [asdict(each) for each in self.models],
            "p": self.p,
            "p_model": FIXED,
            "chance": self.chance,
            "order_and_direction": asdict(self.movement_gain),
            "by_participant": self.by_participant.to_dict(),
            "families": self.features.by_family["mean"].to_dict(),
            "bin_edges": self.features.bin_edges,
            "settings": asdict(self.settings),
        }
