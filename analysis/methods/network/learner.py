"""One network with its optimiser: the plain training step, which the fast back ends build on."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from analysis.methods.network.batches import Batches
from analysis.methods.network.models import COLOUR_CHANNELS, build_network
from analysis.methods.network.settings import NetworkSettings


class Learner:
    """Trains one network. To avoid waiting for the device, a step adds its loss and accuracy to `totals` there."""

    is_fused: ClassVar[bool] = False

    def __init__(self, batches: Batches, settings: NetworkSettings) -> None:
        self.batches, self.generator, self.device = batches, batches.generator, batches.device
        network = build_network(settings, self.generator, self.device, batches.levels)
        features, self.dense = network
        self.features = self.arranged(features)  # type: ignore[arg-type]
        self.weights = list(network.parameters())
        self.totals = torch.zeros(2, device=self.device)
        # A recorded step can follow a tensor as it changes, but the plain optimiser would read it back.
        self._rate = torch.zeros((), device=self.device)
        groups: list[dict[str, Any]] = [
            {"params": [each for each in self.weights if each.ndim > 1], "weight_decay": settings.l2},
            {"params": [each for each in self.weights if each.ndim == 1]},
        ]
        self._optimiser = torch.optim.SGD(groups, momentum=settings.momentum, fused=self.is_fused or None)
        self.set_learning_rate(settings.learning_rate)
        momenta = [torch.zeros_like(each) for each in self.weights]
        for each, momentum in zip(self.weights, momenta, strict=True):
            self._optimiser.state[each]["momentum_buffer"] = momentum
        self.state: list[Tensor] = [*self.weights, *momenta]

    def arranged(self, features: nn.Sequential) -> nn.Sequential:
        """The convolutions as this back end runs them."""
        return features

    def working(self) -> AbstractContextManager[object]:
        """A context that must surround all work with this learner."""
        return nullcontext()

    def set_learning_rate(self, rate: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = self._rate.fill_(rate) if self.is_fused else rate

    def features_of(self, pictures: Tensor) -> Tensor:
        return self.features(pictures.expand(-1, COLOUR_CHANNELS, -1, -1))

    def step(self) -> None:
        pictures, targets = self.batches.draw()
        outputs = self.dense.train()(self.features_of(pictures))
        loss = functional.cross_entropy(outputs, targets)
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        accuracy = (outputs.argmax(dim=1) == targets).float().mean()
        self.totals += torch.stack([loss.detach(), accuracy])

    @torch.no_grad()
    def outputs(self, fixations: Tensor) -> Tensor:
        """(fixations, levels) for these fixations' own pictures."""
        return self.dense.eval()(self.features_of(self.batches.unchanged(fixations)))
