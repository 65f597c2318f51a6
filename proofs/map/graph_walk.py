"""Walk the graph that the forward pass left behind, from the loss to the leaves."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
loss = model(x).sum()

names = {id(p): name for name, p in model.named_parameters()}
nodes, found = [], []


def walk(node, parent=-1, depth=0):
    kind = type(node).__name__
    leaf = names[id(node.variable)] if kind == "AccumulateGrad" else ""
    print(f"{'  ' * depth}{kind} {leaf}".rstrip())
    nodes.append({"kind": kind, "leaf": leaf, "parent": parent})
    found.append(node)
    here = len(nodes) - 1
    for child, _ in node.next_functions:
        if child is not None:  # None is an input that needs no gradient
            walk(child, here, depth + 1)


walk(loss.grad_fn)
leaves = [node["leaf"] for node in nodes if node["leaf"]]
measured = {"nodes": len(nodes), "leaves": len(leaves), "graph": nodes}

# Run the backward pass, and let each node report when its turn comes.
ran = []
for node in found:
    node.register_prehook(lambda gradients, node=node: ran.append(node))
with profile(activities=[ProfilerActivity.CPU]) as watch:
    loss.backward()
steps = [e for e in watch.events() if "evaluate_function" in e.name]

assert sorted(leaves) == sorted(names.values()), (
    "The graph ends in exactly one AccumulateGrad node for each parameter."
)
assert set(ran) == set(found) and len(steps) == len(found), (
    "The backward pass runs each node that the forward pass left, and no other."
)
