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

codes, scale = quantize(weight, per_row=True)
zeros = torch.zeros(256, dtype=torch.int32)
theirs = torch.fake_quantize_per_channel_affine(
    weight, scale[:, 0], zeros, 0, -127, 127
)
agree = torch.isclose(codes * scale, theirs).float().mean().item()
print(f"weights that PyTorch's own rounding puts in the same place: {agree:.2%}")

rows = []
for factor in 1, 3, 10, 30, 100:
    spiked = weight.clone()
    spiked[0, 0] = factor * weight.abs().max()
    step = spiked.abs().max() / 127
    row = {"factor": factor, "predicted": (step / 12**0.5 / weight.std()).item()}
    rows.append(row | {"one": error(spiked, False), "per_row": error(spiked, True)})

measured = {"bytes": sizes, "rows": rows}
assert agree > 0.999, "These three lines round as PyTorch's fake quantization does."
assert all(0.8 < row["one"] / row["predicted"] < 1.2 for row in rows), (
    "With one scale, the error is within a fifth of what the scale predicts."
)
assert all(row["per_row"] < 1.2 * rows[0]["predicted"] for row in rows), (
    "With a scale for each row, the outlier does not raise the median error."
)
