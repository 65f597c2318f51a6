# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Register one in-place kernel twice, once declaring its write and once not."""

import torch
from torch import Tensor
from torch._dynamo.backends.common import aot_autograd
from torch.library import custom_op


def cube_(x: Tensor) -> None:
    x.detach().numpy()[:] **= 3


honest = custom_op("book::honest", cube_, mutates_args=["x"])
liar = custom_op("book::liar", cube_, mutates_args=())
liar.register_fake(lambda x: None)


def gradient(operator):
    w, x = torch.ones(1, requires_grad=True), torch.tensor([2.0])
    loss = w * x  # saves x, which is the gradient of w
    operator(x)
    loss.backward()
    return w.grad.item()


def program(operator, x):
    y = x + 1
    operator(y)
    return y


def record(graph, inputs):
    calls = [node for node in graph.graph.nodes if node.op == "call_function"]
    row["graph"] = [node.target.__name__.split(".")[0] for node in calls]
    return graph


measured = {}
for name, operator in {"honest": honest, "liar": liar}.items():
    measured[name] = row = {}
    x = torch.ones(1)
    operator(x)
    row["version"] = x._version
    try:
        row["gradient"] = gradient(operator)
    except RuntimeError as error:
        row["gradient"] = str(error).split("has been ")[1].split(":")[0]
    compiled = torch.compile(program, backend=aot_autograd(fw_compiler=record))
    row["eager"] = program(operator, torch.ones(1)).item()
    row["compiled"] = compiled(operator, torch.ones(1)).item()
    print(getattr(torch.ops.book, name).default._schema)
    print("  version after one call:", row["version"])
    print("  gradient of w:", row["gradient"])
    print(f"  eager result: {row['eager']}, compiled result: {row['compiled']}")
    print("  graph:", *row["graph"])

w = torch.tensor([2.0], requires_grad=True)
y = w.clone()
honest(y)
y.backward()
measured["through"] = w.grad.item()
print(f"through the declared write: value {y.item()}, slope {w.grad.item()}")

told, untold = measured["honest"], measured["liar"]
assert told["version"] > 0 and "inplace" in str(told["gradient"]), (
    "A declared write moves the version counter, and backward refuses the stale tensor."
)
assert untold["version"] == 0 and untold["gradient"] == 8, (
    "After an undeclared write, backward uses the overwritten value without an error."
)
assert told["compiled"] == 8 and "auto_functionalized" in told["graph"][1], (
    "The compiler wraps a declared write, and keeps its effect."
)
assert (untold["eager"], untold["compiled"], untold["graph"]) == (8, 2, ["add"]), (
    "The compiler deletes the call whose write is not declared."
)
assert y.item() == 8 and w.grad.item() == 1, (
    "Even a declared write is left out of the gradient of the tensor that it changes."
)
