"""Give a module six attributes, and see which of them it knows about."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn


class Holder(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(4))
        self.mean = nn.Buffer(torch.zeros(4))
        self.child = nn.Linear(4, 4)
        self.stack = nn.ModuleList([nn.Linear(4, 4)])
        self.mask = torch.ones(4)
        self.layers = [nn.Linear(4, 4)]


m = Holder().double()
tensors = {
    "scale": m.scale,
    "mean": m.mean,
    "child.weight": m.child.weight,
    "stack.0.weight": m.stack[0].weight,
    "mask": m.mask,
    "layers.0.weight": m.layers[0].weight,
}
trained, saved = dict(m.named_parameters()), m.state_dict()
seen = {}
print(f"{'':18}{'parameters()':14}{'state_dict()':14}double()")
for name, tensor in tensors.items():
    seen[name] = [name in trained, name in saved, tensor.dtype == torch.float64]
    print(f"{name:18}{seen[name][0]!s:14}{seen[name][1]!s:14}{seen[name][2]}")

places = ["_parameters", "_buffers", "_modules"]
measured = {"registers": {place: list(vars(m)[place]) for place in places}}
measured["plain"] = [key for key in vars(m) if key[0] != "_" and key != "training"]

assert all(seen["scale"] + seen["child.weight"] + seen["stack.0.weight"]), (
    "Parameters are listed, saved and converted, also inside a child or a ModuleList."
)
assert seen["mean"] == [False, True, True], (
    "A buffer is saved and converted, but is not among the parameters."
)
assert not any(seen["mask"] + seen["layers.0.weight"]), (
    "A plain tensor and a layer in a plain list are missed by all three."
)
