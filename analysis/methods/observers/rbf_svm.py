"""scikit-learn's RBF support vector machine with a precomputed kernel, which fits about 1.5 times as fast."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.svm import SVC

from analysis._base.arrays import Floats, Ints

# Their kernel takes 72 MB. For more trials, libsvm works it out piece by piece.
MOST_KERNEL_TRIALS = 3_000


class RbfSvm(BaseEstimator):
    """`SVC` with balanced classes. One matrix product gives the kernel, which libsvm would work out value by value."""

    def __init__(self, C: float) -> None:
        self.C = C

    def fit(self, features: Floats, labels: Ints) -> Self:
        self._training = features
        self._is_small = len(features) <= MOST_KERNEL_TRIALS
        self._gamma = 1 / (features.shape[1] * features.var() or 1)
        kernel = "precomputed" if self._is_small else "rbf"
        self._svm = SVC(C=self.C, kernel=kernel, gamma=self._gamma, class_weight="balanced", random_state=0)
        training = self._input(features)
        if self._is_small:
            np.fill_diagonal(training, 1)  # Rounding here would break the solver's ties another way.
        self.classes_ = self._svm.fit(training, labels).classes_
        return self

    def predict(self, features: Floats) -> Ints:
        return self._svm.predict(self._input(features))

    def decision_function(self, features: Floats) -> Floats:
        return self._svm.decision_function(self._input(features))

    def _input(self, features: Floats) -> Floats:
        """The kernel exp(-gamma ‖a - b‖²) with each training trial, or else the features themselves."""
        if not self._is_small:
            return features
        exponent = 2 * self._gamma * features @ self._training.T
        exponent -= self._gamma * np.vecdot(features, features)[:, None]
        exponent -= self._gamma * np.vecdot(self._training, self._training)
        return np.exp(exponent, out=exponent)
