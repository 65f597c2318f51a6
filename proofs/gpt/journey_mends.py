# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["linux"]
# ///
"""Predict what each mend saves, time it, and account for the difference."""

import resource
import statistics
import time
from functools import partial
from itertools import pairwise
from unittest.mock import patch

import torch
import torch.fx.traceback
from _journey import Found, Kernels, Mended, NoDebug, WholeBatch, summary, time_in_turns
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

torch.set_num_threads(1)
runs = {kind.__name__: kind() for kind in (Found, NoDebug, WholeBatch, Kernels, Mended)}
faults = {name: [] for name in [*runs, "fresh"]}


class Count(TorchDispatchMode):
    calls = moved = checked = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        self.calls += 1
        if not func.is_view:
            tensors = filter(torch.is_tensor, tree_leaves((args, result)))
            self.moved += sum(each.nbytes for each in tensors)
        if func is torch.ops.aten.isnan.default:
            self.checked += args[0].numel()
        return result


def note_faults(name, work):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    work()
    faults[name].append(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)


def timed_stack(format_stack=torch.fx.traceback.format_stack):
    start = time.perf_counter()
    lines = format_stack()
    stacks.append((time.perf_counter() - start) * 1e3)
    return lines


steps = {name: partial(note_faults, name, run.step) for name, run in runs.items()}
times = time_in_turns(steps, 15)

tiny, x, y, large = (torch.ones(size) for size in (1, 2**19, 2**19, 2**24))
probes = {
    "call": lambda: [tiny + tiny for _ in range(1000)],
    "add": lambda: [x.add_(y) for _ in range(10)],
    "check": lambda: x.isnan().any(),
    "fresh": partial(note_faults, "fresh", lambda: torch.ones_like(large)),
    "used": lambda: large.fill_(1),
}
best = {name: min(each) for name, each in time_in_turns(probes, 7).items()}
ms_a_call, ms_a_byte = best["call"] / 1000, best["add"] / (30 * x.nbytes)
ms_a_fault = (best["fresh"] - best["used"]) / max(min(faults["fresh"]), 1)

rows = {}
for name, run in runs.items():
    with Count() as count:
        run.step()
    stacks = []
    with patch("torch.fx.traceback.format_stack", timed_stack):
        run.step()
    rows[name] = summary(times[name]) | {
        "calls": count.calls,
        "mb": count.moved / 1e6,
        "faults": statistics.median(faults[name][1:]),
        "guess": count.calls * ms_a_call + count.moved * ms_a_byte,
        "nan_ms": count.checked * best["check"] / x.numel(),
        "stack_ms": sum(stacks),
    }
    rows[name]["fault_ms"] = rows[name]["faults"] * ms_a_fault

saved = {
    name: {key: rows[before][key] - value for key, value in rows[name].items()}
    for before, name in pairwise(rows)
}
for row in saved.values():
    row["account"] = row["guess"] + row["nan_ms"] + row["stack_ms"] + row["fault_ms"]
losses = torch.tensor([run.losses for run in runs.values()])
drift = (losses - losses[0]).abs().max().item()

print(f"a call: {ms_a_call * 1e3:.1f} µs; a page fault: {ms_a_fault * 1e3:.1f} µs")
print(f"an addition: {1e-6 / ms_a_byte:.0f} GB/s")
print(f"a search for NaN: {x.nbytes / best['check'] / 1e6:.1f} GB/s")
print(f"largest difference in the loss over {losses.shape[1]} steps: {drift:.0e}")

measured = {"rows": rows, "saved": saved, "drift": drift, "steps": losses.shape[1]}
measured |= {"add_gbs": 1e-6 / ms_a_byte, "check_gbs": x.nbytes / best["check"] / 1e6}
gain, account = (sum(row[key] for row in saved.values()) for key in ("ms", "account"))
assert drift < 1e-3, "All five versions learn alike, to within rounding."
assert all(row["calls"] > 100 for row in saved.values()), (
    "Each mend saves over a hundred operator calls."
)
assert 0.5 < account / gain < 2, (
    "The account gives the whole gain within a factor of two."
)
