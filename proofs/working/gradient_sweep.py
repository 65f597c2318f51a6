# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Check the derivative of every one-argument pointwise operator against nudging."""

import re
from pathlib import Path

import torch
import torchgen
from torch.autograd import gradcheck

source = Path(torchgen.__file__).parent / "packaged/autograd/derivatives.yaml"
entries = re.findall(
    r"^- name: (\w+)\(Tensor self\) -> Tensor\n((?:  .*\n)+)",
    source.read_text("utf-8"),
    re.M,
)
passed, failed, exempt = [], [], []
for name, formulas in entries:
    op = getattr(torch.ops.aten, name).default
    if torch.Tag.pointwise not in op.tags or name.endswith("_"):
        continue
    x = torch.tensor([0.2, 0.4, 0.7], dtype=torch.float64)
    x += name == "acosh"  # It is defined only from 1 upwards.
    if not op(x.requires_grad_()).requires_grad:
        exempt.append(re.search(r"non_differentiable|\[False\]", formulas) is not None)
    else:
        (passed if gradcheck(op, x, raise_exception=False) else failed).append(name)
print(f"{len(passed)} pass, {len(failed)} fail, {len(exempt)} have no derivative")

# How good is a nudge? Estimate the slope of sin at 1, with steps of many sizes.
steps, errors = [10 ** (-n / 2) for n in range(2, 25)], {}
for dtype in ["float32", "float64"]:
    x, h = (torch.tensor(v, dtype=getattr(torch, dtype)) for v in (1.0, steps))
    error = (((x + h).sin() - (x - h).sin()) / (2 * h) - x.cos()).abs()
    errors[dtype] = error.tolist()
    print(f"{dtype}: a step of 1e-6 misses the slope by {error[10]:.0e}")

measured = {"passed": len(passed), "exempt": len(exempt), "steps": steps}
measured["errors"] = errors
assert len(passed) > 40 and not failed, "Over forty are checked, and all of them pass."
assert all(exempt), "Those with no derivative are declared to have none."
assert errors["float32"][10] > 1e-3 and errors["float64"][10] < 1e-8, (
    "A step of one millionth gives a good slope in float64 and a bad one in float32."
)
