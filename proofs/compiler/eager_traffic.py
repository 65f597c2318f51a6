# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count the bytes that eight pointwise operators read and write in eager mode."""

import torch
from torch.utils._python_dispatch import TorchDispatchMode

steps = []


class Traffic(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        read = sum(a.nbytes for a in args if isinstance(a, torch.Tensor))
        steps.append((func.overloadpacket.__name__, read + result.nbytes))
        return result


def chain(x):
    return (((x * 2 + 1).relu() - 3).abs() * 5 + 7).neg()


x = torch.randn(2**22)
with Traffic():
    y = chain(x)

moved, needed = sum(size for _, size in steps), x.nbytes + y.nbytes
measured = {"names": [name for name, _ in steps], "elements": x.numel()}
measured |= {"moved_mib": moved // 2**20, "needed_mib": needed // 2**20}
print("operators:", *measured["names"])
print(f"read and written: {measured['moved_mib']} MiB")
print(f"input and output alone: {measured['needed_mib']} MiB")

assert len(steps) == 8, "One line of Python runs eight operators."
assert moved == 8 * needed, "They read and write eight times the bytes that are needed."
