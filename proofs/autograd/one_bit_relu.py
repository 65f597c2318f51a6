"""Make a stack of frozen layers keep one bit for each output of a ReLU."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import numpy as np
import torch
from torch import nn
from torch.autograd.graph import saved_tensors_hooks
from torch.multiprocessing.reductions import StorageWeakRef

kept = []


def to_bits(result):
    bits = np.packbits((result.detach() > 0).numpy())
    kept.append(bits.nbytes)
    return bits, result.shape, result.dtype


def from_bits(packed):
    bits, shape, dtype = packed
    mask = np.unpackbits(bits, count=shape.numel())
    return torch.from_numpy(mask).view(shape).to(dtype)


class ThriftyReLU(nn.Module):
    def forward(self, x):
        with saved_tensors_hooks(to_bits, from_bits):
            return x.relu()


def step(relu, frozen):
    torch.manual_seed(0)
    kept.clear()
    outputs = []
    prompt = x = torch.randn(64, 256, requires_grad=True)
    for _ in range(8):
        x = relu(nn.Linear(256, 256).requires_grad_(not frozen)(x))
        outputs.append((StorageWeakRef(x.untyped_storage()), x.nbytes))
    loss = x.sum()
    del x
    alive = sum(size for ref, size in outputs if not ref.expired())
    loss.backward()
    return alive + sum(kept), prompt.grad


torch.set_num_threads(1)
measured, same = {}, []
print(f"{'bytes kept':12}{'nn.ReLU':>12}{'ThriftyReLU':>14}")
for name, frozen in [("frozen", True), ("trained", False)]:
    plain, true = step(nn.ReLU(), frozen)
    thrifty, grad = step(ThriftyReLU(), frozen)
    same.append(torch.equal(grad, true) and bool(true.any()))
    measured[name] = {"plain": plain, "thrifty": thrifty}
    print(f"{name:12}{plain:>12,}{thrifty:>14,}")

assert all(same), "The gradient is exactly the same."
assert measured["frozen"]["plain"] == 32 * measured["frozen"]["thrifty"], (
    "Between frozen layers, one bit is kept in place of thirty-two."
)
assert measured["trained"]["thrifty"] > 0.9 * measured["trained"]["plain"], (
    "Between trained layers, less than a tenth is gained."
)
