"""Offer operators two threads, and see which of them take the second."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["linux"]
# ///

import os
import re
import time
from functools import partial
from pathlib import Path
from statistics import median

os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # an idle thread sleeps, and uses no time

import torch
from torch.utils.cpp_extension import include_paths

torch.set_num_threads(2)
headers = [Path(folder) / "ATen/TensorIterator.h" for folder in include_paths()]
header = next(path for path in headers if path.exists())
grain = int(re.search(r"GRAIN_SIZE = (\d+)", header.read_text("utf-8"))[1])
capability = torch.backends.cpu.get_cpu_capability()
print(f"instruction set: {capability}\nGRAIN_SIZE: {grain:,}\n")


def helper_share(job):
    """The share of the processor time that was spent outside the main thread."""
    everyone, main = time.process_time(), time.thread_time()
    for _ in range(400):
        job()
    main, everyone = time.thread_time() - main, time.process_time() - everyone
    return max(0.0, 1 - main / everyone)


sizes = [grain // 2, grain, grain + 1, 2 * grain, 16 * grain]
jobs = {}
for n in sizes:
    a = torch.ones(n)
    jobs["mul", n] = partial(torch.mul, a, a, out=torch.empty(n))

# Four operators whose results have the size of the program's hidden layer.
x, weight, bias = torch.ones(64, 128), torch.ones(256, 128), torch.ones(256)
hidden = torch.ones(64, 256)
small = hidden.numel()
jobs["relu", small] = partial(torch.relu, hidden)
jobs["exp", small] = partial(torch.exp, hidden)
jobs["softmax", small] = partial(torch.softmax, hidden, 1)
jobs["addmm", small] = partial(torch.addmm, bias, x, weight.t())

rounds = {key: [] for key in jobs}
for _ in range(5):
    for key, job in jobs.items():
        rounds[key].append(helper_share(job))
share = {key: median(values) for key, values in rounds.items()}

print("          elements   second thread's share")
for (name, n), values in rounds.items():
    spread = f"[{min(values):.0%}, {max(values):.0%}]"
    print(f"{name:9} {n:8,}   {share[name, n]:4.0%}  {spread}")

shares = [share["mul", n] for n in sizes]
others = {name: value for (name, _), value in share.items() if name != "mul"}
measured = {
    "capability": capability,
    "grain": grain,
    "sizes": sizes,
    "shares": shares,
    "at_grain": shares[1],
    "above_grain": shares[2],
    "same_size": others,
}

assert max(*shares[:2], others["relu"]) < 0.05, (
    "Up to the grain size, one thread does all the work of mul and relu."
)
assert all(0.15 < value < 0.7 for value in shares[2:]), (
    "From one element more, a second thread takes between 15% and 70% of mul."
)
assert small < grain and 0.15 < others["softmax"] < 0.7, (
    "Softmax gives a second thread such a share even below the grain size."
)
