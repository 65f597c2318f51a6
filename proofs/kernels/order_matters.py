# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Add up the same million numbers in different orders."""

import math

import numpy
import torch

torch.manual_seed(0)
torch.set_num_threads(1)
x = torch.randn(1_000_000)

sums = [x[torch.randperm(len(x))].sum().item() for _ in range(10)]
print("ten shuffles gave these sums:")
for answer in sorted(set(sums)):
    print(f"  {answer:.6f}")

tenths = torch.full((1_000_000,), 0.1)
exact = math.fsum(tenths.tolist())
totals = {
    # NumPy's running total adds one element at a time, in float32.
    "running": float(numpy.cumsum(tenths.numpy())[-1]),
    "torch": tenths.sum().item(),
}
errors = {name: abs(total - exact) for name, total in totals.items()}
print(f"\na million tenths, exactly: {exact:11.3f}")
print(f"one running total:         {totals['running']:11.3f}")
print(f"torch.sum:                 {totals['torch']:11.3f}")

measured = {"answers": len(set(sums)), "totals": totals, "errors": errors}

assert len(set(sums)) > 1, "The order of the numbers changes their sum."
assert len({x.sum().item() for _ in range(10)}) == 1, (
    "The same order gives the same sum every time."
)
assert errors["running"] > 100 * errors["torch"], (
    "One running total errs over 100 times as much as torch.sum."
)
