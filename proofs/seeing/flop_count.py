# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""List the matrix products of one training step, and count their arithmetic."""

import torch
from torch import nn
from torch.nn.functional import scaled_dot_product_attention
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
products = []


class ListProducts(TorchDispatchMode):
    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        if op in (torch.ops.aten.mm.default, torch.ops.aten.addmm.default):
            (m, k), (_, n) = args[-2].shape, args[-1].shape
            products.append(2 * m * k * n)
            print(f"{op!s:<19} {m:3} x {k:3} by {k:3} x {n:3} {products[-1]:>12,}")
        return op(*args, **(kwargs or {}))


def count(work):
    with FlopCounterMode(display=False) as counter:
        work()
    return counter.get_total_flops()


with ListProducts():
    model(x).sum().backward()

q = torch.randn(1, 4, 128, 32)
measured = {
    "forward": count(lambda: model(x)),
    "step": count(lambda: model(x).sum().backward()),
    "step_with_x": count(lambda: model(x.clone().requires_grad_()).sum().backward()),
    "relu": count(lambda: x.relu()),
    "vector": count(lambda: x @ x[0]),
    "attention": count(lambda: scaled_dot_product_attention(q, q, q)),
    "attention_spelled_out": count(lambda: (q @ q.mT / 32**0.5).softmax(-1) @ q),
}

assert len(products) == 5, "One step of the example runs five matrix products."
assert measured["step"] == sum(products), "The counter adds 2mkn for each product."
assert measured["step_with_x"] == 3 * measured["forward"], (
    "When the input needs a gradient too, a step counts three times its forward pass."
)
assert measured["relu"] == measured["attention"] == 0, (
    "The counter gives zero for ReLU and for the fused attention operator on a CPU."
)
assert measured["vector"] == 0, "It gives zero for a matrix times a vector, too."
