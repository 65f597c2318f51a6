# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Predict how often the GPT's forward pass calls the dispatcher, from its parts."""

from collections import Counter

import torch
from _gpt import BATCH, BLOCKS, CONTEXT, GPT, HEADS, WIDTH, get_batch
from torch.nn import functional as F

torch.manual_seed(0)
torch.set_num_threads(1)


def calls(function, *args):
    """All the calls, counted under the name of the one that Python made."""
    with torch.autograd.profiler.profile() as profile:
        function(*args)
    counts = Counter()
    for event in profile.function_events:
        while event.cpu_parent:
            event = event.cpu_parent
        counts[event.name.removeprefix("aten::")] += 1
    return counts


model, (tokens, _) = GPT(), get_batch()
block, places = model.blocks[0], torch.arange(CONTEXT)
x = torch.randn(BATCH * CONTEXT, WIDTH, requires_grad=True)
qkv = torch.randn(3, BATCH, HEADS, CONTEXT, WIDTH // HEADS, requires_grad=True)
attention = F.scaled_dot_product_attention
parts = {  # how often the source calls it, and one call to try alone
    "linear": (4 * BLOCKS + 1, block.attention.qkv, x),
    "layer_norm": (2 * BLOCKS + 1, block.norm1, x),
    "add": (2 * BLOCKS + 1, torch.add, x, x),
    "dropout": (2 * BLOCKS, block.dropout, x),
    "scaled_dot_product_attention": (BLOCKS, attention, *qkv),
    "gelu": (BLOCKS, F.gelu, x),
    "view": (BLOCKS, x.view, -1),
    "permute": (BLOCKS, x.permute, 1, 0),
    "unbind": (BLOCKS, qkv.unbind),
    "transpose": (BLOCKS, x.transpose, 0, 1),
    "reshape": (BLOCKS, x.reshape, -1),
    "embedding": (2, model.positions, places),
    "arange": (1, torch.arange, CONTEXT),
}
real, rows = calls(model, tokens), {}
for name, (times, *trial) in parts.items():
    alone = calls(*trial).total()
    rows[name] = {"times": times, "predicted": times * alone, "real": real[name]}
written, predicted = (sum(r[k] for r in rows.values()) for k in ["times", "predicted"])
print(f"In the source: {written}. Predicted: {predicted}. Measured: {real.total()}.")

# Try three of the parts again, with as many dimensions as the GPT gives them.
batched = x.view(BATCH, CONTEXT, WIDTH)
retrials = {
    "linear": ("linear", 4 * BLOCKS, block.attention.qkv, batched),
    "head": ("linear", 1, model.head, batched),
    "embedding": ("embedding", 1, model.tokens, tokens),
}
extra = {}
for label, (name, times, *trial) in retrials.items():
    more = calls(*trial).total() - calls(*parts[name][1:]).total()
    extra[label] = times * more
    print(f"{label:10}{times} x {more:+}")

deep = calls(GPT(blocks=BLOCKS + 3), tokens).total()
per_block = calls(block, batched).total()
small = calls(GPT(width=32), get_batch(2, 8)[0]).total()
dropping = calls(GPT(dropout=0.1), tokens).total()
print(f"One block: {per_block}. With three more blocks: {deep}.")
print(f"With small tensors: {small}. With dropout: {dropping}.")
measured = {"rows": rows, "written": written, "predicted": predicted, "extra": extra}
measured |= {"real": real.total(), "per_block": per_block, "deep": deep}
measured |= {"small": small, "dropping": dropping}

assert real.total() > 3 * written, (
    "The dispatcher gets over three times as many calls as the source makes."
)
assert predicted < real.total() == predicted + sum(extra.values()), (
    "The first prediction is too low, by exactly what the three retrials add."
)
assert deep == real.total() + 3 * per_block, "Each further block adds the same number."
