"""Which other pictures show how alike gaze is through the centre and habit alone."""

import numpy as np

from analysis._base.arrays import Bools, Ints
from analysis.study.model import Study

MOST_PICTURES = 200
# Gaze spreads differently over a picture of another size or shape, which would pass for the picture's own effect.
_LIKE_SIZE = np.log(1.1)


def fixed_ranks(count: int) -> Ints:
    """An order that is always the same, and has nothing to do with names."""
    return np.argsort(np.argsort(np.arange(count) * 0.6180339887498949 % 1))


class OtherPictures:
    def __init__(self, study: Study) -> None:
        self._rank = fixed_ranks(len(study.sizes_px))
        sizes_px, self._size = np.unique(study.sizes_px, axis=0, return_inverse=True)
        self._log_width, self._log_height = np.log(sizes_px).T.astype(np.float32)

    def of(self, own: Ints, available: Ints, most: int = MOST_PICTURES) -> tuple[Ints, Bools]:
        """Choose the pictures that make each of the `own` pictures' baseline.

        A baseline has up to `most` pictures of about the same size or, if there are none, of the nearest size. Returns
        the candidates' indices in `available`, and (own, candidates) whether each is used.
        """
        pool = np.argsort(self._rank[available])[:MOST_PICTURES]
        pictures = available[pool]
        is_used = own[:, None] != pictures
        if len(self._log_width) > 1:
            mine, theirs = self._size[own][:, None], self._size[pictures]
            apart = np.maximum(
                *(np.abs(side[mine] - side[theirs]) for side in (self._log_width, self._log_height))
            )
            nearest = np.min(apart, axis=1, where=is_used, initial=np.inf, keepdims=True)
            is_used &= apart <= np.maximum(nearest, _LIKE_SIZE)
        if most < len(pool):  # Each takes those that follow it in a ring, so that all serve equally often.
            is_earlier = self._rank[pictures] < self._rank[own][:, None]
            number = is_used.cumsum(axis=1) - (is_used & is_earlier).sum(axis=1, keepdims=True)
            is_used &= number + is_earlier * is_used.sum(axis=1, keepdims=True) <= most
        return pool, is_used
