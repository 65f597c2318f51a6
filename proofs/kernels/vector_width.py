# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# needs = ["x86_64"]
# ///
"""One kernel, compiled twice: for any x86 processor, and for those with AVX2."""

import os
import subprocess
import sys

# PyTorch reads the setting once, so each build needs a process of its own.
TIMING = """
import timeit, torch
torch.set_num_threads(1)
x = torch.randn(16384)
out = torch.empty_like(x)
runs = timeit.repeat(lambda: torch.sigmoid(x, out=out), number=20, repeat=200)
print(torch.backends.cpu.get_cpu_capability(), min(runs) / 20 * 1e6)
"""

measured, builds = {}, []
for wanted in ("default", "avx2"):
    environment = os.environ | {"ATEN_CPU_CAPABILITY": wanted}
    command = [sys.executable, "-c", TIMING]
    build, us = subprocess.check_output(command, env=environment, text=True).split()
    builds.append(build)
    measured[f"{wanted}_us"] = float(us)
    print(f"{build:8} sigmoid of 16,384 elements: {float(us):5.1f} µs")

measured["gain"] = measured["default_us"] / measured["avx2_us"]

assert builds == ["DEFAULT", "AVX2"], (
    "One installation holds both builds, and picks one when it runs."
)
assert measured["gain"] > 1.5, "The AVX2 sigmoid is over 1.5 times as fast."
