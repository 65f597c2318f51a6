# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Compare the speed of arithmetic in a long addition and in a matrix product."""

import timeit
from statistics import median

import torch

torch.set_num_threads(1)
n, side = 2**24, 1024
a, b, c = torch.ones(n), torch.ones(n), torch.ones(n)
p, q, r = (torch.ones(side, side) for _ in range(3))

# Each reads two tensors and writes a third, which is allocated beforehand.
jobs = {
    "add": (lambda: torch.add(a, b, out=c), n, 3 * a.nbytes),
    "addcmul": (lambda: torch.addcmul(a, a, b, out=c), 2 * n, 3 * a.nbytes),
    "matmul": (lambda: torch.mm(p, q, out=r), 2 * side**3, 3 * p.nbytes),
}
rounds = {name: [] for name in jobs}
for _ in range(9):  # take turns, so that a busy moment cannot spoil one job
    for name, (job, _flops, _size) in jobs.items():
        rounds[name].append(timeit.timeit(job, number=1))

measured = {}
print(f"{'':8}{'ms':>7}{'median':>9}")
for name, (_job, flops, size) in jobs.items():
    seconds = min(rounds[name])
    print(f"{name:8}{seconds * 1000:7.1f}{median(rounds[name]) * 1000:9.1f}")
    measured[name] = {
        "flops": flops,
        "bytes": size,
        "intensity": flops / size,
        "ms": seconds * 1000,
        "gflops": flops / seconds / 1e9,
        "gb_per_s": size / seconds / 1e9,
    }
add, matmul = measured["add"], measured["matmul"]
measured["work_ratio"] = matmul["flops"] // add["flops"]
measured["ratio"] = matmul["gflops"] / add["gflops"]

assert 1 / 1.5 < measured["addcmul"]["ms"] / add["ms"] < 1.5, (
    "Twice the FLOPs on the same bytes take the same time, within a factor of 1.5."
)
assert matmul["gb_per_s"] < add["gb_per_s"] / 2, (
    "The matrix product gets through its bytes at under half the speed of the add."
)
assert measured["ratio"] > 10, (
    "The matrix product does over ten times as much arithmetic a second as the add."
)
