# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Compare the speed of arithmetic in a long addition and in a matrix product."""

import timeit

import torch

torch.set_num_threads(1)
n, side = 2**24, 1024
a, b, c = torch.ones(n), torch.ones(n), torch.ones(n)
p, q, r = (torch.ones(side, side) for _ in range(3))

# Each reads two tensors and writes a third, which is allocated beforehand.
jobs = {
    "add": (lambda: torch.add(a, b, out=c), n, 3 * a.nbytes),
    "matmul": (lambda: torch.mm(p, q, out=r), 2 * side**3, 3 * p.nbytes),
}

measured = {}
print(f"{'':7}{'FLOPs':>14}{'bytes':>13}{'FLOP/byte':>11}{'ms':>7}{'GFLOP/s':>9}")
for name, (job, flops, size) in jobs.items():
    seconds = min(timeit.repeat(job, number=1, repeat=10))
    ms, rate, intensity = seconds * 1000, flops / seconds / 1e9, flops / size
    print(f"{name:7}{flops:14,}{size:13,}{intensity:11.2f}{ms:7.1f}{rate:9.1f}")
    measured[name] = {
        "flops": flops,
        "bytes": size,
        "intensity": intensity,
        "ms": ms,
        "gflops": rate,
        "gb_per_s": size / seconds / 1e9,
    }
add, matmul = measured["add"], measured["matmul"]
measured["work_ratio"] = matmul["flops"] // add["flops"]
measured["ratio"] = matmul["gflops"] / add["gflops"]

assert measured["ratio"] > 10, (
    "The matrix product does over ten times as much arithmetic a second as the add."
)
