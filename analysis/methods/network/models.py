"""The two AlexNets, untrained, in torch's own layers."""

import torch
from torch import Tensor, nn

from analysis.methods.network.settings import NetworkSettings

COLOUR_CHANNELS = 3
DENSE_UNITS = 4096


def build_network(
    settings: NetworkSettings, generator: torch.Generator, device: torch.device, levels: int = 2
) -> nn.Sequential:
    """Two parts: the convolutions, then the dense layers, which end in one output for each level."""
    is_original = settings.architecture == "original"
    # Built without memory first, since its default weights would only be drawn to be replaced.
    with torch.device("meta"):
        features = _original_features() if is_original else _torchvision_features()
        inputs = features(torch.empty(1, COLOUR_CHANNELS, settings.input_px, settings.input_px)).numel()
        dense = (_original_dense if is_original else _torchvision_dense)(inputs, levels, generator)
    network = nn.Sequential(features, dense).to_empty(device=device)
    # Glorot weights, as in MATLAB. With torchvision's own, these sparse pictures stay at chance.
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d | nn.Linear):
            nn.init.xavier_uniform_(layer.weight, generator=generator)
            if layer.bias is not None:
                nn.init.zeros_(layer.bias)
    return network


def _original_features() -> nn.Sequential:
    """Krizhevsky, Sutskever and Hinton (2012), without the split over two GPUs."""
    return nn.Sequential(
        nn.Conv2d(COLOUR_CHANNELS, 96, 11, stride=4),
        nn.ReLU(inplace=True),
        nn.LocalResponseNorm(5),
        nn.MaxPool2d(3, stride=2),
        nn.Conv2d(96, 256, 5, padding=2),
        nn.ReLU(inplace=True),
        nn.LocalResponseNorm(5),
        nn.MaxPool2d(3, stride=2),
        nn.Conv2d(256, 384, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.Conv2d(384, 384, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.Conv2d(384, 256, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, stride=2),
        nn.Flatten(),
    )


def _original_dense(inputs: int, levels: int, generator: torch.Generator) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, DENSE_UNITS),
        nn.ReLU(inplace=True),
        SeededDropout(generator),
        nn.Linear(DENSE_UNITS, DENSE_UNITS),
        nn.ReLU(inplace=True),
        SeededDropout(generator),
        nn.Linear(DENSE_UNITS, levels),
    )


def _torchvision_features() -> nn.Sequential:
    """Written out, so that users need not install a torchvision of their torch's build. A test compares the two."""
    return nn.Sequential(
        nn.Conv2d(COLOUR_CHANNELS, 64, 11, stride=4, padding=2),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, stride=2),
        nn.Conv2d(64, 192, 5, padding=2),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, stride=2),
        nn.Conv2d(192, 384, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.Conv2d(384, 256, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.Conv2d(256, 256, 3, padding=1),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(3, stride=2),
        nn.Flatten(),
    )


def _torchvision_dense(inputs: int, levels: int, generator: torch.Generator) -> nn.Sequential:
    return nn.Sequential(
        SeededDropout(generator),
        nn.Linear(inputs, DENSE_UNITS),
        nn.ReLU(inplace=True),
        SeededDropout(generator),
        nn.Linear(DENSE_UNITS, DENSE_UNITS),
        nn.ReLU(inplace=True),
        nn.Linear(DENSE_UNITS, levels),
    )


class SeededDropout(nn.Module):
    """Drops half. torch's own draws from the whole process's generator, which two trainings would share."""

    def __init__(self, generator: torch.Generator) -> None:
        super().__init__()
        self._generator = generator

    def forward(self, activity: Tensor) -> Tensor:
        if not self.training:
            return activity
        is_kept = torch.empty_like(activity).bernoulli_(0.5, generator=self._generator)
        return activity * (2 * is_kept)
