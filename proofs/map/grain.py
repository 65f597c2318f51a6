"""Offer a multiplication two threads, and see at what size it takes the second."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["linux"]
# ///

import os
import re
import time
from pathlib import Path

os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # an idle thread sleeps, and uses no time

import torch

torch.set_num_threads(2)
header = Path(torch.__file__).parent / "include/ATen/TensorIterator.h"
grain = int(re.search(r"GRAIN_SIZE = (\d+)", header.read_text("utf-8"))[1])
capability = torch.backends.cpu.get_cpu_capability()
print(f"instruction set: {capability}\nGRAIN_SIZE: {grain:,}\n")


def helper_share(n):
    """The share of the processor time that was spent outside the main thread."""
    a, out = torch.ones(n), torch.empty(n)
    everyone, main = time.process_time(), time.thread_time()
    for _ in range(300):
        torch.mul(a, a, out=out)
    main, everyone = time.thread_time() - main, time.process_time() - everyone
    return max(0.0, 1 - main / everyone)


sizes = [grain // 2, grain, grain + 1, 2 * grain, 16 * grain]
shares = [min(helper_share(n) for _ in range(3)) for n in sizes]
print("elements   second thread's share")
for n, share in zip(sizes, shares, strict=True):
    print(f"{n:8,}   {share:4.0%}")

measured = {
    "capability": capability,
    "grain": grain,
    "sizes": sizes,
    "shares": shares,
    "at_grain": shares[1],
    "above_grain": shares[2],
}

assert max(shares[:2]) < 0.05, "Up to the grain size, one thread does all the work."
assert min(shares[2:]) > 0.15, "From one element more, a second thread takes a share."
