"""Give a toy operator three kernels, and see which of them a call enters."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import contextlib

import torch

library = torch.library.Library("toy", "DEF")
library.define("double(Tensor x) -> Tensor")
entered = []


def layer(key):
    """A kernel that signs in, masks its own key and calls the operator again."""

    def kernel(x):
        entered.append(key)
        keys = torch._C.DispatchKeySet(getattr(torch._C.DispatchKey, key))
        with torch._C._ExcludeDispatchKeyGuard(keys):
            return torch.ops.toy.double(x)

    return kernel


def compute(x):
    entered.append("CPU")
    return x * 2


library.impl("double", compute, "CPU")
library.impl("double", layer("AutogradCPU"), "AutogradCPU")
library.impl("double", layer("AutocastCPU"), "AutocastCPU")

measured = {}
for name, context in {
    "plain": contextlib.nullcontext(),
    "autocast": torch.autocast("cpu"),
    "no_grad": torch.no_grad(),
    "inference_mode": torch.inference_mode(),
}.items():
    entered = measured[name] = []
    with context:
        torch.ops.toy.double(torch.ones(3))
    print(f"{name:15}", " -> ".join(entered))

assert measured["autocast"] == ["AutocastCPU", "AutogradCPU", "CPU"], (
    "Under autocast a call enters autocast, then autograd, then the CPU kernel."
)
assert measured["plain"] == measured["no_grad"] == ["AutogradCPU", "CPU"], (
    "A call enters autograd even if no gradient is wanted, and even under no_grad."
)
assert measured["inference_mode"] == ["CPU"], (
    "With a tensor made in inference mode, the call goes straight to the CPU kernel."
)
