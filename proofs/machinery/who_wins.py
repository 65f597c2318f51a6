# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Register kernels for a new operator one by one, and watch its table change."""

import warnings

import torch
from torch.library import Library

ROWS = ["CPU", "CUDA", "AutogradCPU", "AutogradCUDA"]
KINDS = {"math kernel": "implicit", "backend fallback": "fallback"}
x = torch.ones(1, requires_grad=True)
measured = {}


def look(step):
    table = torch._C._dispatch_dump_table("toy::triple").splitlines()
    kinds = {line.split(":")[0]: line.rsplit("[")[-1][:-1] for line in table}
    rows = [KINDS.get(kinds[row], kinds[row]) for row in ROWS]
    y = torch.ops.toy.triple(x)
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        [grad] = torch.autograd.grad(y, x, allow_unused=True)
    grad = "None" if grad is None else grad.item()
    measured[step] = {"rows": rows, "grad": grad, "warned": bool(heard)}
    print(f"{step:11}", *(f"{kind:12}" for kind in rows), grad)


def with_numpy(x):
    return torch.from_numpy(x.detach().numpy() * 3)


print(f"{'':11}", *(f"{row:12}" for row in ROWS), "x.grad")
first, second = Library("toy", "DEF"), Library("toy", "IMPL")
first.define("triple(Tensor x) -> Tensor")
first.impl("triple", lambda x: x * 3, "CompositeImplicitAutograd")
look("composite")
second.impl("triple", with_numpy, "CPU")
look("added")
second._destroy()
look("removed")

before, after = measured["composite"], measured["added"]
assert before["rows"] == ["implicit"] * 4 and before["grad"] == 3, (
    "One implicit composite fills all four rows, and the gradient is right."
)
assert after["rows"] == ["kernel", "implicit", "fallback", "implicit"], (
    "A CPU kernel takes the CPU row, and drives the composite out of AutogradCPU."
)
assert after["grad"] == "None" and after["warned"], (
    "The gradient is then lost, with a warning and no error."
)
assert measured["removed"] == before, "Removing the kernel restores the old table."
