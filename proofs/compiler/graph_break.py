# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Branch on a tensor's value, and list the graphs that Dynamo hands over."""

import torch


def branch(x):
    y = x.sin()
    if y.sum() > 0:
        return y.exp()
    return y.neg()


def select(x):
    y = x.sin()
    return torch.where(y.sum() > 0, y.exp(), y.neg())


def collect(graph_module, example_inputs):
    nodes = [node for node in graph_module.graph.nodes if node.op.startswith("call")]
    graphs.append([getattr(node.target, "__name__", node.target) for node in nodes])
    print("   new graph:", *graphs[-1])
    return graph_module.forward


measured = {}
for function in (branch, select):
    graphs = measured[function.__name__] = []
    compiled = torch.compile(function, backend=collect)
    for x in (torch.ones(4), -torch.ones(4)):
        print(f"{function.__name__} on {x[0]:+}")
        compiled(x)

torch.compiler.reset()
try:
    torch.compile(branch, backend="eager", fullgraph=True)(torch.ones(4))
    refusal = ""
except torch._dynamo.exc.TorchDynamoException as error:
    refusal = str(error).splitlines()[0]
print("branch with fullgraph=True:", refusal)

assert measured["branch"] == [["sin", "sum", "gt"], ["exp"], ["neg"]], (
    "The branch makes three graphs: one before it and one for each side."
)
assert len(measured["select"]) == 1, "With torch.where there is one graph."
assert refusal, "With fullgraph=True the break is an error."
