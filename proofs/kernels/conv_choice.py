# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux", "x86_64"]
# ///
"""One convolution, three settings: ask the profiler which kernel ran."""

import torch
from torch.profiler import profile

torch.manual_seed(0)
weight, images = torch.randn(8, 3, 1, 1), torch.randn(32, 3, 16, 16)


def convolve(batch, threads):
    """The innermost convolution operator, and the first image's result."""
    torch.set_num_threads(threads)
    with profile() as run:
        result = torch.conv2d(images[:batch], weight)
    name = [event.name for event in run.events() if "conv" in event.name][-1]
    print(f"batch {batch:2}, threads {threads}: {name}")
    return name.removeprefix("aten::"), result[0]


small, small_result = convolve(batch=8, threads=1)
large, large_result = convolve(batch=32, threads=1)
threaded, _ = convolve(batch=8, threads=2)
measured = {"small": small, "large": large, "threaded": threaded}

assert "slow_conv" in small and "mkldnn" in large, (
    "On one thread, the small batch runs PyTorch's kernel and the large one oneDNN's."
)
assert "mkldnn" in threaded, "With two threads, the small batch goes to oneDNN too."
assert torch.allclose(small_result, large_result, atol=1e-5), (
    "The two kernels give the same result, up to rounding."
)
