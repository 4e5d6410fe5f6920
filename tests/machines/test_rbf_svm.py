"""The precomputed kernel gives scikit-learn's own numbers."""

import numpy as np
import pytest
from sklearn.svm import SVC

from analysis.methods.observers import rbf_svm


def examples(classes):
    rng = np.random.default_rng(classes)
    labels = rng.integers(classes, size=150)
    return rng.normal(size=(150, 12)) + np.eye(classes, 12)[labels], labels


@pytest.mark.parametrize("most_trials", [10, 1_000])
@pytest.mark.parametrize("classes", [2, 9])
def test_the_rbf_svm_is_scikit_learns(monkeypatch, classes, most_trials):
    monkeypatch.setattr(rbf_svm, "MOST_KERNEL_TRIALS", most_trials)
    features, labels = examples(classes)
    ours = rbf_svm.RbfSvm(C=4).fit(features[:100], labels[:100])
    theirs = SVC(C=4, class_weight="balanced").fit(features[:100], labels[:100])
    held_out = features[100:]
    assert ours.decision_function(held_out) == pytest.approx(theirs.decision_function(held_out), abs=1e-6)
    assert (ours.predict(held_out) == theirs.predict(held_out)).all()
