# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Which lines need a tensor's values? Try them on a tensor that has none."""

import torch
from torch.utils._python_dispatch import TorchDispatchMode

x, square = torch.empty(8, device="meta"), torch.empty(2, 2, device="meta")
LINES = {
    "x + 1": lambda: x + 1,
    "x.sum()": lambda: x.sum(),
    "x.argmax()": lambda: x.argmax(),
    "torch.where(x > 0, x, 0)": lambda: torch.where(x > 0, x, 0),
    "x.sum().item()": lambda: x.sum().item(),
    "bool(x.sum() > 0)": lambda: bool(x.sum() > 0),
    "x.cpu()": lambda: x.cpu(),
    "x[x > 0]": lambda: x[x > 0],
    "x.nonzero()": lambda: x.nonzero(),
    "x.unique()": lambda: x.unique(),
    "torch.geqrf(square)": lambda: torch.geqrf(square),
    "torch.linalg.inv(square)": lambda: torch.linalg.inv(square),
}
RUNS = "runs"
VALUE = "fails: the result is a value"
SHAPE = "fails: the shape depends on values"
NO_KERNEL = "fails: no meta kernel"


class LastOperator(TorchDispatchMode):
    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.op = op
        return op(*args, **(kwargs or {}))


def verdict(line):
    with LastOperator() as last:
        try:
            line()
        except RuntimeError as error:
            if torch.Tag.dynamic_output_shape in last.op.tags:
                return SHAPE
            if torch.Tag.data_dependent_output in last.op.tags or "no data" in str(
                error
            ):
                return VALUE
            if "Meta kernel" in str(error):
                return NO_KERNEL
            raise
    return RUNS


verdicts = [verdict(line) for line in LINES.values()]
for text, words in zip(LINES, verdicts, strict=True):
    print(f"{text:26} {words}")

try:
    torch.linalg.inv(torch.zeros(2, 2))
    refused = False
except torch.linalg.LinAlgError:
    refused = True

need_values = verdicts.count(VALUE) + verdicts.count(SHAPE)
measured = {"tried": len(verdicts), "need_values": need_values}

assert set(verdicts[:4]) == {RUNS}, "Arithmetic, reductions and where need only shapes."
assert set(verdicts[4:7]) == {VALUE}, (
    "Bringing a result to Python or to the CPU needs values."
)
assert set(verdicts[7:10]) == {SHAPE}, (
    "A result whose shape depends on the data needs values."
)
assert verdicts[10] == NO_KERNEL, "An operator can fail only for want of a meta kernel."
assert verdicts[11] == RUNS and refused, (
    "The inverse runs without values, yet real values decide whether it raises."
)
