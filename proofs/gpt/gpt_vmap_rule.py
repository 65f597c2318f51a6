# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count a NumPy operator's calls in per-example gradients, without and with a rule."""

from collections import Counter

import torch
from _gpt import BATCH, BLOCKS, GPT, get_batch, loss_of
from torch import Tensor
from torch.func import functional_call, grad, vmap
from torch.utils._python_dispatch import TorchDispatchMode


@torch.library.custom_op("book::cube", mutates_args=())
def cube(x: Tensor) -> Tensor:
    shapes.add(tuple(x.shape))
    array = x.numpy(force=True)
    return torch.from_numpy(array * array * array)


def cube_rule(info, in_dims, x):
    return cube(x), in_dims[0]  # the result, and where its batch dimension is


class Cube(torch.autograd.Function):
    generate_vmap_rule = True

    @staticmethod
    def forward(x):
        return cube(x)

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(*inputs)

    @staticmethod
    def backward(ctx, grad):
        return grad * 3 * ctx.saved_tensors[0] ** 2


class Count(TorchDispatchMode):
    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        calls[func.overloadpacket.__name__] += 1
        return func(*args, **(kwargs or {}))


def one_loss(weights, tokens, targets):
    return loss_of(lambda t: functional_call(model, weights, t), tokens[None], targets)


torch.manual_seed(0)
torch.set_num_threads(1)
model, (tokens, targets) = GPT(), get_batch()
weights = {name: p.detach() for name, p in model.named_parameters()}
for block in model.blocks:
    block.mlp[1].forward = lambda x: x**3
wanted = [
    torch.autograd.grad(loss_of(model, a[None], b), model.parameters())
    for a, b in zip(tokens, targets, strict=True)
]
wanted = [torch.stack(each) for each in zip(*wanted, strict=True)]

for block in model.blocks:
    block.mlp[1].forward = Cube.apply  # in place of GELU
per_example = vmap(grad(one_loss), in_dims=(None, 0, 0))
measured = {"predicted": {"loop": BLOCKS * BATCH, "rule": BLOCKS}}
for name in ("loop", "rule"):
    if name == "rule":
        cube.register_vmap(cube_rule)
    calls, shapes = Counter(), set()
    with Count():
        found = per_example(weights, tokens, targets)
    pairs = zip(found.values(), wanted, strict=True)
    measured[name] = row = {
        "cube": calls["cube"],
        "attention": sum(n for op, n in calls.items() if "attention" in op),
        "stack": calls["stack"],
        "all": calls.total(),
        "error": max(((a - b).norm() / b.norm()).item() for a, b in pairs),
    }
    print(f"{name}: the kernel saw", *shapes, f"and the error is {row['error']:.0e}")
measured["bytes"] = sum(g.nbytes for g in found.values())
print(f"the gradients take {measured['bytes']:,} bytes")

loop, rule = measured["loop"], measured["rule"]
assert loop["cube"] == BLOCKS * BATCH, (
    "With no rule, vmap calls the kernel once for each example in each block."
)
assert rule["cube"] == BLOCKS, "With a rule, vmap calls it once in each block."
assert max(loop["error"], rule["error"]) < 1e-4, (
    "Both ways give the gradients of a separate backward pass for each example."
)
