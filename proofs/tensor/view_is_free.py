# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time a transpose and a copy of square matrices of growing size."""

import timeit

import torch

torch.set_num_threads(1)


def best_us(call, number):
    return min(timeit.repeat(call, number=number, repeat=9)) / number * 1e6


elements, view_us, copy_us = [], [], []
print(f"{'elements':>10}{'a.t() µs':>12}{'a.clone() µs':>16}")
for side in [2, 8, 32, 128, 512, 2048]:
    a = torch.ones(side, side)
    elements.append(a.numel())
    view_us.append(best_us(a.t, 200))
    copy_us.append(best_us(a.clone, 200 if side <= 128 else 1))
    print(f"{elements[-1]:>10,}{view_us[-1]:>12.1f}{copy_us[-1]:>16,.1f}")

measured = {
    "elements": elements,
    "view_us": view_us,
    "copy_us": copy_us,
    "large": {"view_us": view_us[-1], "copy_us": copy_us[-1]},
}

assert view_us[-1] < 10 * view_us[0], (
    "With a million times the elements, a transpose takes under ten times as long."
)
assert copy_us[-1] > 50 * view_us[-1], (
    "Copying the largest matrix takes over fifty times as long as transposing it."
)
