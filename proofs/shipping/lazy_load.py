# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "psutil==7.2.2"]
# [tool.proofbook]
# needs = ["linux"]
# ///
"""Load a checkpoint by copying and by mapping, and watch the process's memory."""

import os
import timeit

import psutil
import torch

torch.set_num_threads(1)
torch.save({f"w{i}": torch.ones(2**23) for i in range(4)}, "big.pt")
torch.load("big.pt", mmap=True)["w0"].sum()  # first calls load code of their own


def resident_mib():
    return psutil.Process().memory_info().rss / 2**20


def follow(mmap):
    """Growth of resident memory after opening, then after reading each tensor."""
    start = resident_mib()
    state = torch.load("big.pt", mmap=mmap)
    growth = [resident_mib() - start]
    for tensor in state.values():
        tensor.sum()
        growth.append(resident_mib() - start)
    return growth


def open_ms(mmap):
    times = timeit.repeat(lambda: torch.load("big.pt", mmap=mmap), number=1, repeat=5)
    return min(times) * 1e3


mib = {"mapped": follow(True), "copied": follow(False)}
ms = {"mapped": open_ms(True), "copied": open_ms(False)}
print(f"{'':6} {'to open':>10}   MiB resident after reading 0 to 4 tensors")
for way in mib:
    print(f"{way:6} {ms[way]:7.1f} ms ", *(f"{round(n):4}" for n in mib[way]))

measured = {"mib": mib, "ms": ms, "file_mib": os.path.getsize("big.pt") / 2**20}
assert ms["copied"] > 5 * ms["mapped"], "Mapping opens the file over five times faster."
assert mib["mapped"][0] < mib["copied"][0] / 10, (
    "Just after opening, the mapped file takes under a tenth of the memory."
)
assert mib["mapped"][-1] > 0.8 * mib["copied"][-1], (
    "Once every tensor has been read, it takes about as much memory as the copy."
)
