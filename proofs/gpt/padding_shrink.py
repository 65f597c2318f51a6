# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Shrink the GPT that makes a NaN, and find the operator in which it is born."""

from unittest.mock import patch

import torch
from _gpt import GPT, get_batch, loss_of
from torch.nn import functional as F
from torch.utils._python_dispatch import TorchDispatchMode

torch.set_num_threads(1)


def step(blocks, batch, padding, length, width):
    mask = torch.ones(batch, 1, length, length, dtype=torch.bool).tril()
    mask[0, ..., :padding] = False

    def old_attention(q, k, v, is_causal):
        scores = q @ k.mT / q.shape[-1] ** 0.5
        return (scores + torch.where(mask, 0.0, -torch.inf)).softmax(-1) @ v

    torch.manual_seed(0)
    model, (tokens, targets) = GPT(width, blocks), get_batch(batch, length)
    targets[0, :padding] = -100
    with patch.object(F, "scaled_dot_product_attention", old_attention):
        loss = loss_of(model, tokens, targets)
    loss.backward()
    return {"loss": loss, "gradient": model.tokens.weight.grad}


def shrink(sizes, symptom):
    for name in sizes:
        while sizes[name] > 0:
            trial = sizes | {name: sizes[name] // 2}
            # Keep one real token, and one number for each of the four heads.
            if not trial["batch"] or trial["length"] <= trial["padding"]:
                break
            if trial["width"] < 4 or not step(**trial)[symptom].isnan().any():
                break
            sizes = trial
    return sizes


class FirstNaN(TorchDispatchMode):
    culprit = None

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        result = op(*args, **(kwargs or {}))
        # A tensor that is only allocated may hold any bits, so skip those.
        computed = isinstance(result, torch.Tensor) and "empty" not in str(op)
        if self.culprit is None and computed and result.isnan().any():
            self.culprit = op, args[0].detach()
        return result


start = {"blocks": 2, "batch": 16, "padding": 8, "length": 64, "width": 128}
sizes = {"start": start} | {name: shrink(start, name) for name in ("loss", "gradient")}
with FirstNaN() as mode:
    step(**sizes["gradient"])
op, scores = mode.culprit
print(f"the first NaN comes from {op}")
print("its input, for one head:")
print(scores[0, 0])

measured = {"sizes": sizes, "operator": str(op)}
assert (sizes["loss"]["blocks"], sizes["gradient"]["blocks"]) == (2, 1), (
    "A NaN in the loss needs two blocks. A NaN in the gradient needs only one."
)
assert op == torch.ops.aten._softmax.default and not scores.isnan().any(), (
    "The first NaN is made by softmax, from an input that has none."
)
assert scores[0, 0, 0].isneginf().all()
