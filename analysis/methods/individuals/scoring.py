"""Turning a value for each trial into a score for each person, and into two halves of that score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis._base.arrays import Floats, Ints, group_rows
from analysis.inference.reliability import Items, half_means, picture_effects
from analysis.methods.individuals.people import People
from analysis.question.design import Design


@dataclass(frozen=True, eq=False)
class Scored:
    values: Floats  # (people,) NaN for those without one
    halves: Floats  # (2, people, splits)
    pictures: float  # how many the median person's score rests on

    def less(self, other: "Scored") -> "Scored":
        return Scored(
            self.values - other.values, self.halves - other.halves, min(self.pictures, other.pictures)
        )


class PersonScorer:
    """Scores people over pictures. In a study of one picture, a person's viewings of it take the place of pictures."""

    def __init__(self, design: Design, people: People, splits: int, rng: np.random.Generator) -> None:
        trials = design.trials
        self._people, self._group, self._cell = len(people.rows), people.group, design.cell
        self._person = people.rows.index.get_indexer(trials["participant"].astype(str))
        self.is_scored = self._person >= 0  # (trials,)
        self._picture = pd.factorize(trials["image"], sort=True)[0]
        self.splits_viewings = not self._picture.any()
        if self.splits_viewings:
            self._picture = trials.groupby(["participant", "cell"], observed=True).cumcount().to_numpy()
        self._orders = rng.random((self._picture.max() + 1, splits))
        self.is_adjusted = False  # whether allowing for pictures and levels has moved any score

    def scores(self, values: Floats, with_difference: bool) -> tuple[Scored, Scored | None]:
        """Each person's score over all levels and, if asked for, their first level less their second.

        values: (trials,) with NaN where a trial has none.
        """
        known = np.flatnonzero(~np.isnan(values) & self.is_scored)
        plain = {
            cell: self._averaged(self._person[known[own]], self._picture[known[own]], values[known[own]])
            for cell, own in group_rows(self._cell[known]).items()
        }
        levels = {cell: self._for_the_usual_picture(items) for cell, items in plain.items()}
        # Whoever has more trials of a high level is not higher for it.
        grand_mean = np.concatenate([each.value for each in plain.values()]).mean()
        overall = self._scored(
            self._together(levels, [grand_mean - each.value.mean() for each in levels.values()])
        )
        unadjusted = self._together(plain, [0] * len(plain)).means(self._people)
        self.is_adjusted |= not np.allclose(overall.values, unadjusted, equal_nan=True)
        if with_difference and len(levels) == 2:
            return overall, self._scored(levels[0]).less(self._scored(levels[1]))
        return overall, None

    def _averaged(self, person: Ints, picture: Ints, values: Floats) -> Items:
        """Average a person's repeated viewings of a picture, so that the two halves never share a picture."""
        pairs, code, counts = np.unique(
            person * len(self._orders) + picture, return_inverse=True, return_counts=True
        )
        return Items(*np.divmod(pairs, len(self._orders)), np.bincount(code, values) / counts)

    def _for_the_usual_picture(self, items: Items) -> Items:
        """Subtract each picture's effect. That is done within each group, so that the groups keep their difference."""
        values = items.value.copy()
        for rows in group_rows(self._group[items.person]).values():
            values[rows] -= picture_effects(items.picture[rows], items.value[rows])
        return Items(items.person, items.picture, values)

    def _together(self, levels: dict[int, Items], shifts: list[float]) -> Items:
        parts = [
            (each.person, each.picture, each.value + shift)
            for each, shift in zip(levels.values(), shifts, strict=True)
        ]
        return (
            Items(*parts[0])
            if len(parts) == 1
            else self._averaged(*map(np.concatenate, zip(*parts, strict=True)))
        )

    def _scored(self, items: Items) -> Scored:
        counts = np.bincount(items.person)
        halves = half_means(items, self._people, self._orders)
        return Scored(items.means(self._people), halves, float(np.median(counts[counts > 0])))
