# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["c++"]
# timeout = 900
# ///
"""Predict from a profile what compiling the GPT can gain, and then compile it."""

import ctypes
import gc
import platform
import statistics
import time
import timeit
from contextlib import nullcontext

import torch
from _gpt import BATCH, CONTEXT, GPT, VOCAB, WIDTH, get_batch, loss_of
from torch._inductor.codecache import PyCodeCache
from torch._inductor.cpu_vec_isa import pick_vec_isa
from torch._inductor.output_code import CompiledFxGraph
from torch.profiler import profile, record_function
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

if platform.libc_ver()[0] == "glibc":  # keep freed memory, to time no page faults
    M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
    ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**30)
    ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 2**25)
    [torch.ones(2**22) for _ in range(32)]  # and have plenty that was used before

torch.set_num_threads(1)
torch.manual_seed(0)
model, batch = GPT(), get_batch()
ways = {"eager": model, "compiled": torch.compile(model)}
KINDS = {
    "products": ("aten::mm", "aten::addmm"),
    "attention": ("aten::_scaled_dot_product",),
    "gelu": ("aten::gelu", "cpp_fused_gelu"),
}


def step(way):
    model.zero_grad()
    start = time.perf_counter()
    loss_of(way, *batch).backward()
    return (time.perf_counter() - start) * 1e3


def profiled(way):
    with profile() as run:
        total = step(way)
    ms = {}
    for kind, names in KINDS.items():
        events = [event for event in run.events() if event.name.startswith(names)]
        ms[kind] = sum(event.cpu_time_total for event in events) / 1e3
    return ms | {"rest": total - sum(ms.values())}


def mib(*values):
    return sum(v.nbytes for v in tree_leaves(values) if torch.is_tensor(v)) / 2**20


class Traffic(TorchDispatchMode):
    """Note the MiB that each light operator reads and writes in eager mode."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        skipped = (*KINDS["products"], *KINDS["attention"], "aten::_unsafe_view")
        if not func.is_view and not func.name().startswith(skipped):
            moved["eager"].append(mib(args, result))
        return result


def watched(name, loop):
    """The same for a generated loop, which also gets its name in the profile."""

    def call(*tensors):
        moved["compiled"].append(mib(tensors))
        with record_function(name):
            loop(*tensors)

    return call


grads = []
for way in ways.values():
    first_s = step(way) / 1e3
    grads.append(torch.cat([p.grad.flatten() for p in model.parameters()]))
# Each graph remembers how long Inductor took over it, even if it comes from the cache.
built = [graph for graph in gc.get_objects() if type(graph) is CompiledFxGraph]
inductor_s = sum(graph._time_taken_ns for graph in built) / 1e9

rounds = [{name: step(way) for name, way in ways.items()} for _ in range(31)]
ms = {name: statistics.median(one[name] for one in rounds) for name in ways}
low, speedup, high = statistics.quantiles(r["eager"] / r["compiled"] for r in rounds)

moved = {"eager": [], "compiled": []}
for module in PyCodeCache.modules:
    for name in [name for name in vars(module) if name.startswith("cpp_fused")]:
        setattr(module, name, watched(name, getattr(module, name)))
ones = torch.ones(BATCH, CONTEXT, VOCAB)
for way, listener in zip(ways.values(), (Traffic(), nullcontext()), strict=True):
    model.zero_grad()
    with listener:
        way(batch[0]).backward(ones)
light = {name: {"calls": len(each), "mib": sum(each)} for name, each in moved.items()}

rounds = [{name: profiled(way) for name, way in ways.items()} for _ in range(9)]
kinds = {
    kind: {name: statistics.median(r[name][kind] for r in rounds) for name in ways}
    for kind in [*KINDS, "rest"]
}
fixed = {name: kinds["products"][name] + kinds["attention"][name] for name in ways}
share = fixed["eager"] / sum(kind["eager"] for kind in kinds.values())

x = torch.randn(BATCH * CONTEXT, 4 * WIDTH)
out = torch.empty_like(x)
works = (lambda: torch.ops.aten.gelu.out(x, out=out), lambda: torch.neg(x, out=out))
turns = [[timeit.timeit(work, number=3) for work in works] for _ in range(15)]
gelu_to_neg = statistics.median(gelu / neg for gelu, neg in turns)

print(f"matrix products and attention: {share:.0%} of the eager step")
print(f"greatest possible speed-up: {1 / share:.2f}")
print(f"step, ms: eager {ms['eager']:.1f}, compiled {ms['compiled']:.1f}")
print(f"measured speed-up: {speedup:.2f} ({low:.2f} to {high:.2f})")
for name, row in light.items():
    print(f"light kernels, {name}: {row['calls']} calls, {row['mib']:.0f} MiB")
print(f"time of gelu over time of neg: {gelu_to_neg:.1f}")
print(f"Inductor's work, s: {inductor_s:.0f}")
print("Inductor's vector instructions:", pick_vec_isa())

measured = {"share": share, "ms": ms, "kinds": kinds, "gelu_to_neg": gelu_to_neg}
measured |= {"speedup": speedup, "low": low, "high": high, "light": light}
measured |= {"first_s": first_s, "inductor_s": inductor_s}
measured["vector_bits"] = pick_vec_isa().bit_width()
assert len(built) == 2, "Inductor builds two graphs, one for each pass."
assert torch.allclose(*grads, atol=1e-5), "The gradients match eager mode."
assert 0.75 < fixed["compiled"] / fixed["eager"] < 1.25, (
    "Compiling changes the time of products and attention by less than a quarter."
)
assert speedup < 1.1 / share, "The gain is at most a tenth over the predicted limit."
assert gelu_to_neg > 2, (
    "gelu takes over twice as long as neg, which moves the same bytes."
)
