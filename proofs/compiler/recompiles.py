# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Call a compiled function with changing inputs, and count the compilations."""

import torch

shapes = []


def note_shape(graph_module, example_inputs):
    inputs = graph_module.graph.find_nodes(op="placeholder")
    size = inputs[-1].meta["example_value"].shape[0]
    shapes.append("s" if isinstance(size, torch.SymInt) else str(size))
    return graph_module.forward


double = torch.compile(lambda x: x * 2, backend=note_shape)
sizes, totals = [8, 8, 16, 32, 64, 1], []
for size in sizes:
    before = len(shapes)
    double(torch.ones(size))
    totals.append(len(shapes))
    action = f"compile for [{shapes[-1]}]" if shapes[before:] else "reuse"
    print(f"size {size:2}: {action}")
measured = {"sizes": sizes, "totals": totals, "shapes": shapes.copy()}

# A string cannot be made symbolic, so every new one fails the guards.
shapes.clear()
scale = torch.compile(lambda x, name: x * len(name), backend=note_shape)
results = [scale(torch.ones(2), "x" * n)[0].item() for n in range(20)]
measured["limit"] = torch._dynamo.config.recompile_limit
print(f"20 different strings: {len(shapes)} compilations")

assert measured["shapes"][:2] == ["8", "s"], "The second size makes the size symbolic."
assert totals[2] == totals[4], "Later sizes reuse the symbolic graph."
assert totals[5] == totals[4] + 1, "A size of one gets a graph of its own."
assert len(shapes) == measured["limit"] < 20, "Compiling stops at the limit."
assert results == list(range(20)), "Past the limit the answers are still right."
