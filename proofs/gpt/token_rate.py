# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timeout = 300
# ///
"""Predict the time of a decoding step from three limits, then measure it."""

import torch
from _gpt import BLOCKS, CONTEXT, GPT, VOCAB
from _step_clock import in_turn, one_step
from torch import nn
from torch.nn import functional as F

torch.set_num_threads(1)
torch.manual_seed(0)
gpts = {width: GPT(width) for width in (16, 128, 1024)}
cases = [(128, 1), (128, 64), (1024, 1), (1024, 4), (1024, 64)]


def predict(width, batch):
    weights = BLOCKS * 12 * width**2 + VOCAB * width
    cached = 2 * BLOCKS * CONTEXT * width * batch
    bytes_ms = 4 * (weights + cached) / bytes_per_ms
    flops_ms = 2 * (weights * batch + cached) / flops_per_ms
    total = ms["overhead"] + max(bytes_ms, flops_ms)
    return {"bytes": bytes_ms, "flops": flops_ms, "predicted": total}


def products(width, batch):
    layers = [m for m in gpts[width].modules() if isinstance(m, nn.Linear)]
    calls = [(torch.randn(batch, m.in_features), m.weight, m.bias) for m in layers]
    return lambda: [F.linear(*call) for call in calls]


def attention(width, batch):
    q = torch.randn(batch, 4, 1, width // 4)
    cache = torch.ones(BLOCKS, 2, batch, 4, CONTEXT, width // 4)
    visible = torch.arange(CONTEXT)[None] <= 32
    return lambda: [F.scaled_dot_product_attention(q, *kv, visible) for kv in cache]


large, square = torch.ones(8192, 4096), torch.ones(512, 512)
history = torch.ones(1, CONTEXT // 2, dtype=torch.long)
jobs = {
    "overhead": one_step(gpts[16], 1),  # the same calls, on almost no numbers
    "bandwidth": lambda: F.linear(large[:1], large),
    "arithmetic": lambda: square @ square,
    "uncached": lambda: gpts[128](history),
}
for case in cases:
    jobs["step", case] = one_step(gpts[case[0]], case[1])
    jobs["products", case] = products(*case)
    jobs["attention", case] = attention(*case)
ms, spread = in_turn(jobs)
bytes_per_ms, flops_per_ms = (
    large.nbytes / ms["bandwidth"],
    2 * 512**3 / ms["arithmetic"],
)

rows = {}
for case in cases:
    row = {"width": case[0], "batch": case[1], **predict(*case)}
    row |= {part: ms[part, case] for part in ("step", "products", "attention")}
    rows[f"w{case[0]}b{case[1]}"] = row | {"spread": spread["step", case]}
measured = {"rows": rows, "overhead": ms["overhead"], "uncached": ms["uncached"]}
measured |= {"gb_s": bytes_per_ms / 1e6, "gflop_s": flops_per_ms / 1e6}
lines = {
    "overhead": f"overhead of a step  {ms['overhead']:6.2f} ms",
    "bandwidth": f"bandwidth           {measured['gb_s']:6.1f} GB/s",
    "arithmetic": f"arithmetic          {measured['gflop_s']:6.1f} GFLOP/s",
    "uncached": f"32 tokens, no cache {ms['uncached']:6.2f} ms",
}
for name, line in lines.items():
    print(f"{line:35} ±{spread[name] / 2:.1%}")

small, small_batch, wide = rows["w128b1"], rows["w128b64"], rows["w1024b1"]
assert all(0.5 < row["step"] / row["predicted"] < 2 for row in (small, wide)), (
    "For one sequence, the prediction is right to a factor of two at both widths."
)
assert 1 < ms["uncached"] / small["step"] < 16, (
    "The cache saves time, but less than half the factor that it saves in FLOPs."
)
assert 1.3 < small_batch["step"] / small["step"] < 32, (
    "A step for 64 sequences takes longer, but at least doubles the tokens a second."
)
