# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time a transpose and a copy of square matrices of growing size."""

import statistics
import timeit

import torch

torch.set_num_threads(1)
matrices = [torch.ones(side, side) for side in [2, 8, 32, 128, 512, 2048]]
views, copies = [[] for _ in matrices], [[] for _ in matrices]


def time_us(call, number):
    call()
    return timeit.timeit(call, number=number) / number * 1e6


for _ in range(31):  # Every round times every case, so noise falls on all alike.
    for a, view, copy in zip(matrices, views, copies, strict=True):
        view.append(time_us(a.t, 200))
        copy.append(time_us(a.clone, 200 if len(a) <= 128 else 1))


def summary(times):
    low, middle, high = statistics.quantiles(times)
    return middle, (high - low) / middle * 100


rows = []
for a, view, copy in zip(matrices, views, copies, strict=True):
    row = {"elements": a.numel()}
    row["view_us"], row["view_spread"] = summary(view)
    row["copy_us"], row["copy_spread"] = summary(copy)
    rows.append(row)
view_us, copy_us = [r["view_us"] for r in rows], [r["copy_us"] for r in rows]
measured = {"rows": rows, "view_us": view_us, "copy_us": copy_us, "large": rows[-1]}
print(f"a.t(), slowest size / fastest:     {max(view_us) / min(view_us):8,.2f}")
print(f"a.clone(), slowest size / fastest: {max(copy_us) / min(copy_us):8,.2f}")

assert max(view_us) < 2 * min(view_us), (
    "Over a millionfold range of sizes, a transpose's time varies less than twofold."
)
assert view_us[0] / 2 < copy_us[0] < 5 * view_us[0], (
    "Copying four elements takes between half and five times as long as a transpose."
)
assert copy_us[-1] > 100 * view_us[-1], (
    "Copying the largest matrix takes over a hundred times as long as transposing it."
)
