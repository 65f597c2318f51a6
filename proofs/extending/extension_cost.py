# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time one tiny multiply, reached through each of the Python ways in."""

import timeit
from contextlib import nullcontext

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode


def square(x: Tensor) -> Tensor:
    return x * x


class Square(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return square(x)


class High(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


class Low(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        return func(*args, **(kwargs or {}))


def microseconds(function, mode):
    with mode():
        return timeit.timeit(lambda: function(x), number=50) / 50 * 1e6


x = torch.ones(1)
operator = torch.library.custom_op("book::square", square, mutates_args=())
ways = {
    "function": (square, nullcontext),
    "autograd.Function": (Square.apply, nullcontext),
    "custom_op": (operator, nullcontext),
    "TorchFunctionMode": (square, High),
    "TorchDispatchMode": (square, Low),
}
# The ways take turns, so that a busy moment falls on all of them alike.
rounds = [{name: microseconds(*way) for name, way in ways.items()} for _ in range(60)]
us = {name: min(times[name] for times in rounds) for name in ways}
for name, cost in us.items():
    print(f"{name:18} {cost:5.1f} µs")

measured = {"us": us}
assert min(us, key=us.get) == "function", "The plain function is the cheapest."
assert min(us["custom_op"], us["TorchDispatchMode"]) > 2 * us["function"], (
    "Going into the dispatcher and back to Python more than doubles a tiny call's cost."
)
