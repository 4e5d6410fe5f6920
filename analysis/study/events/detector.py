"""The settings of fixation detection."""

from dataclasses import dataclass

from analysis._base.errors import require_range


@dataclass(frozen=True)
class Detector:
    """The settings for finding fixations in gaze samples, by their dispersion (I-DT).

    Parameters
    ----------
    diameter_deg
        A fixation's samples all lie within this many degrees of one another.
    least_ms
        The shortest time for which they must do so.

    Examples
    --------
    >>> ImportSettings(detector=Detector(diameter_deg=1.5, least_ms=100)).detector.least_ms
    100
    """

    diameter_deg: float = 1.0
    least_ms: float = 80.0

    def __post_init__(self) -> None:
        require_range("The fixation diameter in degrees", self.diameter_deg, 0.01, 20)
        require_range("The least fixation duration in milliseconds", self.least_ms, 1, 10_000)

    def describe(self) -> str:
        return f"I-DT, within {self.diameter_deg:g}° for at least {self.least_ms:g} ms"


# Lee et al. used 0.02 of their screen's width.
DETECTORS = {"default": Detector(), "paper": Detector(0.57, 300)}
