"""Seed, do something that looks harmless, then draw the same three numbers."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn
from torch.utils.data import DataLoader

x = torch.ones(8)
actions = {
    "nothing": lambda: None,
    "x + x": lambda: x + x,
    "build a layer": lambda: nn.Linear(8, 8),
    "dropout, training": lambda: nn.Dropout().train()(x),
    "dropout, evaluating": lambda: nn.Dropout().eval()(x),
    "read an unshuffled loader": lambda: list(DataLoader(x)),
    "the same, own generator": lambda: list(DataLoader(x, generator=torch.Generator())),
}
torch.manual_seed(0)
expected = torch.rand(3)

same = {}
for name, action in actions.items():
    torch.manual_seed(0)
    action()
    draws = torch.rand(3)
    same[name] = torch.equal(draws, expected)
    digits = " ".join(f"{draw:.3f}" for draw in draws)
    print(f"{name:28}{digits}   {'same' if same[name] else 'changed'}")
measured = {"same": same}

assert same["nothing"] and same["x + x"] and same["dropout, evaluating"], (
    "The same seed gives the same numbers if nothing has drawn in between."
)
assert not same["build a layer"] and not same["dropout, training"], (
    "Building a layer or running dropout changes the numbers that come after."
)
assert not same["read an unshuffled loader"] and same["the same, own generator"], (
    "Even an unshuffled loader changes them, unless it has its own generator."
)
