# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["c++"]
# timed = false
# ///
"""Read Inductor's formulas for a normalization, and the loops made from them."""

import re

import torch
from torch._inductor.utils import run_and_get_code


def rms_norm(x, y, dim=1, costly=False):
    h = (x + y).exp() if costly else x + y
    return h * (h.square().mean(dim, keepdim=True) + 1e-6).rsqrt()


def note(groups):
    """Called by Inductor's scheduler, once it has chosen what to fuse."""
    buffers = [node.node for group in groups for node in group.get_nodes()]
    kinds = [type(buffer.data).__name__ for buffer in buffers]
    measured[case] = {"kinds": kinds, "buffers": len(kinds), "nests": len(groups)}
    if case == "rows":
        for buffer, kind in zip(buffers, kinds, strict=True):
            print(f"{buffer.name} = {kind}, {list(buffer.data.ranges)}")
            print(buffer.data.inner_fn_str().strip(), end="\n\n")
    return groups


torch.set_num_threads(1)
torch.manual_seed(0)
torch._inductor.config._post_fusion_custom_pass = note
x, y = torch.randn(2, 1024, 128).unbind()
cases = {"rows": {}, "columns": {"dim": 0}, "costly": {"costly": True}}
measured, codes, same = {}, {}, []
for case, how in cases.items():
    result, (codes[case],) = run_and_get_code(torch.compile(rms_norm), x, y, **how)
    same.append(torch.allclose(result, rms_norm(x, y, **how), atol=1e-5))

for line in codes["rows"].splitlines():
    if loop := re.search(r"for\(\w+ (x\d)=.*?; x\d<\S*\((\d+)", line):
        print(f"{'    ' * int(loop[1][1])}for {loop[1]} < {loop[2]}")

assert all(same), "The values match eager mode."
assert measured["rows"]["kinds"] == ["Reduction", "Pointwise"], (
    "Six operators become two formulas, and x + y is never stored."
)
assert measured["rows"]["nests"] == 1, "Along rows, the two share their outer loop."
assert measured["columns"]["nests"] == 2, "Along columns, they do not."
assert measured["costly"]["buffers"] == 3, "An exp that is used twice is stored."
