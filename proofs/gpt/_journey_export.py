"""Export one step of decoding, for one prompt of any length."""

import torch
from _gpt import CONTEXT
from torch.export import Dim, export


def export_step(decoder):
    example = (torch.tensor([[49, 32]]), torch.arange(2), decoder.new_cache(1))
    shapes = torch.export.ShapesCollection()
    length = Dim("length", max=CONTEXT)
    shapes[example[0]], shapes[example[1]] = {1: length}, {0: length}
    return export(decoder, example, dynamic_shapes=shapes)
