# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# needs = ["x86_64"]
# ///
"""One kernel, compiled for any x86 processor and for this one's vectors."""

import os
import statistics
import sys
from subprocess import PIPE, Popen

# PyTorch reads the setting once, so each build needs a process of its own.
TIMING = """
import sys, timeit, torch
torch.set_num_threads(1)
x = torch.randn(16384)
out = torch.empty_like(x)
print(torch.backends.cpu.get_cpu_capability(), flush=True)
for request in sys.stdin:
    seconds = timeit.timeit(lambda: torch.sigmoid(x, out=out), number=50)
    print(seconds / 50 * 1e6, flush=True)
"""


def start(**settings):
    command, environment = [sys.executable, "-c", TIMING], os.environ | settings
    return Popen(command, env=environment, stdin=PIPE, stdout=PIPE, text=True)


with start(ATEN_CPU_CAPABILITY="default") as plain, start() as chosen:
    times = {plain: [], chosen: []}
    builds = [child.stdout.readline().strip() for child in times]
    for _ in range(50):
        for child, us in times.items():
            print(file=child.stdin, flush=True)
            us.append(float(child.stdout.readline()))

print("sigmoid of 16,384 elements:")
for build, us in zip(builds, times.values(), strict=True):
    print(f"{build:8} best {min(us):5.1f} µs, median {statistics.median(us):5.1f} µs")
measured = {"default_us": min(times[plain]), "chosen_us": min(times[chosen])}
measured |= {"chosen": builds[1], "gain": min(times[plain]) / min(times[chosen])}

assert builds[0] == "DEFAULT", "An environment variable selects the plain build."
if builds[1] == "DEFAULT":
    print("PyTorch chose no vector build here, so there is nothing to compare")
else:
    assert measured["gain"] > 1.5, (
        "The build that PyTorch chooses for itself is over 1.5 times as fast."
    )
