# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["linux"]
# ///
"""Count the page faults of an add, into fresh memory and into used memory."""

import resource
import time

import torch

torch.set_num_threads(1)
a = torch.rand(2**24)
used = torch.zeros_like(a)


def cost(work):
    """The fewest faults and the shortest time in seven runs."""
    faults, times = [], []
    for _ in range(7):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        faults.append(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
    return {"faults": min(faults), "ms": min(times) * 1e3}


costs = {
    "empty": cost(lambda: torch.empty_like(a)),
    "fresh": cost(lambda: torch.add(a, 1)),
    "reused": cost(lambda: torch.add(a, 1, out=used)),
}
pages = a.nbytes // resource.getpagesize()
measured = costs | {"mib": a.nbytes / 2**20, "pages": pages}
print(f"the result: {measured['mib']:.0f} MiB, {pages:,} pages")
for name, row in costs.items():
    print(f"{name:7} {row['faults']:7,} faults {row['ms']:8.3f} ms")

faults = {name: row["faults"] for name, row in costs.items()}
assert faults["fresh"] > 10 * max(faults["empty"], 1), (
    "The faults come when new memory is written, not when it is asked for."
)
assert faults["fresh"] > 10 * max(faults["reused"], 1), (
    "Writing into used memory takes under a tenth of the faults."
)
assert costs["fresh"]["ms"] > costs["reused"]["ms"], (
    "The add takes longer into new memory than into used memory."
)
