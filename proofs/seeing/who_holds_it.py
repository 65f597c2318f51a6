# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Collect ten losses in five ways, and count the activations left alive."""

import weakref

import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)

# A weak reference tells whether a storage is alive, without keeping it alive.
watched = []
model[1].register_forward_hook(
    lambda module, args, out: watched.append(weakref.ref(out.untyped_storage()))
)


def alive():
    return sum(ref() is not None for ref in watched)


def after_backward(loss):
    loss.backward()
    return loss


measured = {}
for name, keep in {
    "kept": lambda loss: loss,
    "detached": lambda loss: loss.detach(),
    "item": lambda loss: loss.item(),
    "after_backward": after_backward,
}.items():
    losses = [keep(model(x).sum()) for _ in range(10)]
    measured[name] = alive()
    del losses

total = 0
for _ in range(10):
    total += model(x).sum()
measured["summed"] = alive()
held = sum(ref().nbytes() for ref in watched if ref() is not None)
del total
measured["sum_deleted"] = alive()

for name, count in measured.items():
    print(f"{name:<15}{count:3} activations alive")
measured["held_bytes"] = held

assert measured["kept"] == 10, "Ten kept losses keep ten activations alive."
assert measured["detached"] == measured["item"] == 0, (
    "A loss that is detached, or turned into a number, keeps none."
)
assert measured["after_backward"] == 0, "A loss keeps none once backward has run."
assert (measured["summed"], measured["sum_deleted"]) == (10, 0), (
    "A running total keeps all ten, until the total is deleted."
)
