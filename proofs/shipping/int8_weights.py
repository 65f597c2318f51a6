# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Round a layer's weights to int8, with one scale and with one scale a row."""

import os

import torch


def quantize(weight, per_row):
    largest = weight.abs().amax(1, keepdim=True) if per_row else weight.abs().max()
    scale = largest / 127
    return (weight / scale).round().to(torch.int8), scale


def error(weight, per_row):
    """The relative error of the median output unit."""
    codes, scale = quantize(weight, per_row)
    exact, rounded = x @ weight.t(), x @ (codes * scale).t()
    return ((rounded - exact).norm(dim=0) / exact.norm(dim=0)).median().item()


torch.manual_seed(0)
weight, x = torch.nn.Linear(128, 256).weight.detach(), torch.randn(64, 128)
torch.save(weight, "float.pt")
torch.save(quantize(weight, per_row=True), "int8.pt")
sizes = {name: os.path.getsize(f"{name}.pt") for name in ("float", "int8")}
print(f"file: float32 {sizes['float']:,} bytes, int8 {sizes['int8']:,} bytes")

factors, one, rows = [1, 3, 10, 30, 100], [], []
print("outlier  one scale  a scale a row")
for factor in factors:
    spiked = weight.clone()
    spiked[0, 0] = factor * weight.abs().max()
    one.append(error(spiked, per_row=False))
    rows.append(error(spiked, per_row=True))
    print(f"{factor:7} {one[-1]:10.1%} {rows[-1]:14.1%}")

measured = {"bytes": sizes, "factors": factors, "one_scale": one, "per_row": rows}
assert sizes["int8"] < 0.3 * sizes["float"], "The file shrinks to under a third."
assert one[-1] > 20 * one[0], (
    "With one scale, a single outlier raises the median error over twenty times."
)
assert max(rows) < 0.01, "With a scale for each row, the median error stays under 1%."
