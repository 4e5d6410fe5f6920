"""What is decoded from observers, and how widely the models are tuned."""

from dataclasses import dataclass
from typing import Literal

from analysis.inference.shuffles import Shuffles
from analysis.question.cutting import WHOLE_TRIALS, Timing

OBSERVER_SHUFFLES = 2_000
TREE, LINEAR, RBF = "Decision tree", "Linear SVM", "RBF SVM"
WITH_MOVEMENTS, FIXED = "RBF SVM with order and direction", "Nearest mean"
WITHOUT_ORDER = "RBF SVM with the paper's features"
# Lee et al.'s families alone, or with the order and direction of movements and the order of places.
FeatureSet = Literal["paper", "order"]


@dataclass(frozen=True)
class Search:
    """The values that tuning tries. A tie goes to the earlier one."""

    thresholds: tuple[float, ...]  # times the mean importance, for a feature to be selected
    forest_depths: tuple[int, ...]
    forest_splits: tuple[int, ...]
    costs: tuple[float, ...]  # the SVMs' C
    criteria: tuple[str, ...]
    tree_depths: tuple[int, ...]
    tree_leaves: tuple[int, ...]
    tree_splits: tuple[int, ...]
    tree_features: tuple[str | None, ...]


SEARCHES = {
    "short": Search((1.7,), (30,), (5,), (1, 0.25, 4), ("gini", "entropy"), (20,), (1, 5), (2,), (None,)),
    "paper": Search(
        thresholds=(1.7, 1.8, 1.9, 2.0, 2.1),
        forest_depths=(10, 30, 50, 70, 90),
        forest_splits=(2, 5, 10, 15, 20),
        costs=(1, 0.25, 0.5, 2, 4),
        criteria=("gini", "entropy"),
        tree_depths=tuple(range(10, 81, 10)),
        tree_leaves=tuple(range(1, 11)),
        tree_splits=tuple(range(2, 11)),
        tree_features=("sqrt",),  # The paper's other choice, "auto", meant the same.
    ),
}


@dataclass(frozen=True)
class ObserverSettings:
    decode: str  # "participant", or a factor
    levels: tuple[str, ...]  # the factor's two
    where: tuple[tuple[str, str], ...]
    search: str
    shuffles: Shuffles
    timing: Timing = WHOLE_TRIALS
    features: FeatureSet = "paper"

    @property
    def is_identity(self) -> bool:
        return self.decode == "participant"

    def describe(self) -> str:
        return "who is looking" if self.is_identity else f"{self.decode}: {' vs '.join(self.levels)}"
