# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# ///
"""Time one more stop on the way down: a fallthrough, a boxed kernel, and Python."""

import statistics
import timeit
from contextlib import nullcontext

import torch

C, Key = torch._C, torch._C.DispatchKey
torch.set_num_threads(1)


def hand_on(keys, a, b):
    return torch.ops.aten.mul.Tensor.redispatch(keys.remove(Key.AutocastIPU), a, b)


# Borrow a row that nothing here uses, for a kernel written in Python.
library = torch.library.Library("aten", "IMPL")
library.impl("mul.Tensor", hand_on, "AutocastIPU", with_keyset=True)
C._dispatch_tls_set_dispatch_key_excluded(Key.AutocastIPU, False)

stops = {
    "none": nullcontext,
    "fallthrough": lambda: C._IncludeDispatchKeyGuard(Key.FuncTorchVmapMode),
    "boxed": lambda: C._IncludeDispatchKeyGuard(Key.Conjugate),
    "python": lambda: C._IncludeDispatchKeyGuard(Key.AutocastIPU),
}
timer = timeit.Timer("mul(a, a)", globals={"mul": torch.mul, "a": torch.ones(1)})
times = {name: [] for name in stops}
for _ in range(200):
    for name, context in stops.items():
        with context():
            times[name].append(timer.timeit(100) / 100 * 1e6)

measured = {}
for name, series in times.items():
    low, median, high = statistics.quantiles(series)
    extra = statistics.median(
        t - t0 for t, t0 in zip(series, times["none"], strict=True)
    )
    measured[name] = {"low": low, "median": median, "high": high, "extra": extra}

table = C._dispatch_dump_table("aten::mul.Tensor").splitlines()
rows = dict(line.split(": ", 1) for line in table)
for key in ["FuncTorchVmapMode", "Conjugate"]:
    print(f"{key}: {rows[key].split('registered')[0]}{rows[key].rsplit('/')[-1]}")

call = measured["none"]["median"]
skip, boxed, python = (measured[name]["extra"] for name in list(stops)[1:])
assert abs(skip) < call / 10, "A fallthrough changes a call's time by under a tenth."
assert call / 100 < boxed < call, (
    "A boxed C++ fallback adds over a hundredth of a tiny call, and less than one."
)
assert 5 * boxed < python < 20 * call, (
    "A stop in Python adds over five times as much, but under twenty tiny calls."
)
