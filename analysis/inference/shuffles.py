"""Random and exhaustive rearrangements. The real arrangement always comes first."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from analysis._base.arrays import Bools, Floats, Ints, group_rows

DEFAULT_SHUFFLES = 10_000
MAX_SHUFFLES = 100_000


@dataclass(frozen=True)
class Shuffles:
    count: int = DEFAULT_SHUFFLES
    seed: int = 0

    @property
    def as_arguments(self) -> dict[str, Any]:
        return {"shuffles": self.count, "seed": self.seed}

    def generator(self, *purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose and image, so that results do not depend on their order."""
        return np.random.default_rng([self.seed, *(zlib.crc32(word.encode()) for word in purpose)])


def sign_flips(units: int, shuffles: Shuffles) -> Floats:
    """(arrangements, units) each +1 or -1: all ways if the shuffles cover them, else that many at random."""
    if 2 ** int(units) <= shuffles.count:
        is_flipped = (np.arange(2**units)[:, None] >> np.arange(units)) & 1 == 1
    else:
        is_flipped = shuffles.generator("swaps").integers(2, size=(shuffles.count + 1, units), dtype=bool)
        is_flipped[0] = False
    return np.where(is_flipped, np.float32(-1), np.float32(1))


def rearranged(blocks: Sequence[Ints], count: int, rng: np.random.Generator) -> Ints:
    """(arrangements, values) reordered inside each block: in all ways if `count` covers them, else at random."""
    observed = np.concatenate(blocks)
    if math.prod(_count_orders(block) for block in blocks) > count:
        return np.vstack([observed, np.hstack([_drawn_orders(block, count, rng) for block in blocks])])
    orders = [_all_orders(block) for block in blocks]
    picks = np.unravel_index(np.arange(math.prod(map(len, orders))), [len(each) for each in orders])
    rows = np.hstack([each[pick] for each, pick in zip(orders, picks, strict=True)])
    return np.vstack([observed, rng.permutation(rows[(rows != observed).any(axis=1)])])


def _drawn_orders(values: Ints, count: int, rng: np.random.Generator) -> Ints:
    if _count_orders(values) < count / 20:  # Picking from a list is far quicker than shuffling each time.
        orders = _all_orders(values)
        return orders[rng.integers(len(orders), size=count)]
    return rng.permuted(np.broadcast_to(values, (count, len(values))), axis=1)


def permuted_within(values: np.ndarray, group: Ints, count: int, rng: np.random.Generator) -> np.ndarray:
    """(1 + count, rows) the real values, and then `count` random orders of them inside each group.

    Unlike `rearranged`, it never lists all orders, so every call with the same count gives as many.
    """
    permuted = np.tile(values, (1 + count, 1))
    for rows in group_rows(group).values():
        permuted[1:, rows] = rng.permuted(permuted[1:, rows], axis=1)
    return permuted


def identity_shuffles(present: Bools, shuffles: Shuffles, block: int) -> Iterator[Ints]:
    """Who is who within each image, from (images, people) who saw it. The first arrangement is the real one.

    Yields (images, up to `block` arrangements, people) whose viewing each person takes.
    """
    streams = [shuffles.generator("identities", str(image)) for image in range(len(present))]
    for start in range(0, shuffles.count + 1, block):
        orders = np.tile(
            np.arange(present.shape[1]), (len(present), min(block, shuffles.count + 1 - start), 1)
        )
        for order, seen, rng in zip(orders[:, start == 0 :], present, streams, strict=True):
            order[:, seen] = rng.permuted(order[:, seen], axis=1)
        yield orders


def _count_orders(values: np.ndarray) -> int:
    repeats = np.unique(values, return_counts=True)[1].tolist()
    return math.factorial(len(values)) // math.prod(map(math.factorial, repeats))


def _all_orders(values: np.ndarray) -> np.ndarray:
    is_first = values == values[0]
    if is_first.all():
        return values[None]
    rest = _all_orders(values[~is_first])
    orders = []
    for places in combinations(range(len(values)), len(rest[0])):
        order = np.full((len(rest), len(values)), values[0])
        order[:, places] = rest
        orders.append(order)
    return np.vstack(orders)
