"""Rebuild indexing from views and the address formula, and compare with PyTorch."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import random
from collections import Counter

import torch
from torch.utils._python_dispatch import TorchDispatchMode


def make_view(t, index, spare):
    """Apply all but the tensors. `spare` is how many dimensions ... covers."""
    dim, picks = 0, {}
    for item in index:
        if item is ...:
            dim += spare
        elif item is None:
            t, dim = t.unsqueeze(dim), dim + 1
        elif isinstance(item, int):
            t = t.select(dim, item)
        elif isinstance(item, slice):
            start, stop, step = item.indices(t.shape[dim])
            if (start, stop, step) != (0, t.shape[dim], 1):
                t = torch.ops.aten.slice(t, dim, start, stop, step)
            dim += 1
        else:
            is_mask = item.dtype == torch.bool
            for pick in item.nonzero().unbind(1) if is_mask else [item]:
                picks[dim], dim = pick, dim + 1
    return t, picks


def positions(t, picks):
    """Where each element of the result lies in the storage."""
    at = torch.tensor(t.storage_offset())
    for dim, pick in picks.items():
        at = at + pick % t.shape[dim] * t.stride(dim)  # Broadcasts.
    block = range(at.dim())
    for dim in range(t.dim()):
        if dim not in picks:
            at = at.unsqueeze(-1) + torch.arange(t.shape[dim]) * t.stride(dim)
    first = min(picks) if adjacent(picks) else 0
    return at.movedim(list(block), [first + d for d in block])


def adjacent(picks):
    return bool(picks) and max(picks) - min(picks) + 1 == len(picks)


class Log(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.names = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.names.append(op.overloadpacket.__name__)
        return op(*args, **(kwargs or {}))


def random_index(shape):
    index, dim, spare, length = [], 0, 0, random.randint(1, 2)
    while dim < len(shape):
        size, kind, used = shape[dim], random.randrange(9), 1
        if kind == 0:
            item, used = None, 0
        elif kind == 1 and not any(i is ... for i in index):
            item, used = ..., random.randint(0, len(shape) - dim)
            spare = used
        elif kind <= 3:
            item = random.randrange(-size, size)
        elif kind <= 5:
            stop = random.choice([None, -1])
            item = slice(random.randrange(2), stop, random.randint(1, 2))
        elif kind <= 7:
            item = torch.randint(-size, size, random.choice([(length,), (3, 1)]))
        else:
            sizes = torch.Size(shape[dim : dim + random.randint(1, 2)])
            item = (torch.randperm(sizes.numel()) < length).view(sizes)
            used = len(sizes)
        index.append(item)
        dim += used
    return tuple(index), spare


random.seed(0)
torch.manual_seed(0)
kinds, wrong, numpy_differs = Counter(), Counter(), Counter()
for _ in range(2000):
    shape = [random.randint(2, 4) for _ in range(random.randint(1, 5))]
    flat = torch.arange(torch.Size(shape).numel())  # Each value is its own position.
    t = flat.view(shape)
    index, spare = random_index(shape)
    with Log() as theirs:
        real = t[index]
    with Log() as ours:
        view, picks = make_view(t, index, spare)
    at = positions(view, picks)

    names = [n for n in ours.names if n not in ("nonzero", "unbind")]
    names = (names + ["index"] * bool(picks)) or ["alias"]
    wrong["operators"] += names != theirs.names
    wrong["values"] += not torch.equal(real, at)
    wrong["sharing"] += (real._base is flat) == bool(picks)
    kinds["adjacent" if adjacent(picks) else "apart" if picks else "view"] += 1

    plain = tuple(i.numpy() if torch.is_tensor(i) else i for i in index)
    if t.numpy()[plain].tolist() != real.tolist():
        numpy_differs[bool(picks)] += 1

    expected = flat.index_fill(0, at.flatten(), -1)
    t[index] = -1
    wrong["writes"] += not torch.equal(flat, expected)

measured = {**kinds, "total": kinds.total(), "wrong": dict(wrong)}
measured["numpy_differs"] = numpy_differs.total()
print(f"indices tried:              {kinds.total():>6,}")
print(f"  with no tensor:           {kinds['view']:>6,}")
print(f"  tensors side by side:     {kinds['adjacent']:>6,}")
print(f"  tensors apart:            {kinds['apart']:>6,}")
print(f"disagreements with PyTorch: {wrong.total():>6,}")
print(f"results that differ in NumPy:{numpy_differs.total():>5,}")

assert min(kinds[k] for k in ["view", "adjacent", "apart"]) > 100
assert not wrong["operators"], "PyTorch calls the operators that the model predicts."
assert not wrong["values"], "Every result has the model's shape and elements."
assert not wrong["sharing"], (
    "A result is a view exactly when the index has no tensor of indices and no mask."
)
assert not wrong["writes"], "Assignment writes to just the places that reading reads."
assert numpy_differs[True] and not numpy_differs[False], (
    "NumPy agrees on every index without tensors, and differs on some with them."
)
