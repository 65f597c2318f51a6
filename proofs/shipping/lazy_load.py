# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "psutil==7.2.2"]
# [tool.proofbook]
# needs = ["linux"]
# ///
"""Load a checkpoint by copying and by mapping, and watch the process's memory."""

import os
import statistics
import timeit

import psutil
import torch

torch.set_num_threads(1)
torch.save({f"w{i}": torch.ones(2**23) for i in range(4)}, "big.pt")
torch.save({f"w{i}": torch.ones(1) for i in range(4)}, "tiny.pt")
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


mib = {"mapped": follow(True), "copied": follow(False)}
state = torch.load("big.pt")
jobs = {
    "mapped": lambda: torch.load("big.pt", mmap=True),
    "tiny": lambda: torch.load("tiny.pt", mmap=True),
    "copied": lambda: torch.load("big.pt"),
    "cloned": lambda: [tensor.clone() for tensor in state.values()],
}
times = {way: [] for way in jobs}
for _ in range(5):
    for way, job in jobs.items():
        times[way].append(min(timeit.repeat(job, number=1, repeat=2)) * 1e3)
ms = {way: statistics.median(series) for way, series in times.items()}
titles = ["map the file", "map four numbers", "copy the file", "clone the tensors"]
for title, (way, series) in zip(titles, times.items(), strict=True):
    print(f"{title:18} {ms[way]:5.1f} ms (from {min(series):.1f} to {max(series):.1f})")

measured = {"mib": mib, "ms": ms, "file_mib": os.path.getsize("big.pt") / 2**20}
assert ms["copied"] > 15 * ms["mapped"], "Mapping opens the file over 15 times faster."
assert 1 / 3 < ms["mapped"] / ms["tiny"] < 3, (
    "Mapping it takes as long as mapping four numbers, to a factor of three."
)
assert 1 / 4 < ms["copied"] / ms["cloned"] < 4, (
    "Copying it takes as long as cloning its tensors, to a factor of four."
)
assert mib["mapped"][0] < mib["copied"][0] / 10, (
    "Just after opening, the mapped file takes under a tenth of the memory."
)
assert 0.8 < mib["mapped"][-1] / mib["copied"][-1] < 1.2, (
    "Once every tensor has been read, it takes about as much memory as the copy."
)
