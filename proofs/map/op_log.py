"""List every operator that the program's forward and backward passes call."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import textwrap

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile
from torch.utils._python_dispatch import TorchDispatchMode


class Log(TorchDispatchMode):
    """While active, is handed each operator on its way to a kernel."""

    def __init__(self):
        super().__init__()
        self.names = []
        self.views = 0

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.names.append(op.overloadpacket.__name__)
        self.views += op.is_view
        return op(*args, **(kwargs or {}))


torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
with Log() as forward:
    loss = model(x).sum()
with Log() as backward:
    loss.backward()

measured = {}
for title, log in [("forward", forward), ("backward", backward)]:
    products = log.names.count("addmm") + log.names.count("mm")
    measured[title] = len(log.names)
    measured[f"{title}_names"] = log.names
    measured[f"{title}_products"] = products
    print(f"{title}: {len(log.names)} operators")
    print(textwrap.indent(textwrap.fill(" ".join(log.names), 66), "  "))
measured["total"] = measured["forward"] + measured["backward"]

# Once more with no listener. The profiler takes notes without handling the calls.
model.zero_grad()
with profile(activities=[ProfilerActivity.CPU]) as watch:
    model(x).sum().backward()
calls = [event for event in watch.events() if event.name.startswith("aten::")]
heard = (forward.names + backward.names).count("detach")
unwatched = sum(call.name == "aten::detach" for call in calls)
in_addmm = [
    c.name for call in calls if call.name == "aten::addmm" for c in call.cpu_children
]
measured["detach"] = {"heard": heard, "unwatched": unwatched}
print(f"detach: {heard} with the listener, {unwatched} without")

assert forward.names[:2] == ["t", "addmm"], "A linear layer becomes t and addmm."
assert measured["backward"] > measured["forward"], (
    "The backward pass calls more operators than the forward pass."
)
assert backward.views > measured["backward"] / 2, (
    "Most operators in the backward pass only describe existing numbers in a new way."
)
assert (measured["forward_products"], measured["backward_products"]) == (2, 3), (
    "Forward makes two matrix products, and backward makes three."
)
assert heard > unwatched, "Some calls of detach happen only because of the listener."
assert "aten::copy_" in in_addmm and "copy_" not in forward.names, (
    "The kernel of addmm calls copy_, and the listener does not hear it."
)
