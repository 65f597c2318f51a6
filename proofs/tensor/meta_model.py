"""Run a model far too large for a laptop, on a device that stores nothing."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "psutil==7.2.2"]
# [tool.proofbook]
# timed = false
# ///
import psutil
import torch
from torch import nn

process = psutil.Process()
before = process.memory_info().rss
with torch.device("meta"):
    model = nn.Sequential(*[nn.Linear(32768, 32768, bias=False) for _ in range(8)])
    out = model(torch.randn(64, 32768))
grown = process.memory_info().rss - before
weights = sum(p.nbytes for p in model.parameters())

refusal = ""
try:
    out.sum().item()
except RuntimeError as error:
    refusal = str(error)

measured = {"weights_gib": weights / 2**30, "grown_mib": grown / 2**20}
print(f"weights described: {measured['weights_gib']:.0f} GiB")
print(f"process grew by:   {measured['grown_mib']:.0f} MiB")
print(f"output:            {tuple(out.shape)}, {out.dtype}, {out.device}")
print(f"item():            {refusal}")

assert out.shape == (64, 32768) and out.is_meta, (
    "The forward pass works out the shape of the output without any data."
)
assert grown < weights / 50, (
    "The process grows by less than a fiftieth of what the weights would take."
)
assert "meta" in refusal, "Asking a meta tensor for a value raises an error."
