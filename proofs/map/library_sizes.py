"""Find where Python ends, and weigh the compiled files that lie beyond."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

from pathlib import Path

import torch

LIB = Path(torch.__file__).parent / "lib"


def library(name):
    """The file of a shared library, by its Linux, macOS or Windows name."""
    names = [f"lib{name}.so", f"lib{name}.dylib", f"{name}.dll"]
    return next(LIB / n for n in names if (LIB / n).exists())


kinds = {
    "nn.Linear.forward": type(torch.nn.Linear.forward).__name__,
    "nn.functional.linear": type(torch.nn.functional.linear).__name__,
    "torch.randn": type(torch.randn).__name__,
}
for name, kind in kinds.items():
    print(f"{name:21} {kind}")
print()

files = {
    "stub": Path(torch._C.__file__),
    "bindings": library("torch_python"),
    "cpu": library("torch_cpu"),
    "c10": library("c10"),
}
size = {role: path.stat().st_size for role, path in files.items()}
for role, path in files.items():
    print(f"{size[role]:13,} bytes  {path.name}")

measured = {
    "randn_type": kinds["torch.randn"],
    "files": {role: path.name for role, path in files.items()},
    "bytes": size,
    "stub_kib": size["stub"] / 2**10,
    "bindings_mib": size["bindings"] / 2**20,
    "cpu_mib": size["cpu"] / 2**20,
    "c10_mib": size["c10"] / 2**20,
    "ratio": size["cpu"] / size["stub"],
}

assert kinds["nn.Linear.forward"] == "function", "A layer's forward method is Python."
assert kinds["torch.randn"] == "builtin_function_or_method", (
    "torch.randn is compiled code, not Python."
)
assert size["cpu"] > 100 * size["stub"], (
    "The CPU library is over a hundred times the size of the module that Python loads."
)
assert size["cpu"] == max(size.values()), (
    "The CPU library is the largest of these four files."
)
