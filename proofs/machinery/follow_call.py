# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Wrap the real kernels of three operators, and follow a call through each."""

import warnings

import torch

warnings.simplefilter("ignore")  # PyTorch warns when a kernel is replaced.
KEYS = ["AutocastCPU", "AutogradCPU", "ADInplaceOrView", "CPU"]
library = torch.library.Library("aten", "IMPL")
measured = {}


def watch(operator, key):
    real = torch.library.get_kernel("aten::" + operator, key)

    def kernel(keys, *args, **kwargs):
        left = [name for name in KEYS if keys.has(getattr(torch._C.DispatchKey, name))]
        steps.append({"row": key, "keys": left, "dtype": str(args[0].dtype)})
        print(f"  {key:16}{args[0].dtype!s:15}{{{', '.join(left)}}}")
        return real.call_boxed(keys, *args, **kwargs)

    library.impl(operator, kernel, key, with_keyset=True)


def rows(name):
    return [step["row"] for step in measured[name]]


# Wrap every row that is not a fallthrough.
for operator in ["mul.Tensor", "mul_.Tensor", "mm"]:
    table = torch._C._dispatch_dump_table("aten::" + operator)
    for key in KEYS:
        if f"\n{key}: fallthrough" not in table:
            watch(operator, key)

a, b = torch.ones(2, 2, requires_grad=True), torch.ones(2, 2)
print("torch.mul(a, b)")
steps = measured["mul"] = []
product = torch.mul(a, b)
print("product.mul_(b)")
steps = measured["in_place"] = []
product.mul_(b)
print("torch.mm(a, b) under autocast")
steps = measured["autocast"] = []
with torch.autocast("cpu"):
    torch.mm(a, b)

assert rows("mul") == ["AutogradCPU", "CPU"], (
    "A call of mul enters the autograd kernel and then the CPU kernel."
)
assert rows("in_place") == ["AutogradCPU", "ADInplaceOrView", "CPU"], (
    "The in-place form makes one more stop between the two."
)
assert rows("autocast") == ["AutocastCPU", "AutogradCPU", "CPU"], (
    "Under autocast, mm enters autocast first."
)
assert all(s["row"] == s["keys"][0] for call in measured.values() for s in call), (
    "At every stop, the row that runs is the highest key left in the set."
)
assert measured["autocast"][1]["dtype"] == "torch.bfloat16", (
    "By the time autograd sees that call, its inputs are already bfloat16."
)
