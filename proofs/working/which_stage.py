# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Switch on the compiler's stages one at a time, with a bug planted in the last."""

import torch
from torch import nn
from torch._dynamo.backends.common import aot_autograd


def faulty(graph, example_inputs):
    """A code generator that turns every ReLU into an absolute value."""
    for node in graph.graph.nodes:
        if node.target == torch.ops.aten.relu.default:
            node.target = torch.ops.aten.abs.default
    graph.recompile()
    return graph


torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
backends = {
    "eager": "eager",
    "aot_eager": "aot_eager",
    "faulty": aot_autograd(fw_compiler=faulty),
}
measured = {}
for name, backend in backends.items():
    torch.compiler.reset()
    compiled = torch.compile(lambda x: model(x), backend=backend, fullgraph=True)
    measured[name] = (compiled(x) - model(x)).abs().max().item()
    print(f"{name:10} largest difference {measured[name]:.3f}")

assert max(measured["eager"], measured["aot_eager"]) < 1e-5, (
    "With only the first stage, or the first two, the answer is right."
)
assert measured["faulty"] > 0.1
assert torch.allclose(compiled(x), model[2](model[0](x).abs()), atol=1e-5), (
    "What runs is the graph as the last stage left it, with its wrong operator."
)
