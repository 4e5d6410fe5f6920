"""The wide dense layers on a CPU. They hold nine tenths of the weights, so memory sets their pace."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.sgd import sgd

# torch hands a 1 x 1 convolution to oneDNN if it has this many pictures.
_PICTURES = 16
# So much of a gradient, 2 MB, is used up while it is still in the cache.
_VALUES_AT_ONCE = 2**19


def _product(tall: Tensor, short: Tensor) -> Tensor:
    """tall @ short.T, as a convolution whose pixels are the rows of `tall`, which is so never copied.

    oneDNN's convolutions use the widest instructions of any CPU. torch's matrix product does so only on Intel's.
    """
    pixels = tall.view(_PICTURES, 1, -1, tall.shape[1]).permute(0, 3, 1, 2)
    return functional.conv2d(pixels, short[:, :, None, None]).permute(0, 2, 3, 1).reshape(len(tall), -1)


class WideLinear(nn.Module):
    """A dense layer whose weights' gradient is never whole in memory. It is δᵀ x, so δ and x are kept instead."""

    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        self.plain = plain

    def forward(self, activity: Tensor) -> Tensor:
        product = _product(self.plain.weight.detach(), activity)
        if torch.is_grad_enabled():
            product.requires_grad_().retain_grad()
            self._activity, self._product = activity.detach(), product
        return product.T.contiguous() + self.plain.bias

    @torch.no_grad()
    def descend(self, optimiser: torch.optim.SGD) -> None:
        """Update the weights, a few rows at a time.

        The optimiser itself skips them, since they have no stored gradient.
        """
        weight, group = self.plain.weight, optimiser.param_groups[0]
        rule: dict[str, Any] = {
            name: group[name]
            for name in ("lr", "momentum", "weight_decay", "dampening", "nesterov", "maximize")
        }
        errors, inputs = self._product.grad, self._activity.T.contiguous()
        assert errors is not None
        rows = _PICTURES * max(1, _VALUES_AT_ONCE // (_PICTURES * weight.shape[1]))
        momenta = optimiser.state[weight]["momentum_buffer"]
        for own_weights, own_momenta, own_errors in zip(
            weight.split(rows), momenta.split(rows), errors.contiguous().split(rows), strict=True
        ):
            sgd([own_weights], [_product(own_errors, inputs)], [own_momenta], fused=True, **rule)
