# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Capture a branch on a tensor's value in three ways, then take the other side."""

import warnings

import torch
from torch.export import export
from torch.fx.experimental.symbolic_shapes import GuardOnDataDependentSymNode

warnings.simplefilter("ignore")  # jit.trace warns; here we see what it does


class Branch(torch.nn.Module):
    def forward(self, x):
        return x + 1 if x.sum() > 0 else x - 1


class Cond(torch.nn.Module):
    def forward(self, x):
        return torch.cond(x.sum() > 0, lambda x: x + 1, lambda x: x - 1, (x,))


example, other = torch.tensor([1.0]), torch.tensor([-1.0])
ways = {
    "eager": Branch,
    "jit.trace": lambda: torch.jit.trace(Branch(), example),
    "export": lambda: export(Branch(), (example,)).module(),
    "export with cond": lambda: export(Cond(), (example,)).module(),
}
answers = {}
for name, capture in ways.items():
    try:
        answers[name] = capture()(other).item()
    except GuardOnDataDependentSymNode as error:
        answers[name] = type(error).__name__
    print(f"{name:17}", answers[name])

measured = {"eager": answers["eager"], "traced": answers["jit.trace"]}
assert answers["jit.trace"] != answers["eager"], "Tracing gives a wrong answer."
assert isinstance(answers["export"], str), "Export refuses the plain branch."
assert answers["export with cond"] == answers["eager"], "torch.cond keeps both sides."
