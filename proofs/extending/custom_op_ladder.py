# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Wrap NumPy code as an operator, and see what each registration makes work."""

import torch
from torch import Tensor
from torch.library import custom_op, opcheck


@custom_op("book::cube", mutates_args=())
def cube(x: Tensor) -> Tensor:
    return torch.from_numpy(x.numpy(force=True) ** 3)


@custom_op("book::careless", mutates_args=())
def careless(x: Tensor) -> Tensor:
    x.numpy()[:] **= 3  # a write that the schema does not declare
    return x.clone()


def works(attempt):
    torch.compiler.reset()
    try:
        attempt(torch.ones(3, requires_grad=True))
    except RuntimeError:
        return False
    return True


def rung(name):
    compiled = torch.compile(lambda x: cube(x), backend="aot_eager", fullgraph=True)
    measured[name] = row = {
        "call": works(cube),
        "compile": works(lambda x: compiled(x.detach())),
        "backward": works(lambda x: cube(x).sum().backward()),
    }
    print(f"{name:18}", *(f"{key}={value!s:5}" for key, value in row.items()))
    return list(row.values())


measured = {}
print(torch.ops.book.cube.default._schema)
bare = rung("custom_op")
cube.register_fake(lambda x: torch.empty_like(x))
with_fake = rung("register_fake")
cube.register_autograd(
    lambda ctx, grad: grad * 3 * ctx.saved_tensors[0] ** 2,
    setup_context=lambda ctx, inputs, output: ctx.save_for_backward(*inputs),
)
complete = rung("register_autograd")

report = opcheck(cube, (torch.randn(3, requires_grad=True),))
print("opcheck on cube:", *(f"{k}: {v}" for k, v in report.items()), sep="\n  ")
lie = opcheck(
    careless, (torch.rand(3),), test_utils="test_schema", raise_exception=False
)
print("opcheck on careless:\n ", lie["test_schema"])

assert bare == [True, False, False], "With only a kernel, only the plain call works."
assert with_fake == [True, True, False], "A fake kernel lets the operator be compiled."
assert all(complete), "A registered derivative makes backward work too."
assert "mutated" in str(lie["test_schema"]), "opcheck catches an undeclared write."
