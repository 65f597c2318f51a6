# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""What a stride costs, in the cache and in memory, and when two strides disagree."""

from functools import partial

import torch
from _turns import print_spread, time_in_turns

torch.set_num_threads(1)
STRIDES = (1, 2, 4, 8, 16)
pool = torch.ones(2**26)
views = {}
for stride in STRIDES:
    # The first 128 KiB again and again, or all 256 MiB once.
    views["cache", stride] = pool[: 2**15 : stride].expand(128 * stride, -1)
    views["memory", stride] = pool[::stride]
sums = time_in_turns({key: view.sum for key, view in views.items()}, rounds=7)
ns = {key: sums[key]["ms"] * 1e6 / view.numel() for key, view in views.items()}

a, b, wide = torch.ones(2048, 2048), torch.ones(2048, 2048), torch.ones(2048, 2064)
pairs = {
    "neither": (a, b),
    "both": (a.t(), b.t()),
    "one": (a, b.t()),
    "padded": (a, wide[:, :2048].t()),
}
jobs = {name: partial(torch.Tensor.add_, *pair) for name, pair in pairs.items()}
times = time_in_turns(jobs, rounds=9)
adds = {name: row["ms"] for name, row in times.items()}
for name, (x, y) in pairs.items():
    print(f"{x.stride()!s:9} += {y.stride()!s:9} {adds[name]:6.2f} ms")
print_spread([*sums.values(), *times.values()])

rows = [
    {"stride": s, "cache": ns["cache", s], "memory": ns["memory", s]} for s in STRIDES
]
measured = {
    "sums": rows,
    "adds": adds,
    "spread_cost": ns["memory", 16] / ns["memory", 1],
}

assert 16 / 3 < measured["spread_cost"] < 16 * 3, (
    "From memory, every 16th element takes as long as all, within a factor of three."
)
assert ns["memory", 16] > 2 * ns["cache", 16], (
    "From the cache, an element at that stride costs less than half as much."
)
assert 1 / 2 < adds["both"] / adds["neither"] < 2, (
    "Transposing both operands changes the time by less than a factor of two."
)
assert adds["one"] > 3 * adds["both"], (
    "Transposing one operand costs over three times as much as transposing both."
)
