"""The network's input, rendered on the device from coordinates."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from analysis._base.arrays import Floats, Ints
from analysis.inference.gaussians import profiles
from analysis.methods.network.settings import Augmentation
from analysis.study.model import Stimulus

PEAK = 255.0


class FixationPictures:
    """One fixation, blurred, with its peak at 255, resized.

    Blurring and resizing both act on rows and columns separately, so two resized profiles give exactly
    the picture that a full-size blur and resize would.
    """

    def __init__(
        self, position_px: Floats, stimulus: Stimulus, sigma_px: float, input_px: int, device: torch.device
    ) -> None:
        def resized(axis: int, side_px: int) -> Tensor:
            full = profiles(np.floor(position_px[:, axis]), np.arange(side_px, dtype=float), sigma_px)
            # Tails below single precision would become denormal numbers, which CPUs multiply slowly.
            rows = torch.tensor(np.where(full > 1e-9, full, 0), dtype=torch.float32)[None, None]
            small = functional.interpolate(rows, (len(full), input_px), mode="bilinear", antialias=True)
            return small[0, 0].to(device)

        self.device = device
        self._across = resized(0, stimulus.width_px)
        self._down = PEAK * resized(1, stimulus.height_px)

    def render(self, fixations: Tensor) -> Tensor:
        """(pictures, 1, side, side) the picture of each of these fixations."""
        return self._down[fixations, None, :, None] * self._across[fixations, None, None, :]

    def mean(self, fixations: Ints) -> Tensor:
        """(side, side) mean of these fixations' pictures."""
        shares = np.bincount(fixations, minlength=len(self._down)) / len(fixations)
        return (self._down.T * torch.tensor(shares, dtype=torch.float32, device=self.device)) @ self._across


class RandomWarp:
    """Mirrors, scales, turns and shifts each picture by its own random amounts."""

    def __init__(
        self, limits: Augmentation, side_px: int, generator: torch.Generator, device: torch.device
    ) -> None:
        self._limits, self._generator, self._device = limits, generator, device
        # torch's coordinates run from -1 to 1 over the picture.
        self._pixel = 2 / side_px
        self._centres = (torch.arange(side_px, device=device) + 0.5) * self._pixel - 1

    def __call__(self, pictures: Tensor) -> Tensor:
        return self.warped(pictures, **self.amounts(len(pictures)))

    def amounts(self, count: int) -> dict[str, Tensor]:
        limits = self._limits
        lots = torch.empty(count, 6, device=self._device).uniform_(-1, 1, generator=self._generator)
        scale = 1 + limits.scale_change * lots[:, 3:5]
        if limits.mirror:
            scale[:, 0].copysign_(lots[:, 5])
        return {
            "angle_deg": limits.rotation_deg * lots[:, 0],
            "shift_px": limits.shift_px * lots[:, 1:3],
            "scale": scale,
        }

    def warped(self, pictures: Tensor, angle_deg: Tensor, shift_px: Tensor, scale: Tensor) -> Tensor:
        """Scale, turn clockwise about the centre, then shift. A negative x scale mirrors.

        angle_deg: (pictures,). shift_px and scale: (pictures, 2) for x and y.
        """
        angle = torch.deg2rad(angle_deg)
        cos, sin = angle.cos(), angle.sin()
        # Each output pixel takes its value from where the steps, undone in reverse, lead.
        x, y = (self._centres - self._pixel * shift_px[:, :, None]).unbind(1)
        from_x = x[:, :, None] * (torch.stack([cos, -sin], 1) / scale)[:, None]
        from_y = y[:, :, None] * (torch.stack([sin, cos], 1) / scale)[:, None]
        return functional.grid_sample(pictures, from_x[:, None] + from_y[:, :, None], align_corners=False)
