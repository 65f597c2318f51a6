# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# ///
"""Run PyTorch's own generator, and find THPVariable_randn in what it writes."""

import re
import tempfile
import textwrap
from pathlib import Path

import torch
import torchgen
from torchgen.packaged.autograd.gen_autograd import gen_autograd, gen_autograd_python
from torchgen.selective_build.selector import SelectiveBuilder

home = Path(torchgen.__file__).parent / "packaged"
native, autograd = home / "ATen/native", home / "autograd"
inputs = [native / "native_functions.yaml", autograd / "derivatives.yaml"]
with tempfile.TemporaryDirectory() as out:
    paths = [str(inputs[0]), str(native / "tags.yaml"), out, str(autograd)]
    gen_autograd_python(*paths)
    gen_autograd(*paths, SelectiveBuilder.get_nop_selector())
    # The "Everything" files repeat the numbered ones, to make searching easy.
    written = [p for p in Path(out).glob("*.*") if "Everything" not in p.name]
    files = {path.name: path.read_text("utf-8") for path in sorted(written)}

lines = {name: text.count("\n") for name, text in files.items()}
lines_in = sum(path.read_bytes().count(b"\n") for path in inputs)
lines_out = sum(lines.values())
print(f"{lines_in:,} lines of YAML in, {lines_out:,} lines of C++ out\n")

function = re.compile(r"^static [^\n]* THPVariable_randn\([^;\n]*\n.*?^}", re.M | re.S)
[(file, code)] = [(n, m[0]) for n, t in files.items() if (m := function.search(t))]
start = files[file][: files[file].index(code)].count("\n") + 1
print(f"{file}, from line {start}, shortened:")
head, _, cases = code.partition("  switch")
plain_case = cases.partition("case 1: {")[2].partition("} else")[0]
steps = r"THPVariable_randn|Parser|\"randn|parse\(|torch_function|auto d|gil|return"
for line in head.splitlines() + textwrap.dedent(plain_case).splitlines():
    if re.search(steps, line):
        print(line if len(line) <= 72 else line[:69] + "...")

# Is this the code that was compiled? Look for two traces of it in the real thing.
binary = next(Path(torch.__file__).parent.glob("lib/*torch_python.*")).read_bytes()
signatures = re.findall(r'"(randn\(.*)"', code)
table = torch._C._dispatch_dump_table("aten::mul.Tensor")
cited, number = re.search(r"AutogradCPU: .*?(\w+\.cpp):(\d+)", table).groups()
ours = files[cited].splitlines()[int(number) - 1]
print(f"\nThe dispatcher cites {cited}:{number}. In our copy:\n{ours}")

measured = {"lines_in": lines_in, "lines_out": lines_out, "lines": lines}
measured |= {"file": file, "line": start, "randn_lines": code.count("\n") + 1}
assert "torch::randn_symint" in code, "The generator writes THPVariable_randn."
assert lines_out > 10 * lines_in, "It writes over ten times as many lines as it reads."
assert signatures and all(text.encode() in binary for text in signatures), (
    "The signatures in the new function are in the installed binary, byte for byte."
)
assert ours.startswith("TORCH_LIBRARY_IMPL(aten, Autograd,"), (
    "The line that the installed dispatcher cites is the right line in our copy."
)
