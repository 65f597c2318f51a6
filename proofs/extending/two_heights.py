# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Listen to one linear layer and its backward pass, at two heights."""

import textwrap

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

high, low = [], []


class High(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        high.append([func.__name__, len(low)])
        return func(*args, **(kwargs or {}))


class Low(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        low.append(func.overloadpacket.__name__)
        return func(*args, **(kwargs or {}))


layer, x = torch.nn.Linear(128, 256), torch.randn(64, 128)
with Low(), High():
    layer(x).sum().backward()

ends = [start for _, start in high[1:]] + [len(low)]
heard = {name: low[start:end] for (name, start), end in zip(high, ends, strict=True)}
for name, operators in heard.items():
    line = f"{name:9} -> {' '.join(operators)}"
    print(textwrap.fill(line, 72, subsequent_indent=" " * 13))

measured = {"calls": len(high), "operators": len(low), "heard": heard}
assert list(heard) == ["linear", "sum", "backward"], (
    "The function mode hears the three calls that Python made."
)
assert heard["linear"] == ["t", "addmm"], "The dispatch mode hears linear in pieces."
assert "mm" in heard["backward"], "The dispatch mode hears the matmul inside backward."
