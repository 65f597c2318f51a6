# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count the bytes in live tensors at each stage of a training step."""

import torch
from torch import nn
from torch.distributed._tools.mem_tracker import MemTracker

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
optimizer = torch.optim.AdamW(model.parameters())
x = torch.randn(64, 128)
tracker = MemTracker()
tracker.track_external(model, optimizer)
KINDS = ("Parameter", "Activation", "Gradient", "Optstate")
measured = {}


def note(stage, moment="current"):
    ledger = tracker.get_tracker_snapshot(moment)[x.device]
    measured[stage] = {kind: ledger[kind] for kind in KINDS}


with tracker:
    note("start")
    loss = model(x).sum()
    note("forward")
    loss.backward()
    note("backward")
    optimizer.step()
    note("step")
    optimizer.zero_grad()
    note("zero_grad")
note("peak", moment="peak")
print(f"bytes at the peak: {sum(measured['peak'].values()):,}")

weights = 4 * (128 * 256 + 256 + 256 * 10 + 10)
hidden = 4 * 64 * 256
assert measured["start"]["Parameter"] == weights, (
    "The parameters take four bytes for each weight and bias."
)
freed = measured["forward"]["Activation"] - measured["backward"]["Activation"]
assert freed == hidden, (
    "The forward pass keeps one hidden activation, and the backward pass frees it."
)
assert measured["backward"]["Gradient"] == weights, (
    "The gradients take exactly as many bytes as the parameters."
)
assert measured["backward"]["Optstate"] == 0 < measured["step"]["Optstate"], (
    "The optimizer has no state until its first step."
)
assert measured["zero_grad"]["Gradient"] == 0, "zero_grad frees the gradients."
assert measured["peak"]["Optstate"] > measured["step"]["Optstate"], (
    "At the peak, the optimizer holds more than it keeps after its step."
)
