"""Overwrite a saved tensor in five ways, and see which ones autograd notices."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import math

import torch

writes = {
    "no write": lambda y: None,
    "y.add_(1)": lambda y: y.add_(1),
    "y[0].add_(1)": lambda y: y[0].add_(1),
    "y.detach().add_(1)": lambda y: y.detach().add_(1),
    "y.data.add_(1)": lambda y: y.data.add_(1),
    "through NumPy": lambda y: y.detach().numpy().fill(2),
}
versions, grads = {}, {}
print(f"{'':22}{'version':9}gradient")
for name, write in writes.items():
    x = torch.zeros(1, requires_grad=True)
    y = x.exp()  # Saves y, which is 1. The true gradient is 1 as well.
    loss = y.sum()
    write(y)
    versions[name] = y._version
    try:
        loss.backward()
        grads[name] = x.grad.item()
    except RuntimeError as error:
        if "modified by an inplace operation" not in str(error):
            raise
    print(f"{name:22}{y._version:<9}{grads.get(name, 'RuntimeError')}")

measured = {
    "versions": versions,
    "true_grad": grads["no write"],
    "wrong_grad": grads["y.data.add_(1)"],
}

counted = ["y.add_(1)", "y[0].add_(1)", "y.detach().add_(1)"]
hidden = ["y.data.add_(1)", "through NumPy"]
assert all(versions[name] == 1 and name not in grads for name in counted), (
    "A write to the tensor, a view or a detached alias is counted, and backward fails."
)
assert all(versions[name] == 0 for name in hidden), (
    "A write through the data attribute or through NumPy is not counted."
)
assert not any(math.isclose(grads[name], grads["no write"]) for name in hidden), (
    "After a write that was not counted, backward returns a wrong gradient."
)
