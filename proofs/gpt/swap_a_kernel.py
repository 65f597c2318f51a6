# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Put a NumPy layer norm under the GPT, in the wrong table and in the right one."""

import warnings

import numpy as np
import torch
from _gpt import BLOCKS, GPT, get_batch, loss_of

torch.manual_seed(0)
torch.set_num_threads(1)
warnings.simplefilter("ignore")  # PyTorch warns when a kernel is replaced.
model, batch, used = GPT(), get_batch(4), []


def numpy_norm(x, shape, weight, bias, eps):
    used.append(shape)
    x, weight, bias = (tensor.detach().numpy() for tensor in (x, weight, bias))
    axes = tuple(range(-len(shape), 0))
    mean = x.mean(axes, keepdims=True)
    scale = 1 / np.sqrt(x.var(axes, keepdims=True) + eps)
    results = (x - mean) * scale * weight + bias, mean, scale
    return tuple(map(torch.from_numpy, results))


def only_result(x, shape, weight=None, bias=None, eps=1e-5, cudnn_enable=True):
    return numpy_norm(x, shape, weight, bias, eps)[0]


def step(operator=None, kernel=None):
    library = torch.library.Library("aten", "IMPL")
    if operator:
        library.impl(operator, kernel, "CPU")
    used.clear()
    model.zero_grad()
    loss = loss_of(model, *batch)
    loss.backward()
    library._destroy()
    return loss.item(), [p.grad for p in model.parameters()]


loss, grads = step()
measured = {"parameters": len(grads)}
for operator, kernel in {
    "layer_norm": only_result,
    "native_layer_norm": numpy_norm,
}.items():
    new_loss, new_grads = step(operator, kernel)
    pairs = [(a, b) for a, b in zip(grads, new_grads, strict=True) if b is not None]
    right = sum(bool((a - b).norm() < 1e-3 * a.norm()) for a, b in pairs)
    measured[operator] = {"calls": len(used), "grads": len(pairs), "right": right}
    print(f"{operator}: loss {new_loss:.4f}, where PyTorch gives {loss:.4f}")
    print(f"  Gradients: {len(pairs)} of {len(grads)}. Right: {right}.")
    assert len(used) == 2 * BLOCKS + 1 and abs(new_loss - loss) < 1e-4, (
        "In either table, our kernel serves every layer norm and the loss is right."
    )

assert measured["layer_norm"]["grads"] == 1, (
    "Registered for layer_norm, it leaves only one parameter with a gradient."
)
assert measured["native_layer_norm"]["right"] == len(grads), (
    "Registered for native_layer_norm, it leaves every gradient as it was."
)
