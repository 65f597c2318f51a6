"""Eight pointwise operators. Run as a script, it compiles them in a new process."""

import json
import resource
import statistics
import time

import torch
from torch._dynamo.utils import counters
from torch._inductor import config

# Skip start-up work that pays only when there are many kernels to build.
config.cpp.vec_isa_ok = True
config.cpp_cache_precompile_headers = False
config.compile_threads = 1
torch.set_num_threads(1)


def chain(x):
    return (((x * 2 + 1).relu() - 3).abs() * 5 + 7).neg()


def chain_in_place(x):
    return (x * 2).add_(1).relu_().sub_(3).abs_().mul_(5).add_(7).neg_()


def chain_two_buffers(x, a, b):
    torch.add(torch.mul(x, 2, out=a), 1, out=b)
    torch.sub(torch.clamp_min(b, 0, out=a), 3, out=b)
    torch.mul(torch.abs(b, out=a), 5, out=b)
    return torch.neg(torch.add(b, 7, out=a), out=b)


def add_one(x):
    return x + 1


def cost(function, x, calls=1):
    """The milliseconds and the page faults of one call."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    start = time.perf_counter()
    for _ in range(calls):
        function(x)
    ms = (time.perf_counter() - start) * 1e3
    faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
    return ms / calls, faults // calls


def race(ways, x, calls=1):
    """Let the ways take turns, and give each one's median and quartiles."""
    rounds = [[cost(way, x, calls) for way in ways.values()] for _ in range(21)]
    results = {}
    for name, runs in zip(ways, zip(*rounds, strict=True), strict=True):
        times, faults = zip(*runs, strict=True)
        low, ms, high = statistics.quantiles(times)
        faults = statistics.median(faults)
        results[name] = {"ms": ms, "low": low, "high": high, "faults": faults}
    return results


if __name__ == "__main__":
    large, a, b = (torch.randn(2**22) for _ in range(3))
    first_ms, _ = cost(lambda x: torch.compile(chain, dynamic=False)(x), large)
    next_ms, _ = cost(lambda x: torch.compile(add_one)(x), torch.randn(1))
    hits = counters["inductor"]["fxgraph_cache_hit"]
    ways = {"eager": chain, "two_buffers": lambda x: chain_two_buffers(x, a, b)}
    ways |= {"in_place": chain_in_place, "fused": torch.compile(chain, dynamic=False)}
    assert all(torch.allclose(way(large), chain(large)) for way in ways.values())
    print(json.dumps([first_ms / 1e3, next_ms / 1e3, hits, race(ways, large)]))
