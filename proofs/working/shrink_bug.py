# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Plant a bug in a toy compiler, and shrink the program that shows it."""

import torch
from torch.fx.experimental.proxy_tensor import make_fx

aten = torch.ops.aten


def faulty(graph):
    """Apply a tempting, wrong rule: the root of a square is the number itself."""
    for node in graph.graph.nodes:
        if node.target == aten.sqrt.default:
            source = node.args[0]
            if source.target == aten.pow.Tensor_Scalar and source.args[1] == 2:
                node.replace_all_uses_with(source.args[0])
    graph.recompile()
    return graph


def fails(steps, x):
    def program(x):
        for step in steps:
            x = getattr(torch, step)(x)
        return x

    graph = make_fx(program)(x)
    sound.append(torch.allclose(program(x), graph(x), equal_nan=True))
    wrong = not torch.allclose(program(x), faulty(graph)(x), equal_nan=True)
    trials.append({"steps": steps, "size": len(x), "fails": wrong})
    return wrong


torch.manual_seed(0)
steps = ["sin", "neg", "tanh", "square", "sqrt", "exp", "log1p", "sigmoid"]
x, trials, sound = torch.randn(64), [], []
assert fails(steps, x)
print(f"from {len(x):2} numbers:", *steps)

# Try without each step, and then with each half of the input. Keep what still fails.
for step in list(steps):
    if fails(shorter := [other for other in steps if other != step], x):
        steps = shorter
while len(x) > 1:
    x = next(half for half in x.chunk(2) if fails(steps, half))
print(f"to   {len(x):2} number: ", *steps, f"on {x.item():.2f}")

measured = {"trials": trials, "count": len(trials)}
assert steps == ["square", "sqrt"] and x.item() < 0
assert all(sound), "Without our rule, PyTorch's graph is right in every trial."
