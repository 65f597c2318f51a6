"""Fit a line with targets of the right shape, and of almost the right shape."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import warnings

import torch
from torch.nn.functional import mse_loss

x = torch.tensor([[1.0], [2.0], [3.0], [4.0]])
target = torch.tensor([1.0, 2.0, 3.0, 4.0])


def fit(target):
    slope, bias = (torch.zeros((), requires_grad=True) for _ in range(2))
    for _ in range(1000):
        loss = mse_loss(slope * x + bias, target)
        grads = torch.autograd.grad(loss, [slope, bias])
        with torch.no_grad():
            slope -= 0.1 * grads[0]
            bias -= 0.1 * grads[1]
    return {
        "perfect_loss": mse_loss(x, target).item(),
        "predictions": (slope * x + bias).flatten().tolist(),
    }


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    measured = {"right": fit(target.view(4, 1)), "wrong": fit(target)}

print(f"{'targets':9}{'loss of a perfect answer':27}predictions after training")
for shape, run in zip(["(4, 1)", "(4,)"], measured.values(), strict=True):
    learned = " ".join(f"{value:.2f}" for value in run["predictions"])
    print(f"{shape:9}{run['perfect_loss']:<27.2f}{learned}")
right, wrong = measured.values()
measured |= {"targets": target.tolist(), "errors": ((x - target) ** 2).tolist()}

assert right["perfect_loss"] == 0 and wrong["perfect_loss"] > 1, (
    "With flat targets, a perfect answer has a loss above zero."
)
assert torch.allclose(torch.tensor(right["predictions"]), target, atol=0.01), (
    "With matching shapes, the model learns the targets."
)
assert all(abs(value - target.mean()) < 0.01 for value in wrong["predictions"]), (
    "With flat targets, it learns to predict their mean for every input."
)
assert any("target size" in str(w.message) for w in caught), "PyTorch only warns."
