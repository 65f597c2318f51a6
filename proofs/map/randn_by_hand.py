"""Make the program's random numbers from its seed, without PyTorch."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import numpy as np
import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

twister = np.random.RandomState(0)  # the same algorithm and seed as PyTorch's


def uniform(n):
    """Keep 24 bits of each 32-bit integer, as a fraction between 0 and 1."""
    return twister.randint(2**32, size=n, dtype=np.uint32) % 2**24 / 2**24


def normal(fractions):
    """In each block of 16, eight fractions give radii and eight give angles."""
    blocks = fractions.reshape(-1, 16)
    radius = np.sqrt(-2 * np.log(1 - blocks[:, :8]))
    angle = 2 * np.pi * blocks[:, 8:]
    return np.hstack([radius * np.cos(angle), radius * np.sin(angle)]).ravel()


def linear(inputs, outputs):
    """A layer's weight and then its bias, between -bound and bound."""
    bound = 1 / np.sqrt(inputs)
    return bound * (2 * uniform(outputs * inputs + outputs) - 1)


our_parameters = np.concatenate([linear(128, 256), linear(256, 10)])
fractions = uniform(64 * 128)
our_x = normal(fractions)

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as watch:
    x = torch.randn(64, 128)
randn = next(event for event in watch.events() if event.name == "aten::randn")
inside = {call.name: call.cpu_memory_usage for call in randn.cpu_children}
for name, size in inside.items():
    print(f"{name:14}{size:7,} bytes")

parameters = nn.utils.parameters_to_vector(model.parameters()).detach().numpy()
for name, values in [("PyTorch", x.flatten().numpy()), ("NumPy", our_x)]:
    print(f"{name:8} x =", *(f"{value:8.5f}" for value in values[:5]), "...")
error = max(
    abs(parameters - our_parameters).max(), abs(x.numpy().ravel() - our_x).max()
)

measured = {
    "bytes": inside["aten::empty"],
    "numbers": len(our_parameters) + len(our_x),
    "error": error,
    "fractions": fractions[:800].round(4).tolist(),
    "normals": x.flatten()[:800].double().round(decimals=4).tolist(),
}

assert inside == {"aten::empty": x.nbytes, "aten::normal_": 0}, (
    "randn calls empty, which allocates, and normal_, which fills in place."
)
assert error < 1e-4, (
    "Our three functions give every parameter and every element of x, within 0.0001."
)
