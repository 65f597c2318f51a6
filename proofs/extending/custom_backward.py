# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Write three backward formulas for x cubed, and let gradcheck judge them."""

import torch
from torch.autograd import gradcheck, gradgradcheck


class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * 3 * x**2


class WrongFactor(Cube):
    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        return grad * 2 * x**2


class SavedSlope(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(3 * x**2)  # made while autograd is not recording
        return x**3

    @staticmethod
    def backward(ctx, grad):
        (slope,) = ctx.saved_tensors
        return grad * slope


torch.manual_seed(0)
x = torch.randn(5, dtype=torch.float64, requires_grad=True)
measured = {}
print(f"{'':12} first  second derivative")
for function in (Cube, WrongFactor, SavedSlope):
    first = gradcheck(function.apply, x, raise_exception=False)
    second = first and gradgradcheck(function.apply, x, raise_exception=False)
    measured[function.__name__] = [first, second]
    print(f"{function.__name__:12} {first!s:6} {second if first else '-'}")
y = Cube.apply(x)
node = y.grad_fn
print("graph:", node.name(), "->", node.next_functions[0][0].name())

assert measured["Cube"] == [True, True], "The right formula passes both checks."
assert not measured["WrongFactor"][0], "gradcheck catches a wrong factor."
assert measured["SavedSlope"] == [True, False], (
    "Saving a value made inside forward breaks only the second derivative."
)
