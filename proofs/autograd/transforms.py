"""Compute one gradient for each example of a batch, by a loop and by vmap."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn
from torch.func import functional_call, grad, vmap
from torch.utils._python_dispatch import TorchDispatchMode


class Count(TorchDispatchMode):
    operators = 0

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        self.operators += 1
        return operator(*args, **(kwargs or {}))


torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
weights = {name: p.detach() for name, p in model.named_parameters()}


def loss_of(weights, example):
    return functional_call(model, weights, (example,)).sum()


with Count() as loop:
    one_by_one = [grad(loss_of)(weights, example) for example in x]
with Count() as batched:
    at_once = vmap(grad(loss_of), in_dims=(None, 0))(weights, x)
model(x).sum().backward()

first = at_once["0.weight"]
measured = {"loop": loop.operators, "vmap": batched.operators}
print(f"operators, loop: {loop.operators:,}")
print(f"operators, vmap: {batched.operators:,}")
print(f"gradients of the first weight: {tuple(first.shape)}")

expected = torch.stack([grads["0.weight"] for grads in one_by_one])
assert torch.allclose(first, expected, atol=1e-4), "Both ways give the same gradients."
assert torch.allclose(first.sum(0), model[0].weight.grad, atol=1e-3), (
    "The gradients of the examples add up to the gradient of the batch."
)
assert loop.operators > 20 * batched.operators, (
    "The loop issues over twenty times as many operators as vmap."
)
