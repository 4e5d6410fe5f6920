"""What each kind looks like: its most typical fixations, random ones, and whether one picture has most of it."""

from dataclasses import dataclass

import numpy as np

from analysis._base.arrays import Floats, Ints
from analysis.content.kind_shares import soft_shares
from analysis.methods.kinds.measures import cosines_of, trial_shares
from analysis.methods.measures.scan import Scan

EXAMPLES = 6  # typical ones, and as many random ones
# Typical fixations on one picture are at least this share of its longer side apart.
_APART = 1 / 7
_MOST_CANDIDATES = 3_000


@dataclass(frozen=True)
class Place:
    stimulus: str
    x: float
    y: float


@dataclass(frozen=True, kw_only=True)
class KindExamples:
    """From the fixations that were analysed, of all levels together."""

    number: int
    share: float  # the plain mean over the trials
    main_picture: str  # the one that has most of the gaze on this kind
    main_picture_share: float
    typical: tuple[Place, ...]  # nearest to the kind's centre, on different pictures as far as there are any
    random: tuple[Place, ...]  # drawn in proportion to their share of the kind

    @property
    def is_one_picture(self) -> bool:
        return self.main_picture_share > 0.5


def examples_of(scan: Scan, rng: np.random.Generator) -> tuple[KindExamples, ...]:
    """All of the scan's pictures must have kinds."""
    cosines, names = cosines_of(scan), scan.study.fixations["stimulus"].cat.categories
    picture, position_px = scan.picture[scan.trial[scan.on_picture]], scan.position_px[scan.on_picture]
    in_sides = position_px / scan.study.sizes_px.max(axis=1)[picture, None]
    nearest, means = cosines.argmax(axis=1), np.nanmean(trial_shares(scan), axis=0)

    def places(rows: Ints | list[int]) -> tuple[Place, ...]:
        return tuple(Place(names[picture[row]], *position_px[row].round(1).tolist()) for row in rows)

    found = []
    for index, shares in enumerate(soft_shares(cosines).T):
        by_picture = np.bincount(picture, shares) / shares.sum()
        by_cosine = np.argsort(-cosines[:, index], kind="stable")
        own = by_cosine[nearest[by_cosine] == index]
        drawn = rng.choice(len(shares), min(EXAMPLES, len(shares)), replace=False, p=shares / shares.sum())
        found.append(
            KindExamples(
                number=index + 1,
                share=float(means[index]),
                main_picture=names[by_picture.argmax()],
                main_picture_share=float(by_picture.max()),
                typical=places(_varied(own[:_MOST_CANDIDATES], picture, in_sides)),
                random=places(drawn),
            )
        )
    return tuple(found)


def _varied(rows: Ints, picture: Ints, in_sides: Floats) -> list[int]:
    """The first of these rows on each picture and then, if those are too few, the first at other places."""
    chosen = rows[np.sort(np.unique(picture[rows], return_index=True)[1])][:EXAMPLES].tolist()
    for row in rows:
        if len(chosen) == EXAMPLES:
            break
        is_near = np.linalg.norm(in_sides[chosen] - in_sides[row], axis=1) < _APART
        if not (is_near & (picture[chosen] == picture[row])).any():
            chosen.append(row)
    return chosen
