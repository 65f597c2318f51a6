# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""The same additions on the same number of elements, laid out differently."""

import timeit

import torch

torch.set_num_threads(1)


def best_ms(work, *args):
    return min(timeit.repeat(lambda: work(*args), number=1, repeat=9)) * 1e3


COUNT = 2**20
pool = torch.rand(32 * COUNT)
measured = {"sums": []}
for stride in (1, 2, 4, 8, 16, 32):
    ms = best_ms(torch.sum, pool[::stride][:COUNT])
    measured["sums"].append({"stride": stride, "ms": ms})
    print(f"sum of {COUNT:,} elements, stride {stride:2}: {ms:6.2f} ms")

a, b = torch.rand(2048, 2048), torch.rand(2048, 2048)
pairs = {"neither": (a, b), "both": (a.t(), b.t()), "one": (a, b.t())}
adds = {}
for _ in range(3):  # taking turns, so that a busy moment spoils no case alone
    for name, pair in pairs.items():
        ms = best_ms(torch.Tensor.add_, *pair)
        adds[name] = min(ms, adds.get(name, ms))
print()
for transposed, ms in adds.items():
    print(f"a += b, {transposed:>7} transposed: {ms:6.2f} ms")

times = {row["stride"]: row["ms"] for row in measured["sums"]}
measured |= {"adds": adds, "spread_cost": times[16] / times[1]}

assert times[16] > 3 * times[1], (
    "Summing elements that lie 16 apart takes over three times as long as neighbours."
)
assert adds["both"] < 2 * adds["neither"], (
    "Transposing both operands costs less than twice as much as transposing neither."
)
assert adds["one"] > 3 * adds["both"], (
    "Transposing one operand costs over three times as much as transposing both."
)
