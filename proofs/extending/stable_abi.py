# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux", "c++", "nm"]
# inputs = ["cube.cpp"]
# ///
"""Compile an operator against the stable ABI, call it, and list what it imports."""

import re
import subprocess
import warnings
from pathlib import Path

import torch
from torch.utils.cpp_extension import include_paths, library_paths

source = Path(__file__).with_name("cube.cpp")
build = ["c++", "-std=c++20", "-O1", "-shared", "-fPIC", source, "-o", "cube.so"]
build += ["-DTORCH_TARGET_VERSION=0x020a000000000000"]  # 2.10 and later
build += [f"-I{folder}" for folder in include_paths()]
build += [f"-L{folder}" for folder in library_paths()] + ["-ltorch_cpu"]
compiler = subprocess.run(build, capture_output=True, text=True)
if compiler.returncode:
    raise SystemExit(compiler.stderr[:1500])  # the first error is the one to read
torch.ops.load_library("cube.so")
cube = torch.ops.book.cube

x = torch.arange(6.0, requires_grad=True)
print(cube.default._schema)
print("every other element:", cube(x[::2]).tolist())
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    (cube(x) + x).sum().backward()
warned = any("autograd kernel was not registered" in str(w.message) for w in caught)
print("gradient of cube(x) + x:", x.grad.tolist(), "warned:", warned)

imports = subprocess.check_output(["nm", "-DCuj", "cube.so"], text=True).splitlines()
plain = [name for name in imports if name.startswith(("aoti_torch_", "torch_"))]
inner = [name for name in imports if re.search(r"\b(at|c10|torch)::", name)]
print(f"imports {len(plain)} C functions and {len(inner)} C++ names from PyTorch:")
for name in plain:
    if re.search("numel|data_ptr|call_", name):
        print(" ", name)

measured = {"c_functions": len(plain), "cpp_names": len(inner)}
assert torch.equal(cube(x[::2]), x[::2] ** 3), "The kernel is right on a strided view."
assert plain and not inner, "From PyTorch the library imports only plain C functions."
assert warned and x.grad.eq(1).all(), (
    "Backward only warns, and leaves the operator's share out of the gradient."
)

torch.library.register_autograd(
    "book::cube",
    lambda ctx, grad: grad * 3 * ctx.saved_tensors[0] ** 2,
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
)
(mended,) = torch.autograd.grad((cube(x) + x).sum(), x)
assert torch.equal(mended, 3 * x**2 + 1), "A derivative written in Python mends it."
