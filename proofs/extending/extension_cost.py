# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time one tiny multiply, reached through each of the Python ways in."""

import statistics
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
us, spread = {}, {}
print(f"{'':18} median  middle half of the rounds")
for name in ways:
    low, us[name], high = statistics.quantiles(times[name] for times in rounds)
    spread[name] = [low, high]
    print(f"{name:18} {us[name]:6.1f}  {low:.1f} to {high:.1f} µs")
ratio = {
    name: statistics.median(times[name] / times["function"] for times in rounds)
    for name in ways
    if name != "function"
}

measured = {"us": us, "spread": spread, "ratio": ratio}
assert all(1.2 < times < 25 for times in ratio.values()), (
    "Each way in makes a tiny call between 1.2 and 25 times as slow."
)
assert min(ratio["custom_op"], ratio["TorchDispatchMode"]) > 2, (
    "Going into the dispatcher and back to Python more than doubles a tiny call's cost."
)
