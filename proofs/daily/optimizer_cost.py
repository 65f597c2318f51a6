"""Weigh the state of three optimizers, and count the operators in an AdamW step."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn, optim
from torch.utils._python_dispatch import TorchDispatchMode


class Count(TorchDispatchMode):
    operators = 0

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        self.operators += operator.namespace == "aten"
        return operator(*args, **(kwargs or {}))


def two_steps(kind, **options):
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
    optimizer = kind(model.parameters(), lr=0.01, **options)
    model(torch.randn(64, 128)).sum().backward()
    empty_at_first, version = not optimizer.state, model[0].weight._version
    optimizer.step()
    counted = model[0].weight._version > version
    with Count() as count:
        optimizer.step()
    state = [t for entry in optimizer.state.values() for t in entry.values()]
    return {
        "weights": sum(p.nbytes for p in model.parameters()),
        "grads": sum(p.grad.nbytes for p in model.parameters()),
        "state": sum(t.nbytes for t in state),
        "operators": count.operators,
        "lazy": empty_at_first,
        "counted": counted,
    }, model[0].weight


measured, weights = {}, {}
for name, kind, options in [
    ("sgd", optim.SGD, {}),
    ("sgd_momentum", optim.SGD, {"momentum": 0.9}),
    ("adamw", optim.AdamW, {}),
    ("adamw_foreach", optim.AdamW, {"foreach": True}),
    ("adamw_fused", optim.AdamW, {"fused": True}),
]:
    measured[name], weights[name] = two_steps(kind, **options)

with torch.profiler.profile() as profile:
    torch._foreach_sqrt([torch.ones(8) for _ in range(4)])
(call,) = [event for event in profile.events() if "foreach" in event.name]
inside = [event.name for event in call.cpu_children]
print(f"{call.name}, given four tensors, calls:", *inside, sep="\n  ")

copies = [round(row["state"] / row["weights"], 2) for row in measured.values()]
loop, foreach, fused = [row["operators"] for row in measured.values()][2:]
assert copies == [0, 1, 2, 2, 2], (
    "SGD keeps no state, momentum as much as the weights, and AdamW twice as much."
)
assert inside == ["aten::sqrt"] * 4, (
    "On a CPU, a foreach operator calls the plain one once for each tensor."
)
assert all(row["lazy"] for row in measured.values()), (
    "An optimizer holds no state before its first step."
)
assert fused < foreach < loop, "Fused issues the fewest operators, and the loop most."
assert all(
    torch.allclose(weights["adamw"], weights[name], atol=1e-5)
    for name in ["adamw_foreach", "adamw_fused"]
), "The three forms of AdamW reach the same weights."
assert [name for name in measured if not measured[name]["counted"]] == [
    "adamw_fused"
], "Only the fused step leaves the version counter of a weight unchanged."
