# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Compile the mean of the elements that a mask picks, written in four ways."""

import re

import torch


def picked(losses, keep):
    return losses[keep].mean()


def tested(losses, keep):
    kept = losses[keep]
    return kept.mean() if kept.shape[0] > 0 else losses.new_zeros(())


def promised(losses, keep):
    kept = losses[keep]
    torch._check(kept.shape[0] > 0)
    return kept.mean() if kept.shape[0] > 0 else losses.new_zeros(())


def masked(losses, keep):
    return torch.where(keep, losses, 0).sum() / keep.sum()


def note_sizes(graph_module, example_inputs):
    values = [node.meta.get("example_value") for node in graph_module.graph.nodes]
    sizes = [n for value in values if torch.is_tensor(value) for n in value.shape]
    graphs.append({re.sub(r"s\d+", "s", str(size)) for size in sizes})
    return graph_module.forward


losses, measured, right = torch.arange(8.0), {}, []
trials = [(picked, False), (picked, True), (tested, True), (promised, True)]
for function, fullgraph in [*trials, (masked, False)]:
    torch.compiler.reset()
    graphs, name = [], function.__name__ + (", fullgraph" if fullgraph else "")
    compiled = torch.compile(function, backend=note_sizes, fullgraph=fullgraph)
    try:
        right += [compiled(losses, losses < n) == (n - 1) / 2 for n in (3, 5, 6, 1)]
        sizes = sorted(set().union(*graphs))
        measured[name] = {"graphs": len(graphs), "sizes": sizes}
        print(f"{name:20} graphs: {len(graphs)}, sizes:", *sizes)
    except torch._dynamo.exc.UserError as error:
        refusal = re.search(r"Could not guard.*? 0", str(error))[0]
        print(f"{name}\n    {refusal}")

try:
    torch.compile(promised, backend="eager", fullgraph=True)(losses, losses < 0)
    broken = ""
except RuntimeError as error:
    broken = str(error).split(" on node")[0]
print(f"promised, on an empty mask\n    {broken}")

assert all(right), "Every version that compiles gives the right mean."
assert measured["picked"]["graphs"] > 1, "By default, indexing with a mask breaks."
assert measured["picked, fullgraph"] == {"graphs": 1, "sizes": ["8", "u0"]}, (
    "With fullgraph=True, one graph with an unknown size serves every mask."
)
assert "tested, fullgraph" not in measured, "A branch on that size is refused."
assert measured["promised, fullgraph"]["graphs"] == 1 and "assertion" in broken, (
    "torch._check settles the branch, and is tested when the graph runs."
)
assert measured["masked"] == {"graphs": 1, "sizes": ["8"]}, (
    "With torch.where there is one graph, and every size is known."
)
