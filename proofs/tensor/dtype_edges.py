"""Find where each floating-point type stops counting, and which type wins a sum."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import math

import torch

measured = {}
for name in ["float32", "float16", "bfloat16"]:
    dtype = getattr(torch, name)
    info = torch.finfo(dtype)
    fraction = -round(math.log2(info.eps))
    exponent = info.bits - 1 - fraction
    n = torch.ones((), dtype=dtype)
    while n + 1 != n:
        n *= 2
    stuck = int(n.item())
    measured[name] = {"exponent": exponent, "fraction": fraction, "stuck": stuck}
    measured[name]["largest"] = info.max

half = torch.ones(3, dtype=torch.float16)
others = {
    "Python float": 1.0,
    "float64, shape ()": torch.tensor(1.0, dtype=torch.float64),
    "float64, shape (1,)": torch.tensor([1.0], dtype=torch.float64),
    "int64, shape (3,)": torch.ones(3, dtype=torch.int64),
    "bfloat16, shape (3,)": torch.ones(3, dtype=torch.bfloat16),
}
sums = {name: (half + other).dtype for name, other in others.items()}
for name, dtype in sums.items():
    print(f"float16 + {name:22}-> {dtype}")

assert all(m["stuck"] == 2 ** (m["fraction"] + 1) for m in measured.values()), (
    "The number of fraction bits decides where adding one stops having an effect."
)
large = torch.tensor(100_000.0)
assert large.half().isinf() and large.bfloat16().isfinite(), (
    "A hundred thousand overflows float16 but not bfloat16."
)
assert sums["float64, shape ()"] == sums["Python float"] == torch.float16, (
    "Neither a Python float nor a float64 with no dimensions widens a float16 vector."
)
assert sums["float64, shape (1,)"] == torch.float64, (
    "A float64 vector of one element does widen it."
)
