# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "psutil==7.2.2", "expecttest==0.3.0"]
# [tool.proofbook]
# timed = false
# ///
"""Open PyTorch's database of test inputs, and write one test for many operators."""

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.opinfo.core import BinaryUfuncInfo, UnaryUfuncInfo

torch.manual_seed(0)
[mul] = [op for op in op_db if op.name == "mul"]
samples = list(mul.sample_inputs("cpu", torch.float32))
print(f"{len(op_db)} entries. The samples for mul:")
for sample in samples:
    print(f"  {list(sample.input.shape)!s:12} times {list(sample.args[0].shape)}")


def on_meta(value):
    return value.to("meta") if isinstance(value, torch.Tensor) else value


def describe(op, sample):
    result = op(sample.input, *sample.args, **sample.kwargs)
    return [(t.shape, t.dtype) for t in torch.utils._pytree.tree_leaves(result)]


# The test: without any data, does an operator predict its shape and dtype?
pointwise = [op for op in op_db if isinstance(op, UnaryUfuncInfo | BinaryUfuncInfo)]
tested, cases, wrong = set(), 0, []
for op in pointwise:
    if op.name.startswith("jiterator"):  # These exist only on a GPU.
        continue
    for dtype in {torch.float32, torch.int64} & op.supported_dtypes("cpu"):
        for sample in op.sample_inputs("cpu", dtype):
            tested.add(op.full_name)
            cases += 1
            if describe(op, sample) != describe(op, sample.transform(on_meta)):
                wrong.append(op.full_name)
print(f"meta against CPU: {len(tested)} entries, {cases:,} cases, {len(wrong)} differ")

# Which entries hold a sample on which a plain softmax gives NaN?
caught = {}
for op in op_db:
    if op.full_name in ("softmax", "torch.ops.aten._safe_softmax.default"):
        tried = op.sample_inputs("cpu", torch.float32)
        nan = [torch.softmax(s.input, *s.args, **s.kwargs).isnan().any() for s in tried]
        name = "softmax" if op.name == "softmax" else "_safe_softmax"
        caught[name] = {"samples": len(nan), "empty": int(sum(nan))}
        print(f"{name}: an empty row in {sum(nan)} of {len(nan)} samples")

measured = {"entries": len(op_db), "mul_samples": len(samples)}
measured |= {"tested": len(tested), "cases": cases, "wrong": len(wrong)}
measured |= {"plain": caught["softmax"], "safe": caught["_safe_softmax"]}
assert len(op_db) > 500, "The database has over five hundred entries."
assert any(s.input.numel() == 0 for s in samples), "One sample for mul is empty."
assert measured["safe"]["empty"] > 0, "The samples for _safe_softmax have empty rows."
assert cases > 1000 and not wrong, (
    "In over a thousand cases, meta and CPU agree on shape and dtype."
)
