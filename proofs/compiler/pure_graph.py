# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""See a function before and after AOTAutograd: one write, one big operator."""

import textwrap

import torch
from torch._decomp import get_decompositions
from torch._dynamo.backends.common import aot_autograd

graphs = {}


def note(stage, graph_module):
    nodes = [node for node in graph_module.graph.nodes if node.op.startswith("call")]
    graphs[stage] = [getattr(node.target, "__name__", node.target) for node in nodes]
    line = f"{stage:7} {' '.join(graphs[stage]).replace('.default', '')}"
    print(textwrap.fill(line, 72, subsequent_indent=" " * 8))
    return graph_module.forward


def backend(graph_module, example_inputs):
    note("before", graph_module)
    lower = aot_autograd(
        fw_compiler=lambda graph, inputs: note("after", graph),
        decompositions=get_decompositions([torch.ops.aten.silu]),
    )
    return lower(graph_module, example_inputs)


def bump(x):
    y = torch.nn.functional.silu(x)
    y[0].add_(1)
    return y


x = torch.randn(2, 3)
y = torch.compile(bump, backend=backend)(x)
before, after = ([name.split(".")[0] for name in g] for g in graphs.values())

measured = {"before": len(before), "after": len(after)}
assert "add_" in before and not any(name.endswith("_") for name in after), (
    "The in-place operator is gone after AOTAutograd."
)
assert "select_scatter" in after, "The write through a view becomes select_scatter."
assert "silu" not in after and "sigmoid" in after, "silu is split into smaller parts."
assert torch.allclose(y, bump(x)), "The result matches eager mode."
