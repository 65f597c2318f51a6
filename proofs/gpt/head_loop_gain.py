# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Predict the time of three versions of the GPT, compare their results, time them."""

import statistics
import timeit
from functools import partial

import torch
from _gpt import Attention, get_batch
from _head_loop import Indexed, Unbound, gpt_with, step
from torch.profiler import ProfilerActivity, profile
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

torch.set_num_threads(1)


class Count(TorchDispatchMode):
    calls = flops = bytes = 0

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        result = op(*args, **(kwargs or {}))
        name = op.overloadpacket.__name__
        self.calls += 1
        if name in ("mm", "addmm"):
            self.flops += 2 * args[-2].numel() * args[-1].shape[1]
        elif not op.is_view and name != "_unsafe_view":
            leaves = tree_leaves((args, result))
            self.bytes += sum(t.nbytes for t in leaves if torch.is_tensor(t))
        return result


def count(job):
    with Count() as counted:
        job()
    return counted


torch.manual_seed(0)
batch, tiny_batch = get_batch(), get_batch(length=2)
square, a, b = torch.randn(512, 512), torch.zeros(2**17), torch.ones(2**17)
jobs = {"product": lambda: square @ square}
jobs["add"] = lambda: [a.add_(b) is a for _ in range(50)]
VERSIONS = {"indexed": Indexed, "unbound": Unbound, "fused": Attention}
results = {}
for name, attention in VERSIONS.items():
    model = gpt_with(attention)
    jobs[name] = partial(step, model, batch)
    jobs[name, "tiny"] = partial(step, gpt_with(attention, width=8), tiny_batch)
    results[name] = [jobs[name]().detach(), *(p.grad for p in model.parameters())]
counts = {name: count(job) for name, job in jobs.items()}

# The jobs take turns, so a busy spell slows them all.
times = {name: [] for name in jobs}
for _ in range(11):
    for name, job in jobs.items():
        times[name].append(timeit.timeit(job, number=1) * 1000)
best = {name: min(series) for name, series in times.items()}

flops_per_ms = counts["product"].flops / best["product"]
bytes_per_ms = counts["add"].bytes / best["add"]
flops = counts["indexed"].flops  # the fused operator hides its products
rows = {}
for name in VERSIONS:
    row = rows[name] = {
        "overhead": best[name, "tiny"],
        "memory": counts[name].bytes / bytes_per_ms,
        "arithmetic": flops / flops_per_ms,
    }
    row["predicted"] = sum(row.values())
    low, _, high = statistics.quantiles(times[name])
    row |= {"best": best[name], "iqr": high - low}
    row |= {"calls": counts[name].calls, "mb": counts[name].bytes / 1e6}
    print(f"{name:<8}{row['calls']:6,} calls {row['mb']:6,.0f} MB")
print(f"one large product: {flops_per_ms / 1e6:.0f} GFLOP/s")
print(f"adding in place: {bytes_per_ms / 1e6:.0f} GB/s")

# Profile what remains, to see where the prediction falls short.
profiles = []
for _ in range(5):
    with profile(activities=[ProfilerActivity.CPU]) as profiler:
        jobs["fused"]()
    profiles.append(profiler.key_averages())
fastest = min(profiles, key=lambda averages: averages.self_cpu_time_total)
own = {row.key: row.self_cpu_time_total for row in fastest if "aten::" in row.key}
remains = {
    word: sum(us for name, us in own.items() if word in name) / 1000
    for word in ("mm", "attention", "gelu")
}
print("self time in the fused version:")
print(*(f"{word} {ms:.1f} ms" for word, ms in remains.items()), sep=", ")

error = max(
    ((new - old).norm() / old.norm()).item()
    for name in ("unbound", "fused")
    for new, old in zip(results[name], results["indexed"], strict=True)
)
print(f"largest relative difference in the loss or a gradient: {error:.0e}")

measured = {"rows": rows, "remains": remains, "error": error, "flops": flops}
measured |= {"gflops": flops_per_ms / 1e6, "gb_s": bytes_per_ms / 1e6}
indexed, unbound, fused = rows.values()
assert error < 1e-4, "All three give the same loss and gradients, but for rounding."
assert all(counts[v].calls == counts[v, "tiny"].calls for v in VERSIONS), (
    "Each shrunken model makes as many calls as the real one."
)
assert indexed["mb"] > 5 * unbound["mb"] and unbound["calls"] > 10 * fused["calls"], (
    "unbind removes most of the bytes, and the fused operator most of the calls."
)
assert all(0.8 < row["best"] / row["predicted"] < 3 for row in rows.values()), (
    "Each version takes between 0.8 and 3 times its predicted time."
)
gain = (indexed["best"] - fused["best"]) / (indexed["predicted"] - fused["predicted"])
assert 1 / 3 < gain < 3, "The time saved is within a factor of three of the prediction."
