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

shuffles = [x[torch.randperm(len(x))] for _ in range(10)]


def add_up(threads):
    torch.set_num_threads(threads)
    return [shuffle.sum().item() for shuffle in shuffles]


by_threads = {threads: add_up(threads) for threads in (4, 2, 1)}
repeats = all(add_up(threads) == sums for threads, sums in by_threads.items())
sums = by_threads[1]
changed = {
    n: sum(a != b for a, b in zip(sums, by_threads[n], strict=True)) for n in (2, 4)
}
print("ten shuffles gave these sums:")
for answer in sorted(set(sums)):
    print(f"  {answer:.6f}")
for threads, count in changed.items():
    print(f"sums that change on {threads} threads: {count}")

tenths = torch.full((1_000_000,), 0.1)
exact = math.fsum(tenths.tolist())
totals = {
    # NumPy's running total adds one element at a time, in float32.
    "running": float(numpy.cumsum(tenths.numpy())[-1]),
    "torch": tenths.sum().item(),
}
errors = {name: abs(total - exact) for name, total in totals.items()}
print(f"\na million tenths, exactly: {exact:11.4f}")
print(f"one running total:         {totals['running']:11.4f}")
print(f"torch.sum:                 {totals['torch']:11.4f}")

measured = {"answers": len(set(sums)), "totals": totals, "errors": errors}
measured["changed"] = changed

assert len(set(sums)) > 1, "The order of the numbers changes their sum."
assert repeats, "The same order and the same number of threads give the same sum."
assert any(changed.values()), "Another number of threads can give another sum."
assert errors["running"] > 100 * errors["torch"], (
    "One running total errs over 100 times as much as torch.sum."
)
