"""Guard a square root with torch.where, after the fact and before it."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch


def guard_output(x):
    return torch.where(x > 0, x.sqrt(), 0.0)


def guard_input(x):
    safe = torch.where(x > 0, x, 1.0)
    return torch.where(x > 0, safe.sqrt(), 0.0)


measured, values, grads = {}, [], []
for function in [guard_output, guard_input]:
    x = torch.tensor([-1.0, 4.0], requires_grad=True)
    y = function(x)
    y.sum().backward()
    values.append(y.tolist())
    grads.append(x.grad)
    measured[function.__name__] = {"nans": x.grad.isnan().sum().item()}
    print(f"{function.__name__:14}y = {y.tolist()}   gradient = {x.grad.tolist()}")

assert values[0] == values[1] == [0.0, 2.0], "Both give the same finite output."
assert grads[0][0].isnan(), "The branch that was not chosen turns a gradient into NaN."
assert grads[1].tolist() == [0.0, 0.25], "Guarding the input gives the right gradient."
