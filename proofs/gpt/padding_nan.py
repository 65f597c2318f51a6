# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Give the GPT attention as it was before the fix, and pad one sequence."""

from functools import partial
from unittest.mock import patch

import torch
from _gpt import BATCH, CONTEXT, GPT, get_batch, loss_of
from torch.nn import functional as F

torch.set_num_threads(1)
PADDING = 8


def old_attention(q, k, v, mask):
    scores = q @ k.mT / q.shape[-1] ** 0.5
    return (scores + torch.where(mask, 0.0, -torch.inf)).softmax(-1) @ v


def masked(attention, real, q, k, v, is_causal):
    """A query may see the keys that are real and do not come after it."""
    causal = torch.ones(CONTEXT, CONTEXT, dtype=torch.bool).tril()
    return attention(q, k, v, causal & real[:, None, None, :])


def step(attention, padded=slice(PADDING), blocks=2, wipe=False):
    torch.manual_seed(0)
    model, (tokens, targets) = GPT(blocks=blocks), get_batch()
    real = torch.ones(BATCH, CONTEXT, dtype=torch.bool)
    real[0, padded] = False
    targets[~real] = -100  # The loss ignores these positions.
    places = []

    def look(block, inputs, output):
        places.append(output.isnan().any(-1).nonzero().tolist())
        if wipe and block is model.blocks[0]:
            return output.masked_fill(~real[..., None], 0)

    for block in model.blocks:
        block.register_forward_hook(look)
    with patch.object(
        F, "scaled_dot_product_attention", partial(masked, attention, real)
    ):
        loss = loss_of(model, tokens, targets)
    loss.backward()
    grad = torch.cat([p.grad.flatten() for p in model.parameters()])
    row = {
        "first": len(places[0]),
        "last": len(places[-1]),
        "loss": f"{loss.item():.3f}",
    }
    return row | {"gradients": int(grad.isnan().sum())}, grad, places


installed, end = F.scaled_dot_product_attention, slice(-PADDING, None)
runs = {
    "left": step(old_attention),
    "wiped": step(old_attention, wipe=True),
    "one_block": step(old_attention, blocks=1),
    "right": step(old_attention, end),
    "installed": step(installed),
}
rows = {name: run[0] for name, run in runs.items()}
gap = (runs["right"][1] - step(installed, end)[1]).abs().max().item()
total = len(runs["left"][1])
print(f"{PADDING} of {BATCH * CONTEXT:,} positions are padding")
print(f"the model has {total:,} parameters")
print(f"padded on the right, old and installed gradients differ by {gap:.0e}")

measured = {"rows": rows, "places": runs["left"][2], "gap": gap, "total": total}
measured |= {"padding": PADDING, "batch": BATCH, "context": CONTEXT}
assert gap < 1e-5, "With padding on the right, the replay has PyTorch's gradients."
assert runs["left"][2] == [
    [[0, n] for n in range(end)] for end in (PADDING, CONTEXT)
], "NaN fills the padding in one block, and its whole sequence in the next."
assert rows["left"]["gradients"] == total, "Every parameter's gradient is then NaN."
assert rows["wiped"]["last"] == PADDING, (
    "With zeros in the padding, it does not spread."
)
assert rows["one_block"]["loss"] != "nan" and rows["one_block"]["gradients"] > 0, (
    "With one block the loss is finite, and the gradient still has NaN."
)
assert runs["installed"][1].isfinite().all(), "The installed release is not affected."
