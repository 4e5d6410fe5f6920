"""The untuned model that gives the p: it picks the nearest class mean, and weighs all families of features equally.

The tuned models are far too slow to fit again for each shuffle.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, share
from analysis.inference.effects import agreement_null
from analysis.inference.pvalues import corrected, largest, standardised, tail
from analysis.inference.schemes import ParticipantScheme
from analysis.inference.shuffles import Shuffles, identity_shuffles
from analysis.question.coding import coding_of, contrasts

_BLOCK_VALUES = 2_000_000


def family_weights(families: np.ndarray) -> Floats:
    """(features,) weights under which every family counts equally, however many features it has."""
    _, family, sizes = np.unique(families, return_inverse=True, return_counts=True)
    return sizes[family] ** -0.5


def nearest_mean_scores(training: Floats, labels: Ints, held_out: Floats, classes: int) -> Floats:
    members = (np.arange(classes)[:, None] == labels).astype(float)
    means = share(members, members.sum(axis=1, keepdims=True)) @ training
    return np.where(members.any(axis=1), held_out @ means.T - (means**2).sum(axis=1) / 2, -np.inf)


def _less_image_means(features: Floats, image: Ints) -> Floats:
    return features - pd.DataFrame(features).groupby(image).transform("mean").to_numpy()


def identity_p(features: Floats, participant: Ints, image: Ints, shuffles: Shuffles) -> tuple[float, float]:
    """How alike one person's viewings of different images are, against shuffling who is who in each image."""
    cells = np.zeros((image.max() + 1, participant.max() + 1, features.shape[1]))
    counts = np.zeros(cells.shape[:2])
    np.add.at(cells, (image, participant), _less_image_means(features, image))
    np.add.at(counts, (image, participant), 1)
    cells = share(cells, counts[..., None])
    statistics = []
    for orders in identity_shuffles(counts > 0, shuffles, max(1, _BLOCK_VALUES // cells[0].size)):
        sums = sum(own[order] for own, order in zip(cells, orders, strict=True))
        statistics.append(np.einsum("ijk,ijk->i", sums, sums))
    z = standardised(np.concatenate(statistics))
    return tail(z, z[0]), tail(z, z.max())


def factor_p(
    feature_sets: Sequence[Floats],
    participant: Ints,
    image: Ints,
    labels: Ints,
    shuffles: Shuffles,
) -> tuple[float, float]:
    """p of the held-out score on the set of features where it stands out most, and the least p possible.

    Each participant's labels move as a whole.
    """
    rows = np.arange(len(labels))
    scheme = ParticipantScheme(coding_of(participant, [contrasts(labels, 2)]), shuffles, {"": rows}, rows)
    nulls = [
        agreement_null(scheme.effects("", rows, _less_image_means(each, image))) for each in feature_sets
    ]
    (found,) = corrected([largest(nulls)], shuffles.count)
    return found.p, found.smallest_p
