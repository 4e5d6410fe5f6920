"""Times to an event that some trials never reach, made comparable whatever the trials' lengths."""

import numpy as np
import pandas as pd

from analysis._base.arrays import Bools, Floats, Ints, share


def shared_limit_ms(end_ms: Floats, level: Ints | Bools, is_reached: Bools) -> float:
    """How long every level was watched: the shortest of their median trial lengths.

    A level whose trials all reach the event hides nothing, and sets no limit. Arrays are (trials,).
    """
    levels = pd.DataFrame({"end_ms": end_ms, "is_reached": is_reached}).groupby(level)
    limits_ms = levels["end_ms"].median()[~levels["is_reached"].all()].dropna()
    return float(limits_ms.min() if len(limits_ms) else np.nanmax(end_ms))


def pseudo_times_ms(event_ms: Floats, end_ms: Floats, limit_ms: float) -> Floats:
    """Values whose mean is the restricted mean time, θ = E[min(T, limit)], by Kaplan and Meier's (1958) estimate.

    Each is θ plus the trial's influence on it, so they also vary as much as θ is uncertain (Andersen and Pohar Perme
    2010, Statistical Methods in Medical Research 19, 71). A trial that is watched to the limit, among others that
    all are, keeps its own min(T, limit). With the n trials in the order of their times, Yₖ of them left at the k-th,
    dₖ = 1 if that is an event, and Aₖ the area under the survival curve after it, trial i's influence is

        n (Σ_{k ≤ i} dₖ Aₖ / (Yₖ (Yₖ - 1)) - dᵢ Aᵢ / (Yᵢ - 1)).

    event_ms: (trials, measures), infinite where the event never came.
    end_ms: (trials,).
    Returns (trials, measures).
    """
    is_censored = np.isinf(event_ms)
    time_ms = np.minimum(np.where(is_censored, end_ms[:, None], event_ms), limit_ms)
    order = np.lexsort([is_censored, time_ms], axis=0)
    sorted_ms = np.take_along_axis(time_ms, order, axis=0)
    is_event = ~np.take_along_axis(is_censored, order, axis=0)
    still_watched = np.arange(len(order), 0, -1)[:, None]
    survival = np.cumprod(1 - is_event / still_watched, axis=0)
    areas = survival * np.diff(sorted_ms, axis=0, append=limit_ms)
    area_ahead = np.cumsum(areas[::-1], axis=0)[::-1]
    restricted_mean_ms = sorted_ms[0] + area_ahead[0]

    lost_by_event = share(is_event * area_ahead, still_watched - 1)
    influence = len(order) * (np.cumsum(lost_by_event / still_watched, axis=0) - lost_by_event)
    values = np.empty_like(time_ms)
    np.put_along_axis(values, order, restricted_mean_ms + influence, axis=0)
    return values
