# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# timed = false
# needs = ["linux", "x86_64", "gdb"]
# ///
"""Stop a multiplication in a debugger, and print the C++ calls that led there."""

import re
import subprocess
import sys

PROGRAM = """
import torch
a = torch.ones(8, requires_grad=True); torch.mul(a, a)
b = torch.ones(8); torch.mul(b, b)
with torch.inference_mode():
    c = torch.ones(8); torch.mul(c, c)
"""
COMMANDS = [
    "set breakpoint pending on",  # The libraries are not loaded yet.
    "break torch::autograd::THPVariable_mul",
    "run",
    "break at::TensorIteratorBase::for_each",
    "continue",
    "backtrace",
]
# The other two multiplications are for an exercise.
COMMANDS += ["disable 2", "continue", "enable 2", "continue", "backtrace"] * 2
gdb = ["gdb", "-batch", "-nx", "-iex", "set auto-load off"]
gdb += ["-iex", "set debuginfod enabled off"]
gdb += [word for command in COMMANDS for word in ("-ex", command)]
gdb += ["--args", sys.executable, "-c", PROGRAM]
session = subprocess.run(gdb, capture_output=True, text=True, check=True)

# A frame reads "#4 address in name<types>(types) () from library". Keep the name.
FRAME = re.compile(r"^#\d+ .*? in (.*) from .*/(libtorch\w+)", re.M)
frames, no_gradient, inference = stacks = [], [], []
for stack, part in zip(stacks, re.split(r"\n(?=#0 )", session.stdout)[1:], strict=True):
    for text, library in FRAME.findall(part):
        name = re.split(r"[<(]", text.replace("(anonymous namespace)::", ""))[0]
        stack.append({"name": name, "library": library})
for number, frame in enumerate(frames):
    print(f"#{number} {frame['name']:50}{frame['library']}")

names = [frame["name"] for frame in frames if "wrap_kernel" not in frame["name"]]
measured = {"frames": frames, "count": len(frames)}
measured |= {"no_gradient": len(no_gradient), "inference": len(inference)}
assert no_gradient == frames
assert not any(re.search("VariableType|redispatch", f["name"]) for f in inference)
assert names[::-1] == [
    "torch::autograd::THPVariable_mul",
    "at::_ops::mul_Tensor::call",
    "torch::autograd::VariableType::mul_Tensor",
    "at::_ops::mul_Tensor::redispatch",
    "at::wrapper_CPU_mul_Tensor",
    "at::native::mul_kernel",
    "at::TensorIteratorBase::for_each",
], "The call passes the binding, the dispatcher, autograd and the CPU kernel, in order."
assert [frame["library"] for frame in frames].count("libtorch_python") == 1, (
    "Only one of these frames is in the library that knows about Python."
)
