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
import timeit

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
loop = code[code.index("for(") : code.index("\n", code.index(".store("))]
for line in re.sub(r"static_cast<\w+>|at::vec::", "", loop).splitlines():
    if line.strip(" {}") and "C10_LIKELY" not in line:
        print(("" if "for(" in line else "    ") + line.strip())

warm = subprocess.check_output([sys.executable, _chain.__file__])
warm_s, hits = json.loads(warm)
_, (matmul_code,) = run_and_get_code(torch.compile(lambda a: a @ a), square)
print("\nmatmul:", re.search(r"extern_kernels\.mm.*", matmul_code)[0])
add_one = torch.compile(lambda a: a + 1)


def best(function, x, calls):
    function(x)
    return min(timeit.repeat(lambda: function(x), number=calls, repeat=15)) / calls


ways = {"eager": _chain.chain, "in_place": _chain.chain_in_place, "fused": fused}
ms = {name: best(way, large, 1) * 1e3 for name, way in ways.items()}
us = {"eager": best(lambda a: a + 1, tiny, 200) * 1e6}
us["compiled"] = best(add_one, tiny, 200) * 1e6
kernels = code.count("async_compile.cpp_pybinding(")
measured = {"kernels": kernels, "elements": large.numel(), "ms": ms, "tiny_us": us}
measured |= {"speedup": ms["eager"] / ms["fused"], "cold_s": cold_s, "warm_s": warm_s}
measured["break_even"] = round(cold_s * 1e3 / (ms["eager"] - ms["fused"]))
print("chain, ms:", ", ".join(f"{name} {t:.1f}" for name, t in ms.items()))
print("tiny add, µs:", ", ".join(f"{name} {t:.1f}" for name, t in us.items()))
print(f"first call, s: empty cache {cold_s:.1f}, filled cache {warm_s:.1f}")

assert kernels == 1, "The eight operators become one kernel."
assert torch.allclose(result, _chain.chain(large)), "The values match eager mode."
assert measured["speedup"] > 1.5, "The fused loop is over 1.5 times as fast."
assert us["compiled"] > us["eager"], "Compiling makes a one-element add slower."
assert "cpp_pybinding" not in matmul_code, "No loop is generated for a lone matmul."
assert hits == 1, "A second process finds the compiled graph in the cache."
