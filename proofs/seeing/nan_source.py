# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Make a NaN gradient from a finite loss, and ask autograd where it began."""

import warnings
from functools import partial

import torch


def distance(a, b):
    squares = (a - b).square().sum()
    return squares.sqrt()


def report(name, results, incoming):
    handed_on[name] = str(results[0].flatten()[0].item())


a = torch.ones(3, requires_grad=True)
b = torch.ones(3)
loss = distance(a, b)

# Walk the chain of backward nodes, and have each one report what it hands on.
handed_on = {}
node = loss.grad_fn
while node.next_functions:
    node.register_hook(partial(report, node.name()))
    node = node.next_functions[0][0]
loss.backward()
print("loss:", loss.item())
for name, value in handed_on.items():
    print(f"{name:<14} hands on {value}")

blamed = ""
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    try:
        with torch.autograd.detect_anomaly():
            distance(a, b).backward()
    except RuntimeError as error:
        blamed = str(error).split("'")[1]
forward_stack = str(caught[-1].message).splitlines()
line = [text.strip() for text in forward_stack if text.startswith("    ")][-1]
print(f"\ndetect_anomaly blames {blamed}, made by this line:\n    {line}")

measured = {"handed_on": handed_on, "blamed": blamed}
assert loss.isfinite() and a.grad.isnan().all(), "A finite loss has a NaN gradient."
assert handed_on["SqrtBackward0"] == "inf", "The square root hands on an infinity."
assert blamed == "PowBackward0" and "square()" in line, (
    "Anomaly detection names the square, where the infinity became a NaN, and its line."
)
