# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# uses = ["chip_roofs"]
# needs = ["linux"]
# ///
"""The GPT's five matrix products: what the roofs predict, and what PyTorch takes."""

import json
import statistics
import timeit
from functools import partial
from pathlib import Path

import torch
from _gpt import BATCH, CONTEXT, GPT

torch.manual_seed(0)
torch.set_num_threads(1)
torch.set_grad_enabled(False)
roofs = json.loads(Path("chip_roofs.values.json").read_text())
model = GPT()
attention, mlp = model.blocks[0].attention, model.blocks[0].mlp
layers = {"qkv": attention.qkv, "out": attention.out, "up": mlp[0], "down": mlp[2]}
layers["head"] = model.head


def best_ms(jobs, rounds):
    turns = [
        [timeit.timeit(job, number=1) for job in jobs.values()] for _ in range(rounds)
    ]
    times = dict(zip(jobs, zip(*turns, strict=True), strict=True))
    spread = max(statistics.median(t) / min(t) - 1 for t in times.values())
    print(f"widest gap from a best time to its median: {spread:.0%}")
    return {name: min(t) * 1e3 for name, t in times.items()}


print("the five products:")
products, jobs = {}, {}
for name, layer in layers.items():
    x, w = torch.randn(BATCH * CONTEXT, layer.in_features), layer.weight.t()
    out = x @ w
    flops, size = 2 * x.numel() * w.shape[1], x.nbytes + w.nbytes + out.nbytes
    least = max(flops / roofs["gflops"]["vector"], size / roofs["gb_per_s"]["memory"])
    products[name] = {
        "flops": flops,
        "intensity": flops / size,
        "least_ms": least / 1e6,
    }
    jobs[name] = partial(torch.mm, x, w, out=out)
for name, ms in best_ms(jobs, rounds=300).items():
    products[name] |= {"ms": ms, "gflops": products[name]["flops"] / ms / 1e6}

print("\nthe first layer of the MLP, on one sequence:")
x, w = torch.randn(CONTEXT, mlp[0].in_features), mlp[0].weight.t()
names = ("float32", "bfloat16", "float16")
jobs = {
    n: partial(torch.mm, x.to(getattr(torch, n)), w.to(getattr(torch, n)))
    for n in names
}
dtypes = best_ms(jobs, rounds=15)
for name, ms in dtypes.items():
    print(f"{name:9} {ms:6.2f} ms")
measured = {"products": products, "dtypes": dtypes}

assert all(row["ms"] > row["least_ms"] / 2 for row in products.values()), (
    "No product takes under half the time that the roofs predict."
)
rates = [row["gflops"] for row in products.values()]
assert max(rates) < 1.5 * min(rates), (
    "The five products run at one rate of arithmetic, within a factor of 1.5."
)
