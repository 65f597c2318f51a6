# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timeout = 300
# ///
"""Time PyTorch's int8 kernel against float32, alone and inside the decoder."""

import copy

import torch
from _gpt import GPT
from _int8 import Int8Linear, quantize_blocks
from _step_clock import in_turn, one_step
from torch.nn import functional as F

torch.set_num_threads(1)
torch.manual_seed(0)
kernel = torch._weight_int8pack_mm

# One row, and a matrix that is small enough to stay in the chip's caches.
layer, x = torch.nn.Linear(1024, 1024), torch.randn(1, 1024)
small = Int8Linear(layer)
x16, scales32 = x.bfloat16(), small.scales.float()
jobs = {
    "float32": lambda: F.linear(x, layer.weight),
    "unpacked": lambda: F.linear(x, small.codes.float()) * scales32,
    "kernel32": lambda: kernel(x, small.codes, scales32),
    "kernel16": lambda: kernel(x16, small.codes, small.scales),
}
alone = list(jobs)
# The same kernel on 64 times as many weights, which must come from main memory.
far = small.codes.repeat(64, 1), small.scales.repeat(64)
jobs["far"] = lambda: kernel(x16, *far)
cases = [(128, 1), (256, 1), (512, 1), (1024, 1), (128, 64), (256, 64), (512, 64)]
floats = {width: GPT(width) for width in (128, 256, 512, 1024)}
int8s = {width: quantize_blocks(copy.deepcopy(gpt)) for width, gpt in floats.items()}
for width, batch in cases:
    jobs["float", width, batch] = one_step(floats[width], batch)
    jobs["int8", width, batch] = one_step(int8s[width], batch)
ms, spread = in_turn(jobs, rounds=5)

steps = {}
for width, batch in cases:
    row = {kind: ms[kind, width, batch] for kind in ("float", "int8")}
    row["gain"] = row["float"] / row["int8"]
    row["spread"] = max(spread[kind, width, batch] for kind in ("float", "int8"))
    steps[f"w{width}b{batch}"] = row | {"width": width, "batch": batch}
measured = {"steps": steps, "alone": {name: ms[name] for name in alone}}
titles = ["float32 weights", "int8, unpacked first", "int8 kernel, float32 input"]
for name, title in zip(alone, [*titles, "int8 kernel, bfloat16 input"], strict=True):
    print(f"{title:28} {ms[name] * 1e3:6.0f} µs ±{spread[name] / 2:.0%}")
measured["alone"]["far"] = ms["far"] / 64
title = "the same, from main memory"
print(f"{title:28} {ms['far'] / 64 * 1e3:6.0f} µs ±{spread['far'] / 2:.0%}")

assert ms["unpacked"] > 1.2 * ms["float32"], "Unpacking first is slower than float32."
assert steps["w128b1"]["gain"] < 1.25, (
    "At the GPT's width, int8 gains little or nothing."
)
if torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512"):
    assert 3 < ms["kernel32"] / ms["kernel16"] < 64, (
        "With AVX, the kernel is over three times faster on bfloat16 than on float32."
    )
    assert 1.15 < steps["w1024b1"]["gain"] < 8, (
        "With AVX, int8 speeds up a step for one sequence at a width of 1,024."
    )
else:
    print("PyTorch is not using AVX, so the claims about it are not tested.")
