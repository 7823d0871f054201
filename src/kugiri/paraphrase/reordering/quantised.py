"""Linear layers in 8-bit integers, which a CPU multiplies two to five times as fast as floats.

A few of a language model's activations are far larger than the rest, and rounding to their scale garbles the output.
So inputs and weights are first rotated by a Hadamard matrix, which spreads them out and leaves the product unchanged,
and each token gets its own scale.
"""

import warnings

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

BLOCK = 64
_ROTATION = torch.tensor(hadamard(BLOCK), dtype=torch.float32) / BLOCK**0.5


def _rotated(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)


class IntegerLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = _rotated(layer.weight.data.float())
        scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        integers = weight.div_(scales[:, None]).round_().to(torch.int8)
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # PyTorch plans to move these to a package of their own
            rounded = torch._make_per_channel_quantized_tensor(integers, scales, zeros, 0)
            self.packed = torch.ops.quantized.linear_prepack(rounded, None)
        self.bias = layer.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = _rotated(inputs)
        scales = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
        outputs = torch.ops.quantized.linear_dynamic(rows.div_(scales), self.packed, True).mul_(scales)
        return outputs if self.bias is None else outputs + self.bias


def quantise(module: nn.Module) -> None:
    """In place."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear) and child.in_features % BLOCK == 0:
            setattr(module, name, IntegerLinear(child))
        else:
            quantise(child)
