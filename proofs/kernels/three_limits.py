# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# uses = ["chip_roofs"]
# needs = ["linux"]
# ///
"""Large matrices of weights, more and more rows of input: which limit binds?"""

import json
from functools import partial
from itertools import cycle
from pathlib import Path

import torch
from _turns import print_spread, time_in_turns

torch.manual_seed(0)
torch.set_num_threads(1)
roofs = json.loads(Path("chip_roofs.values.json").read_text())
WIDTH, ROWS = 4096, (1, 4, 16, 64, 256)
weight = torch.rand(WIDTH, WIDTH)
# Four matrices take turns, as layers do, so that none is still in the cache.
weights = cycle([weight, weight.clone(), weight.clone(), weight.clone()])
one, result = torch.ones(1, 1), torch.ones(1, 1)


def multiply(x, out):
    torch.mm(x, next(weights), out=out)


jobs = {n: partial(multiply, *torch.rand(2, n, WIDTH)) for n in ROWS}
jobs["tiny"] = lambda: [torch.mm(one, one, out=result) for _ in range(1000)]
times = time_in_turns(jobs, rounds=7)

batches = []
for rows in ROWS:
    flops = 2 * rows * WIDTH * WIDTH
    size = weight.nbytes + 2 * 4 * rows * WIDTH  # weights, input, output
    arithmetic_ms = flops / roofs["gflops"]["vector"] / 1e6
    memory_ms = size / roofs["gb_per_s"]["memory"] / 1e6
    batch = times[rows] | {"rows": rows, "intensity": flops / size}
    batch["arithmetic_ms"] = arithmetic_ms
    batch["least_ms"] = max(arithmetic_ms, memory_ms)
    batch["gflops"] = flops / batch["ms"] / 1e6
    batches.append(batch)

first, last = batches[0], batches[-1]
measured = {
    "batches": batches,
    "tiny_us": times["tiny"]["ms"],
    "gain": last["gflops"] / first["gflops"],
    "weight_mib": weight.nbytes / 2**20,
}
print(f"one matrix of weights: {measured['weight_mib']:.0f} MiB")
print(f"one number times one number: {measured['tiny_us']:.1f} µs")
print_spread(times.values())

assert all(batch["ms"] > batch["least_ms"] / 2 for batch in batches), (
    "No call takes under half the time that the two roofs predict."
)
assert first["ms"] < 5 * first["least_ms"], (
    "One row takes less than five times as long as merely reading the weights."
)
assert measured["gain"] > 2, (
    "A row costs less than half as much in a batch of 256 as it does alone."
)
assert measured["tiny_us"] * 1e-3 > 1000 * first["ms"] / weight.numel(), (
    "A lone multiplication costs over 1,000 times as much as one in a large call."
)
