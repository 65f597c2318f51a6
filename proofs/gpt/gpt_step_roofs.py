# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# uses = ["chip_roofs"]
# needs = ["linux"]
# ///
"""Predict each operator of the GPT's step from the roofs, and then time it."""

import json
import resource
import time
import timeit
from collections import Counter, defaultdict
from pathlib import Path

import torch
from _gpt import BATCH, BLOCKS, CONTEXT, GPT, HEADS, VOCAB, WIDTH, get_batch, loss_of
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

torch.manual_seed(0)
torch.set_num_threads(1)
roofs = json.loads(Path("chip_roofs.values.json").read_text())
PEAK, BANDWIDTH = roofs["gflops"]["vector"], roofs["gb_per_s"]["mib4"]


def work(op, args, result):
    """An operator's group, its FLOPs and its bytes."""
    name = op.__name__
    tensors = [t for t in tree_leaves((args, result)) if torch.is_tensor(t)]
    size = 0 if op.is_view or "view" in name else sum(t.nbytes for t in tensors)
    if name in ("mm.default", "addmm.default"):
        return "products", 2 * args[-2].numel() * args[-1].shape[1], size
    if "attention" in name:  # two products forward, and five backward
        count = 5 if "backward" in name else 2
        return "attention", count * 2 * args[0].numel() * args[0].shape[2], size
    return "gelu" if "gelu" in name else "rest", 0, size


def faults():
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


class Stopwatch(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.groups = defaultdict(Counter)

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        before, start = faults(), time.perf_counter()
        result = op(*args, **(kwargs or {}))
        ms, taken = (time.perf_counter() - start) * 1e3, faults() - before
        group, flops, size = work(op, args, result)
        least_ms = max(flops / PEAK, size / BANDWIDTH) / 1e6
        self.groups[group].update(calls=1, flops=flops, least_ms=least_ms)
        self.groups[group].update(ms=ms, faults=taken)
        return result


def trainer(model, batch):
    optimizer = torch.optim.AdamW(model.parameters())

    def step():
        optimizer.zero_grad()
        loss_of(model, *batch).backward()
        optimizer.step()

    step()
    return step


def watch(step):
    with Stopwatch() as stopwatch:
        step()
    return stopwatch.groups


def total(groups, key="ms"):
    return sum(row[key] for row in groups.values())


# The tiny model makes the same calls on almost no data, so its time is overhead.
step, tiny = trainer(GPT(), get_batch()), trainer(GPT(width=8), get_batch(2, 2))
full, small, plain = [], [], []
for _ in range(7):
    small.append(watch(tiny))
    step()  # to fill the caches again
    full.append(watch(step))
    before = faults()
    plain.append((timeit.timeit(step, number=1) * 1e3, faults() - before))
groups, overhead = min(full, key=total), min(small, key=total)
for name, row in groups.items():
    row["overhead_ms"] = overhead[name]["ms"]
plain.sort()
keys = ("calls", "least_ms", "overhead_ms", "faults", "ms")
groups["all"] = {key: total(groups, key) for key in keys}
print(f"operator calls in a step: {groups['all']['calls']}")
print("\nthe best, median and worst step with no listener:")
for ms, taken in plain[::3]:
    print(f"{ms:5.1f} ms, page faults: {taken:,}")

x, out = torch.randn(2, BATCH * CONTEXT, 4 * WIDTH)
q, k = torch.randn(2, BATCH * HEADS, CONTEXT, WIDTH // HEADS)
scores, weights = q @ k.mT, q @ k.mT
jobs = {
    "neg": lambda: torch.neg(x, out=out),
    "gelu": lambda: torch.ops.aten.gelu.out(x, out=out),
    "bmm": lambda: torch.bmm(q, k.mT, out=scores),
    "softmax": lambda: torch.softmax(scores, -1, out=weights),
}
turns = [[timeit.timeit(job, number=3) / 3 for job in jobs.values()] for _ in range(9)]
alone = {
    name: min(times) * 1e3
    for name, times in zip(jobs, zip(*turns, strict=True), strict=True)
}
print("\nalone, in the shapes of one block:")
for name, ms in alone.items():
    print(f"{name:8} {ms:5.2f} ms")
measured = {"groups": groups, "step_ms": plain[0][0], "alone": alone}

weights_used = BLOCKS * 12 * WIDTH**2 + WIDTH * VOCAB
assert groups["products"]["flops"] == 6 * weights_used * BATCH * CONTEXT, (
    "The products of a step do six FLOPs for each weight and each token."
)
assert plain[0][0] > groups["all"]["least_ms"], (
    "The step takes longer than the roofs predict."
)
assert alone["gelu"] > 1.5 * alone["neg"], (
    "GELU takes over 1.5 times as long as a negation that moves the same bytes."
)
