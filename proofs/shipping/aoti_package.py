# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux", "c++", "ldd"]
# inputs = ["serve.cpp"]
# timeout = 900
# ///
"""Compile the model ahead of time, and run it from a program with no Python."""

import os
import re
import subprocess
import zipfile
from collections import Counter
from pathlib import Path

import torch
from torch import nn
from torch._inductor import aoti_compile_and_package, config
from torch.utils.cpp_extension import include_paths, library_paths

# Skip start-up work that pays only when there are many models to build.
config.cpp.vec_isa_ok = True
config.aot_inductor.precompile_headers = False
config.compile_threads = 1

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10)).eval()
x = torch.randn(64, 128)
aoti_compile_and_package(torch.export.export(model, (x,)), package_path="model.pt2")
x.numpy().tofile("input.bin")
contents = Counter()
for entry in zipfile.ZipFile("model.pt2").infolist():
    contents[Path(entry.filename).suffix or "other"] += entry.file_size
print("package, bytes:", ", ".join(f"{k} {n:,}" for k, n in contents.most_common(3)))

# A wheel keeps headers and libraries in its own folder; conda keeps them outside.
folder = (Path(library_paths()[0]) / "libtorch_cpu.so").resolve().parent
build = ["c++", "-std=c++20", Path(__file__).with_name("serve.cpp"), "-o", "serve"]
build += [f"-I{path}" for path in include_paths()]
build += [f"-L{folder}", f"-Wl,-rpath,{folder}"]
# The package may need libtorch, and cannot find it unless the program has loaded it.
build += ["-Wl,--no-as-needed", "-ltorch", "-ltorch_cpu", "-lc10"]
subprocess.run(build, check=True)
linked = re.findall(r"(\S+) => (/\S+)", subprocess.getoutput("ldd ./serve"))
ours = {n: os.path.getsize(path) for n, path in linked if re.match("lib(torch|c10)", n)}
print("linked from PyTorch:", ", ".join(ours))

os.environ["AOTI_RUNTIME_CHECK_INPUTS"] = "1"
right = subprocess.run(["./serve", "64"], stdout=subprocess.PIPE, text=True, check=True)
wrong = subprocess.run(["./serve", "32"], capture_output=True, text=True)
y = torch.tensor([float(word) for word in right.stdout.split()]).view(64, 10)
difference = (y - model(x)).abs().max().item()
complaint = re.search(r"unmatched dim value.*", wrong.stderr)
print(f"64 rows: largest difference from eager mode {difference:.0e}")
print("32 rows:", complaint and complaint[0])

measured = {
    "weights_mb": sum(p.nbytes for p in model.parameters()) / 1e6,
    "package_mb": os.path.getsize("model.pt2") / 1e6,
    "libraries_mb": sum(ours.values()) / 1e6,
}
assert ".so" in contents, "The package holds a shared library."
assert ours and all("python" not in n for n, _ in linked), (
    "The program links no Python."
)
assert difference < 1e-4, "The C++ program gives the same answer as eager mode."
assert complaint and wrong.returncode, "With checks on, a wrong shape is refused."
assert measured["libraries_mb"] > 10 * measured["package_mb"], (
    "PyTorch's libraries are over ten times the size of this package."
)
