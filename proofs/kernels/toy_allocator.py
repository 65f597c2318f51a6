# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""A simulation of one segment of the GPU allocator, with sizes from its header."""

import re
from pathlib import Path

from torch.utils.cpp_extension import include_paths

places = [Path(folder, "c10/core/AllocatorConfig.h") for folder in include_paths()]
header = next(path for path in places if path.exists()).read_text(encoding="utf-8")
sizes = {name: int(n) for name, n in re.findall(r"size_t (k\w+) = (\d+);", header)}
segment = int(re.search(r"large_segment_size_\{(\d+)\}", header)[1]) // 2**20

blocks = [(None, segment)]  # (owner, MiB) in address order; None is free
states = []


def allocate(owner, size):
    """Split the smallest free block that fits. False if there is none."""
    fits = [(n, i) for i, (who, n) in enumerate(blocks) if not who and n >= size]
    if fits:
        n, i = min(fits)
        blocks[i : i + 1] = [(owner, size)] + [(None, n - size)] * (n > size)
    return bool(fits)


def free(*owners):
    """Keep the blocks for later, and join those that are neighbours."""
    joined = []
    for who, n in blocks:
        who = None if who in owners else who
        if not who and joined and not joined[-1][0]:
            n += joined.pop()[1]
        joined.append((who, n))
    blocks[:] = joined


def show():
    states.append([{"owner": who or "", "mib": n} for who, n in blocks])
    print("segment:", "|".join((who or ".") * n for who, n in blocks))


for name in "abcde":
    allocate(name, segment // 5)
show()
free("b", "d")
show()
spare = sum(n for who, n in blocks if not who)
fits_apart = allocate("f", spare)
free("c")
fits_joined = allocate("f", spare)
show()

# This checks the simulation, and is no claim about PyTorch.
assert fits_joined and not fits_apart

measured = {
    "states": states,
    "spare_mib": spare,
    "segment_mib": segment,
    "block_bytes": sizes["kMinBlockSize"],
    "small_mib": sizes["kSmallSize"] // 2**20,
    "small_segment_mib": sizes["kSmallBuffer"] // 2**20,
    "large_mib": sizes["kMinLargeAlloc"] // 2**20,
}
