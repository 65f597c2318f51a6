"""Follow the size of a signal through twenty layers that have just been built."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import torch
from torch import nn

torch.manual_seed(0)
torch.set_grad_enabled(False)
WIDTH, DEPTH = 512, 20
x = torch.randn(64, WIDTH)


def follow(layers):
    """The mean square of the input, and of the result of each layer and its ReLU."""
    results = [x]
    for layer in layers:
        results.append(layer(results[-1]).relu())
    return [result.square().mean().item() for result in results]


layers = [nn.Linear(WIDTH, WIDTH) for _ in range(DEPTH)]
one_layer = (layers[0](x).square().mean() / x.square().mean()).item()
squares = {"default": follow(layers)}
last = x
for layer in layers:
    last = layer(last).relu()
gap = (last - last[0]).abs().max().item()  # between the results for two examples

for layer in layers:
    nn.init.zeros_(layer.bias)
squares["no_bias"] = follow(layers)
for layer in layers:
    nn.init.kaiming_uniform_(layer.weight, nonlinearity="relu")
squares["kaiming"] = follow(layers)
factor = {
    name: (squares[name][-1] / squares[name][0]) ** (1 / DEPTH)
    for name in ["no_bias", "kaiming"]
}

print(f"{'factor on the mean square':32}{'predicted':>10}{'measured':>10}")
for name, predicted, found in [
    ("Linear", 1 / 3, one_layer),
    ("Linear(bias=False), ReLU", 1 / 6, factor["no_bias"]),
    ("kaiming_uniform_, ReLU", 1, factor["kaiming"]),
]:
    print(f"{name:32}{predicted:10.3f}{found:10.3f}")
measured = {"squares": squares, "one_layer": one_layer, "factor": factor, "gap": gap}

assert abs(3 * one_layer - 1) < 0.1 and abs(6 * factor["no_bias"] - 1) < 0.1, (
    "A new layer's weights divide the mean square by three, and with a ReLU by six."
)
assert gap < 1e-6, (
    "Twenty new layers give all 64 examples the same result, within 0.000001."
)
assert abs(factor["kaiming"] - 1) < 0.1, (
    "With the bound that is meant for ReLU, a layer keeps the mean square."
)
