# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["cuda"]
# ///
"""Time matrix multiplications on a GPU, without waiting and with it."""

import time

import torch

a = torch.randn(8192, 8192, device="cuda")
out = a @ a  # the first call also loads the library

launch_ms, finish_ms = [], []
for _ in range(5):
    torch.accelerator.synchronize()
    start = time.perf_counter()
    for _ in range(10):
        torch.mm(a, a, out=out)
    launch_ms.append((time.perf_counter() - start) * 1e3)
    torch.accelerator.synchronize()
    finish_ms.append((time.perf_counter() - start) * 1e3)

measured = {"launch_ms": min(launch_ms), "finish_ms": min(finish_ms)}
print(f"the calls returned after {measured['launch_ms']:9.2f} ms")
print(f"the work was done after  {measured['finish_ms']:9.2f} ms")

assert measured["finish_ms"] > 10 * measured["launch_ms"], (
    "The calls return in under a tenth of the time that the work takes."
)
