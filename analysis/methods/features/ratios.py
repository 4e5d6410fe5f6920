"""Ratios such as shares, as values that can be averaged and shuffled trial by trial."""

import numpy as np

from analysis._base.arrays import Floats, Ints, group_means, group_sums, share


def trial_values(person: Ints, amounts: Floats, totals: Floats) -> Floats:
    """(trials, features) a value for each trial, whose mean over a person's trials is their pooled ratio.

    A ratio such as the share of fixations in an ROI is best pooled, as Σ amounts / Σ totals. But shuffles need a value
    for each trial. So each trial gets its person's pooled ratio, plus its own part in departing from that. A trial with
    a larger total then counts for more, and one without data counts as typical, whatever its label.

    `totals` may have one column for all features.
    """
    totals = totals.astype(amounts.dtype, copy=False)
    own_total = group_sums(totals, person)
    typical = group_sums(amounts, person) * share(1, own_total).astype(amounts.dtype)
    if not own_total.all():
        typical += (own_total == 0) * share(amounts.sum(axis=0), totals.sum(axis=0)).astype(amounts.dtype)
    weight = share(1, group_means(totals, person)).astype(amounts.dtype)[person]
    typical = typical[person]
    return typical + (amounts - typical * totals) * weight


def filled(person: Ints, values: Floats) -> Floats:
    """As `trial_values`, for values that all count equally. They are NaN where a trial has none."""
    is_known = ~np.isnan(values)
    return values if is_known.all() else trial_values(person, np.nan_to_num(values), is_known.astype(float))
