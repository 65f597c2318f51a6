# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux"]
# ///
"""Give a layer the wrong shape, and read the C++ half of the traceback."""

import os
import re

# PyTorch reads these once, so they are set before it is imported.
os.environ["TORCH_SHOW_CPP_STACKTRACES"] = "1"
os.environ["TORCH_DISABLE_ADDR2LINE"] = "1"

import torch
from torch import nn

model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
try:
    model(torch.randn(64, 100))
except RuntimeError as error:
    message, *trace = str(error).splitlines()

# A frame reads "#9 name(argument types) from library". Keep PyTorch's named frames.
lines = [line for line in trace if re.match(r"#\d+ .* from .*/libtorch", line)]
names = [line.split()[1].split("(")[0] for line in lines]
frames = [name for name in names if name.startswith("at::")]
print(message)
print(*frames, sep="\n")

measured = {"frames": frames, "all_frames": sum(line[:1] == "#" for line in trace)}
assert frames[0] == "at::meta::structured_addmm::meta", (
    "The error comes from the shape check of addmm, before any arithmetic."
)
assert frames.index("at::_ops::addmm::call") < frames.index("at::native::linear"), (
    "addmm was called by the C++ body of linear."
)
