# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""One matrix of weights, more and more rows of input: which limit binds?"""

import timeit

import torch

torch.set_num_threads(1)
WIDTH = 4096
weight = torch.randn(WIDTH, WIDTH)


def seconds(x, w, number):
    out = x @ w
    runs = timeit.repeat(lambda: torch.mm(x, w, out=out), number=number, repeat=5)
    return min(runs) / number


one = torch.ones(1, 1)
measured = {"tiny_us": seconds(one, one, number=1000) * 1e6, "batches": []}
print(f"one number times one number: {measured['tiny_us']:.1f} µs\n")
print("rows   FLOP/byte   ms/call   ms/row   GFLOP/s")
for rows in (1, 4, 16, 64, 256):
    x = torch.randn(rows, WIDTH)
    flops = 2 * rows * WIDTH * WIDTH
    least_bytes = weight.nbytes + 2 * x.nbytes  # weights, input, output
    # Repeat short calls, so that a busy machine disturbs every batch alike.
    ms = seconds(x, weight, number=max(1, 32 // rows)) * 1e3
    intensity, gflops = flops / least_bytes, flops / ms / 1e6
    batch = {"rows": rows, "intensity": intensity, "ms": ms, "gflops": gflops}
    measured["batches"].append(batch)
    print(f"{rows:4} {intensity:11.1f} {ms:9.1f} {ms / rows:8.2f} {gflops:9.1f}")

first, last = measured["batches"][0], measured["batches"][-1]
measured["gain"] = last["gflops"] / first["gflops"]
measured["weight_mib"] = weight.nbytes / 2**20

assert measured["gain"] > 2, (
    "A row costs less than half as much in a batch of 256 as it does alone."
)
assert measured["tiny_us"] * 1e-3 > 100 * first["ms"] / weight.numel(), (
    "A lone multiplication costs over 100 times as much as one inside a large call."
)
