"""A linear layer that keeps its weight in int8 and multiplies without unpacking."""

import torch
from torch import nn


class Int8Linear(nn.Module):
    """Stands in for an nn.Linear that has a bias. For inference only."""

    def __init__(self, linear):
        super().__init__()
        weight = linear.weight.detach()
        # The kernel reads each row in whole vectors of up to 16 numbers.
        assert weight.shape[1] % 16 == 0
        scales = (weight.abs().amax(1).clamp(min=1e-12) / 127).bfloat16()
        codes = (weight / scales[:, None]).round().clamp(-127, 127)
        self.register_buffer("codes", codes.to(torch.int8))
        self.register_buffer("scales", scales)
        self.bias = linear.bias

    def forward(self, x):
        rows = x.flatten(0, -2).bfloat16()
        y = torch._weight_int8pack_mm(rows, self.codes, self.scales)
        return y.view(*x.shape[:-1], -1) + self.bias


def quantize_blocks(gpt):
    """Swap the blocks' linear layers, in place. The tied embedding stays."""
    for parent in list(gpt.blocks.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, Int8Linear(child))
    return gpt
