"""Delete a tensor, keep one thing made from it, and see what stays alive."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import gc
import weakref

import torch
from torch.multiprocessing.reductions import StorageWeakRef

gc.disable()  # Whatever is freed below is freed by counting alone.


def survivors(keep):
    h = torch.ones(1000, requires_grad=True) + 1
    y = h.sin()  # The graph saves h for the backward pass.
    wrapper = weakref.ref(y)
    impl = torch._C._WeakTensorRef(y)
    storage = StorageWeakRef(y.untyped_storage())
    saved = StorageWeakRef(h.untyped_storage())
    _kept = keep(y)
    del y, h
    return {
        "object": wrapper() is not None,
        "impl": not impl.expired(),
        "storage": not storage.expired(),
        "graph": not saved.expired(),
    }


ways = {
    "None": lambda y: None,
    "y[:1]": lambda y: y[:1],
    "y[:1], no_grad": torch.no_grad()(lambda y: y[:1]),
    "y.detach()": lambda y: y.detach(),
    "y.data": lambda y: y.data,
    "y[:1].detach()": lambda y: y[:1].detach(),
    "y[:1].clone()": lambda y: y[:1].clone(),
    "y[:1].detach().clone()": lambda y: y[:1].detach().clone(),
}
measured = {name: survivors(keep) for name, keep in ways.items()}
print(f"{'':24}{'object':8}{'TensorImpl':12}{'StorageImpl':13}graph")
for name, row in measured.items():
    a, b, c, d = ("alive" if alive else "-" for alive in row.values())
    print(f"{name:24}{a:8}{b:12}{c:13}{d}")

held = {name: {k for k in row if row[k]} for name, row in measured.items()}
assert not held["None"] and not held["y[:1].detach().clone()"], (
    "With nothing kept, or only a detached clone, all is freed with no collector."
)
assert all(measured["y[:1]"].values()) and all(measured["y[:1], no_grad"].values()), (
    "A slice keeps its base and the base's graph alive, even if made under no_grad."
)
assert held["y.detach()"] == held["y.data"] == held["y[:1].detach()"] == {"storage"}, (
    "A tensor from detach or data keeps the storage alive, and nothing else."
)
assert held["y[:1].clone()"] == {"graph"}, (
    "A clone lets the storage go, but keeps what the graph saved."
)
