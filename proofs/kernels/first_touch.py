# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["linux"]
# ///
"""Count the page faults of an add, into fresh memory and into used memory."""

import ctypes
import resource
import statistics
import time

import torch

torch.set_num_threads(1)
libc = ctypes.CDLL(None)
libc.prctl(41, 1, 0, 0, 0)  # PR_SET_THP_DISABLE: no huge pages for this process
a = torch.rand(2**24)
used = torch.zeros_like(a)


def cost(**jobs):
    """For each job, the fewest faults and the shortest time in nine turns."""
    faults, ms = ({name: [] for name in jobs} for _ in range(2))
    for _ in range(9):
        for name, job in jobs.items():
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            start = time.perf_counter()
            job()
            ms[name].append((time.perf_counter() - start) * 1e3)
            after = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            faults[name].append(after - before)
    return {
        name: {
            "faults": min(faults[name]),
            "ms": min(ms[name]),
            "median_ms": statistics.median(ms[name]),
        }
        for name in jobs
    }


class Mallinfo(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_int * 10),)


libc.mallinfo.restype = Mallinfo
from_glibc = libc.mallinfo().counts[4] >= a.nbytes  # the bytes that it has mapped

costs = cost(
    empty=lambda: torch.empty_like(a),
    fresh=lambda: torch.add(a, 1),
    reused=lambda: torch.add(a, 1, out=used),
)
libc.mallopt(-4, 0)  # M_MMAP_MAX: treat large blocks like small ones
libc.mallopt(-1, 2**30)  # M_TRIM_THRESHOLD: keep up to 1 GiB that is free
spare = torch.ones(2 * len(a))
del spare
costs |= cost(kept=lambda: torch.add(a, 1))

pages = a.nbytes // resource.getpagesize()
fault_us = (costs["fresh"]["ms"] - costs["reused"]["ms"]) * 1e3 / pages
measured = {"costs": costs, "pages": pages, "fault_us": fault_us}
print(f"size of the result: {a.nbytes / 2**20:.0f} MiB")
print(f"pages in the result: {pages:,}")

faults = {name: row["faults"] for name, row in costs.items()}
assert faults["empty"] < pages / 100, "Asking for memory touches almost none of it."
assert faults["reused"] < pages / 100, (
    "Writing into used memory takes almost no faults."
)
if from_glibc:
    assert pages <= faults["fresh"] < 1.01 * pages, (
        "With glibc and no huge pages, a fresh result takes one fault for each page."
    )
    assert costs["fresh"]["ms"] > 1.5 * costs["reused"]["ms"], (
        "The add takes over 1.5 times as long into new memory as into used memory."
    )
    assert faults["kept"] < pages / 100, (
        "Once glibc is told to keep freed blocks, the same add takes almost no faults."
    )
else:
    print("these tensors were not mapped by glibc, so its policy is not tested")
