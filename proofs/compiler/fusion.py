# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["c++"]
# timeout = 900
# ///
"""Compile eight operators with Inductor, read the loop, and count the cost."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time

import _chain
import torch
from torch._inductor.utils import run_and_get_code

cache = tempfile.TemporaryDirectory()  # an empty cache, so the first call is cold
os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache.name
large, tiny, square = torch.randn(2**22), torch.randn(1), torch.randn(64, 64)

start = time.perf_counter()
fused = torch.compile(_chain.chain, dynamic=False)
result, (code,) = run_and_get_code(fused, large)
cold_s = time.perf_counter() - start
loop = re.search(r"for\(.*?out_ptr0.*?;", code, re.DOTALL)[0]
for line in re.sub(r"static_cast<\w+>|at::vec::", "", loop).splitlines():
    if line.strip(" {}") and "C10_LIKELY" not in line:
        print(("" if "for(" in line else "    ") + line.strip())

_, (matmul_code,) = run_and_get_code(torch.compile(lambda a: a @ a), square)
print("\nmatmul:", re.search(r"extern_kernels\.mm.*", matmul_code)[0])

adds = {"x + x": lambda x: x + x, "x + 1": _chain.add_one}
adds["compiled"] = torch.compile(_chain.add_one)
adds["compiled"](tiny)
us = {}
for name, run in _chain.race(adds, tiny, calls=200).items():
    us[name], low, high = (run[key] * 1e3 for key in ("ms", "low", "high"))
    print(f"one element, {name}: {us[name]:.1f} µs ({low:.1f} to {high:.1f})")


def new_process(threshold):
    """glibc gives a freed block back to the system if it is over the threshold."""
    allocator = {"MALLOC_MMAP_THRESHOLD_": str(threshold)}
    allocator["MALLOC_TRIM_THRESHOLD_"] = str(2**30)
    command = [sys.executable, _chain.__file__]
    return json.loads(subprocess.check_output(command, env=os.environ | allocator))


warm_s, next_s, hits, kept = new_process(threshold=2**25)
*_, returned = new_process(threshold=2**17)
print(f"first call, s: empty cache {cold_s:.1f}, filled cache {warm_s:.1f}")
print(f"the next hit in that process, s: {next_s:.2f}")

kernels = code.count("async_compile.cpp_pybinding(")
ms = {name: run["ms"] for name, run in kept.items()}
measured = {"elements": large.numel(), "ms": ms, "speedup": ms["eager"] / ms["fused"]}
measured |= {"cold_s": cold_s, "warm_s": warm_s, "next_s": next_s}
measured["tiny_us"] = {"tensors": us["x + x"], "eager": us["x + 1"]}
measured["tiny_us"]["compiled"] = us["compiled"]
measured["ways"] = {way: {"kept": kept[way], "returned": returned[way]} for way in ms}

assert kernels == 1, "The eight operators become one kernel."
assert torch.allclose(result, _chain.chain(large)), "The values match eager mode."
assert "cpp_pybinding" not in matmul_code, "No loop is generated for a lone matmul."
if "Vectorized" in loop:
    assert measured["speedup"] > 2.5, "The fused loop is over 2.5 times as fast."
    assert 1.5 < ms["in_place"] / ms["fused"] < 10, (
        "Eight passes in place take 1.5 to 10 times as long as the one fused pass."
    )
else:
    print("Inductor uses no vector instructions here, so its loop is not judged.")
faults = {name: run["faults"] for name, run in returned.items()}
if faults["fused"] > 1000 > kept["eager"]["faults"]:
    assert 7 < faults["eager"] / faults["in_place"] < 9, (
        "If memory is given back, eight new tensors take eight times the faults of one."
    )
    assert returned["eager"]["ms"] > 1.5 * ms["eager"], (
        "Eager mode then takes over 1.5 times as long."
    )
else:
    print("The threshold makes little difference to the page faults here.")
assert 1.2 < us["x + 1"] / us["x + x"] < 5, (
    "Adding a Python number costs 1.2 to 5 times as much as adding a tensor."
)
assert 2 < us["compiled"] / us["x + 1"] < 30, (
    "Compiling makes a one-element add 2 to 30 times slower."
)
assert hits == 2, "A second process finds both compiled graphs in the cache."
assert cold_s > 1.5 * warm_s, "The cache saves over a third of the first call."
assert warm_s > 4 * next_s, "A process's next hit costs under a quarter of its first."
