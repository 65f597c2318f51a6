# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# needs = ["linux"]
# ///
"""Name the CPU function of each operator in the GPT's step, and look for it."""

import mmap
import re
from collections import Counter
from pathlib import Path

import torch
import torchgen
from _gpt import GPT, get_batch, loss_of
from torchgen.yaml_utils import YamlLoader
from yaml import load

file = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
entries = {e["func"].split("(")[0]: e for e in load(file.read_bytes(), YamlLoader)}


def find(name):
    entry = entries[name]
    section = entry.get("dispatch", {})
    lines = {key: section[keys] for keys in section for key in keys.split(", ")}
    prefix = "structured_" if entry.get("structured") else ""
    if "CPU" in lines:
        return "device", prefix + lines["CPU"]
    if "structured_delegate" in entry:
        return "delegate", find(entry["structured_delegate"])[1]
    if "ufunc_inner_loop" in entry:
        return "ufunc", f"structured_ufunc_{name.split('.')[0]}_CPU"
    for key, function in lines.items():
        if key.startswith("Composite") and "Nested" not in key:
            return "composite", function
    if section:
        return "none", "-"
    out = "_out" if re.search(r"\*.*!.*->", entry["func"]) else ""
    return "name", name.split(".")[0] + out


# The names in at::native that the library holds. C++ writes each after its length.
with (Path(torch.__file__).parent / "lib/libtorch_cpu.so").open("rb") as library:
    data = mmap.mmap(library.fileno(), 0, access=mmap.ACCESS_READ)
    symbols = re.findall(rb"_ZN2at6native(\d+)(\w+)", data)
compiled = {text[: int(length)].decode() for length, text in symbols}

torch.manual_seed(0)
torch.set_num_threads(1)
model = GPT()
optimizer = torch.optim.AdamW(model.parameters())
with torch.autograd.profiler.profile() as profile:
    loss_of(model, *get_batch(2)).backward()
    optimizer.step()
# The profiler does not name overloads, so take all of them.
heard = {event.name() for event in profile.kineto_results.events()}
found = {name: find(name) for name in entries if "aten::" + name.split(".")[0] in heard}

shown = ["native_layer_norm", "mul_.Tensor", "add.Tensor", "embedding", "mm.dtype"]
for name in [*shown, "dropout"]:
    print(f"{name:19}{found[name][0]:11}{found[name][1]}")
named = [function for step, function in found.values() if step != "none"]
missing = [function for function in named if function not in compiled]
print(f"\nOverloads: {len(found)}. With a function: {len(named)}.")
print(f"Functions that are not in the library: {len(missing)}", *missing)
measured = {"overloads": len(found), "named": len(named), "missing": len(missing)}
measured["steps"] = Counter(step for step, _ in found.values())

assert not missing, "Every function that the recipe names is in the installed library."
for name, (step, _) in found.items():
    table = torch._C._dispatch_dump_table("aten::" + name)
    row = re.search(r"^CPU: .*/Register([A-Za-z]+)", table, re.M)
    kind = "none" if not row else "CPU" if row[1] == "CPU" else "composite"
    expected = {"none": "none", "composite": "composite", "name": "composite"}
    assert kind == expected.get(step, "CPU"), (
        "The real CPU row holds what the recipe says: a kernel, a composite or nothing."
    )
