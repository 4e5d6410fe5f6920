"""Every number of the network's recipe, and the three presets."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from analysis._base.errors import require_range
from analysis.methods.compare.holdout import DEFAULT_HELD_OUT_SHARE, HeldOut
from analysis.methods.compare.published import BootstrapSettings


@dataclass(frozen=True)
class Augmentation:
    """The random changes to each training picture of a network. Each is drawn uniformly within its limit.

    Parameters
    ----------
    rotation_deg
        The largest turn, either way.
    shift_px
        The largest shift, in the network's own pixels.
    scale_change
        The largest change of size. With 0.2, the width and the height are each scaled by 0.8 to 1.2.
    mirror
        Whether pictures may be flipped from left to right, which hides any difference between the sides.

    Examples
    --------
    >>> from dataclasses import replace
    >>> none = Augmentation(rotation_deg=0, shift_px=0, scale_change=0, mirror=False)
    >>> replace(PRESETS["paper"], augmentation=none).augmentation.mirror
    False
    """

    rotation_deg: float
    shift_px: float
    scale_change: float  # 0.2 scales x and y independently by 0.8 to 1.2
    mirror: bool

    def __post_init__(self) -> None:
        require_range("rotation_deg", self.rotation_deg, 0, 180)
        require_range("shift_px", self.shift_px, 0, 1_000)
        require_range("scale_change", self.scale_change, 0, 0.9)


@dataclass(frozen=True)
class NetworkSettings:
    """Every number of a network and its training. To change some, start from one of the `PRESETS`.

    Parameters
    ----------
    preset
        The name that results give these settings.
    architecture
        "original" is Krizhevsky et al.'s AlexNet, and "torchvision" is that library's version of it.
    input_px
        The side of the square picture that the network sees.
    training_pictures
        How many pictures of single fixations make one epoch.
    epochs
        How many times training goes through that many pictures.
    epochs_per_rate_drop
        After each run of this many epochs, the learning rate is multiplied by `rate_drop`.
    augmentation
        The random changes to each training picture.
    held_out
        Whether a random "share" of the trials is kept for testing, or the "last repetition".
    held_out_share
        That share, of each participant's trials or else of the participants.
    trials_weigh_equally
        Whether every trial is drawn equally often. Otherwise every fixation is.
    sigma_deg
        The standard deviation of a fixation's blur, in degrees.
    batch_size
        The number of pictures in one step of training.
    learning_rate, rate_drop, momentum, l2
        The settings of stochastic gradient descent. `l2` is its weight decay.
    steps_per_check
        The number of steps between two points of the learning curve.
    bootstrap
        The settings of the published test.

    Examples
    --------
    >>> from dataclasses import replace
    >>> longer = replace(PRESETS["quick"], epochs=8)
    >>> longer.steps
    400
    """

    preset: str
    architecture: Literal["original", "torchvision"]
    input_px: int
    training_pictures: int
    epochs: int
    epochs_per_rate_drop: int
    augmentation: Augmentation
    held_out: HeldOut = "share"
    held_out_share: float = DEFAULT_HELD_OUT_SHARE
    trials_weigh_equally: bool = True
    sigma_deg: float = 1.0
    batch_size: int = 32
    learning_rate: float = 6e-4
    rate_drop: float = 0.1
    momentum: float = 0.9
    l2: float = 1e-4
    steps_per_check: int = 50
    bootstrap: BootstrapSettings = field(default_factory=BootstrapSettings)

    def __post_init__(self) -> None:
        limits = {
            "input_px": (67, 512),
            "batch_size": (1, 4_096),
            "training_pictures": (self.batch_size, 100_000_000),
            "epochs": (1, 10_000),
            "epochs_per_rate_drop": (1, 10_000),
            "held_out_share": (0.05, 0.95),
            "sigma_deg": (0.1, 30),
            "learning_rate": (1e-9, 10),
            "rate_drop": (0, 1),
            "momentum": (0, 1),
            "l2": (0, 1),
            "steps_per_check": (1, math.inf),
        }
        for name, (low, high) in limits.items():
            require_range(name, getattr(self, name), low, high)

    @property
    def steps_per_epoch(self) -> int:
        return self.training_pictures // self.batch_size

    @property
    def steps(self) -> int:
        return self.epochs * self.steps_per_epoch


_STANDARD = NetworkSettings(
    preset="standard",
    architecture="torchvision",
    input_px=227,
    training_pictures=8_000,
    epochs=4,
    epochs_per_rate_drop=3,
    # No mirror: position is the only signal, so mirroring erases a left-right difference.
    augmentation=Augmentation(rotation_deg=2, shift_px=3, scale_change=0.02, mirror=False),
)

PRESETS = {
    "quick": replace(
        _STANDARD,
        preset="quick",
        input_px=67,
        training_pictures=1_600,
        augmentation=replace(_STANDARD.augmentation, shift_px=1),
        steps_per_check=10,
    ),
    "standard": _STANDARD,
    "paper": NetworkSettings(
        preset="paper",
        architecture="original",
        input_px=227,
        training_pictures=180_000,
        epochs=8,
        epochs_per_rate_drop=4,
        augmentation=Augmentation(rotation_deg=20, shift_px=10, scale_change=0.2, mirror=True),
        held_out="last repetition",
        trials_weigh_equally=False,
    ),
}


def default_preset(device: str) -> str:
    return "quick" if device == "cpu" else "standard"
