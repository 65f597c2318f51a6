# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Ask each module of a GPT with one block what it saves for the backward pass."""

from collections import Counter

import torch
from _gpt import BATCH, CONTEXT, GPT, HEADS, VOCAB, WIDTH, get_batch, loss_of

torch.manual_seed(0)
model = GPT(blocks=1)
running = ["cross_entropy"]


def leave(*_):
    running.pop()


for name, module in model.named_modules():
    name = name.removeprefix("blocks.0.")
    module.register_forward_pre_hook(lambda *_, name=name: running.append(name))
    module.register_forward_hook(leave)

seen = {p.untyped_storage() for p in model.parameters()}
saved = Counter()


def note(tensor):
    # A storage is charged to the first module that saves it.
    storage = tensor.untyped_storage()
    if tensor.is_floating_point() and storage not in seen:
        seen.add(storage)
        saved[running[-1]] += storage.nbytes() // 4
    return tensor.detach()


with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
    loss_of(model, *get_batch())

measured = {name: total // (BATCH * CONTEXT) for name, total in saved.items()}
print(f"d = {WIDTH}, H = {HEADS}, V = {VOCAB}")
print(f"numbers saved for each token: {sum(measured.values()):,}")

d = WIDTH
assert measured == {
    "norm1": d + 2,
    "attention.qkv": d,
    "attention": 4 * d + HEADS,
    "norm2": d + 2,
    "mlp.0": d,
    "mlp.1": 4 * d,
    "mlp.2": 4 * d,
    "norm": d + 2,
    "head": d,
    "cross_entropy": VOCAB,
}, "These modules save what the table's formulas say, and the others save nothing new."
