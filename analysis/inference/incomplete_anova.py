"""The ANOVA's effects where cells are missing: least squares on all cells, and p by flipping participants' signs.

Without the effect, what each participant adds to its estimate is as likely negative as positive.
"""

from collections.abc import Iterator

import numpy as np

from analysis._base.arrays import Floats
from analysis.inference.anova import FIRST, INTERACTION, AnovaCells, AnovaRow, AnovaTerm, f_ratio
from analysis.inference.shuffles import Shuffles, sign_flips

_BLOCK_VALUES = 8_000_000
# An effect is not tested if the other effects account for over 95% of its scores' variance.
_LEAST_KEPT_VARIANCE = 0.05


def incomplete_anova(
    cells: AnovaCells, shuffles: Shuffles, levels_weigh_equally: bool = False
) -> list[AnovaRow]:
    """Each effect is adjusted for the others. Untestable ones are absent.

    Where `levels_weigh_equally`, main effects are adjusted for the interaction too (type III). That suits a factor,
    but would give a picture that few people saw as much weight as any other.
    """
    signs = sign_flips(len(cells.values), shuffles).astype(float)
    effects = []
    for term in cells.terms:
        fit = _Fit(cells, term, levels_weigh_equally and bool(cells.present.any(axis=0).all()))
        df1, df2 = fit.contrasts.shape[1], fit.error_df
        if not df1 or df2 < 1 or fit.kept_variance < _LEAST_KEPT_VARIANCE:
            continue
        scores = fit.scores()
        total = scores.sum(axis=0)
        effect_ss = (total**2).sum(axis=0)
        error_ms = (fit.scores(total) ** 2).sum(axis=(0, 1)) / fit.kept_variance * (df1 + df2) / (df1 * df2)
        ratio, fallback_p = f_ratio(cells, effect_ss / df1, error_ms)
        p = _flipped_p(signs, scores, effect_ss * fit.kept_variance)
        effects.append(
            AnovaRow(
                term, df1, np.full(len(ratio), df2), ratio, np.where(fallback_p == 1, 1, p), is_permuted=True
            )
        )
    return effects


def _flipped_p(signs: Floats, scores: Floats, observed: Floats) -> Floats:
    flat = scores.reshape(len(scores), -1)
    reached = np.zeros(len(observed))
    for block in np.array_split(signs, 1 + len(signs) * flat.shape[1] // _BLOCK_VALUES):
        totals = (block @ flat).reshape(len(block), *scores.shape[1:])
        reached += (np.einsum("ijk,ijk->ik", totals, totals) >= observed * (1 - 1e-9)).sum(axis=0)
    return reached / len(signs)


class _Fit:
    """One term's contrasts over the cells, made independent of the other terms' and of each other."""

    def __init__(self, cells: AnovaCells, term: AnovaTerm, with_interaction: bool) -> None:
        self._cells, self._term = cells, term
        self._present = cells.present.reshape(len(cells.present), -1)
        self._values = cells.values.reshape(*self._present.shape, -1)
        self._is_within = bool(np.logical_and(term, cells.is_within).any())
        counts = self._present.sum(axis=1, keepdims=True)
        if self._is_within:  # Only differences inside a participant count.
            metric = np.diag(self._present.sum(axis=0)) - (self._present / counts).T @ self._present
        else:  # Participants weigh equally.
            metric = np.diag((self._present / counts).sum(axis=0))
        left_out = (term,) if with_interaction else (term, INTERACTION)
        others = [(False, False), *(each for each in cells.terms if each not in left_out)]
        nuisance = np.hstack([cells.coding(each) for each in others])
        self._nuisance = nuisance @ _whitener(nuisance, metric)
        own = cells.coding(term)
        free = own - self._nuisance @ (self._nuisance.T @ metric @ own)
        whitener = _whitener(free, metric)
        self.contrasts = free @ whitener
        # Fitting the other terms uses up some of the residuals' variance, which the flips must make good.
        lost = sum(
            ((weights @ self._nuisance[seen]) ** 2).sum() for seen, weights in self._weighted(self.contrasts)
        )
        self.kept_variance = 1 - lost / max(1, self.contrasts.shape[1])

    def _weighted(self, contrasts: Floats) -> Iterator[tuple[np.ndarray, Floats]]:
        """For each participant, their cells and the (contrasts, those cells) weights."""
        for seen in self._present:
            own = contrasts[seen]
            yield seen, (own - own.mean(axis=0) if self._is_within else own / len(own)).T

    def _parts(self, contrasts: Floats, fitted: Floats) -> Iterator[Floats]:
        for values, (seen, weights) in zip(self._values, self._weighted(contrasts), strict=True):
            yield weights @ (values - fitted)[seen]

    def scores(self, effect: Floats | None = None) -> Floats:
        """(participants, contrasts, measures) each one's part in the estimate, less the given effect."""
        fitted = self._nuisance @ sum(self._parts(self._nuisance, np.zeros(1)))
        return np.stack(
            [*self._parts(self.contrasts, fitted if effect is None else fitted + self.contrasts @ effect)]
        )

    @property
    def error_df(self) -> int:
        """What a classical table would have. It scales F and eta squared, and plays no part in p."""
        people, own_df = len(self._present), self.contrasts.shape[1]
        if not self._is_within:
            return people - 1 - own_df
        first, second = (seen.sum(axis=1) - 1 for seen in self._cells.levels_seen)
        inside = self._present.sum(axis=1) - 1
        repeats = (
            inside - first - second if self._term == INTERACTION else first if self._term == FIRST else second
        )
        residual_df = int(inside.sum()) - own_df - self._nuisance.shape[1]
        repeated_df = int(np.maximum(repeats, 0).sum()) - own_df
        return min(repeated_df, residual_df) if repeats.max() > 0 else residual_df


def _whitener(columns: Floats, metric: Floats) -> Floats:
    """Combinations of the columns that are orthonormal in the metric, without those that the data lack."""
    sizes, directions = np.linalg.eigh(columns.T @ metric @ columns)
    is_real = sizes > 1e-9
    return directions[:, is_real] / np.sqrt(sizes[is_real])
