"""What the checks of false alarms and power share. Both count the simulated studies in which a test passes."""

from typing import Annotated

from annotated_types import Interval

from analysis._base.setting import Setting

RunCount = Annotated[int, Interval(ge=1, le=10_000), Setting("how many studies are simulated for each rate")]


def interval_of(hits: int, runs: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for the share of runs that passed."""
    from scipy.special import betaincinv

    misses = runs - hits
    low = float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
    high = float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0
    return low, high
