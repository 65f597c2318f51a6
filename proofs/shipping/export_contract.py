# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Export the model, read its graph, and try inputs that it was not shown."""

import torch
from torch import nn
from torch.export import Dim, export

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10)).eval()
x = torch.randn(64, 128)
static = export(model, (x,))
dynamic = export(model, (x,), dynamic_shapes=({0: Dim("batch", max=1024)},))

for node in static.graph.nodes:
    if node.op != "output":
        what = "input" if node.op == "placeholder" else str(node.target)
        print(f"{node.name:11} {what:20} {list(node.meta['val'].shape)}")


def operators(program):
    calls = [node for node in program.graph.nodes if node.op == "call_function"]
    return [node.target.overloadpacket.__name__ for node in calls]


def accepts(module, rows):
    try:
        return module(torch.ones(rows, 128)).shape == (rows, 10)
    except (AssertionError, RuntimeError):
        return False


core = operators(static.run_decompositions())
print("decomposed:", *core)
accepted = {}
for name, module in {"static": static.module(), "dynamic": dynamic.module()}.items():
    accepted[name] = [rows for rows in (1, 7, 64, 1024, 1025) if accepts(module, rows)]
    print(f"{name} accepts batches of", *accepted[name])

measured = {"whole": len(operators(static)), "core": len(core)}
assert operators(static) == ["linear", "relu", "linear"], "Export keeps linear whole."
assert "linear" not in core, "Decomposing replaces linear with smaller operators."
assert accepted["static"] == [64], "The static export accepts only its example's size."
assert accepted["dynamic"] == [1, 7, 64, 1024], (
    "The dynamic export accepts the batch sizes up to its stated limit."
)
