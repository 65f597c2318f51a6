# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""List the operators of one linear layer in three ways."""

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile
from torch.utils._python_dispatch import TorchDispatchMode

layer, x = nn.Linear(128, 256), torch.randn(64, 128)


class Listing(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.names.append(op.overloadpacket.__name__)
        return op(*args, **(kwargs or {}))


with Listing() as training:
    layer(x)
with torch.inference_mode(), Listing() as inference:
    layer(x)
with profile(activities=[ProfilerActivity.CPU]) as profiler:
    layer(x)
events = [event.name.removeprefix("aten::") for event in profiler.events()]

print("mode:           ", *training.names)
print("mode, inference:", *inference.names)
print("profiler:       ", *events[:5], f"and {len(events) - 5} more")

measured = {"mode": len(training.names), "profiler": len(events)}
assert training.names == ["t", "addmm"], "A dispatch mode sees t and addmm, not linear."
assert inference.names == ["linear"], "In inference mode it sees only linear."
assert {"linear", "t", "addmm", "copy_"} <= set(events), (
    "The profiler sees linear, its parts, and the operators that those call."
)
