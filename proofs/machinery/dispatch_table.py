# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Print some rows of the dispatcher's table for mul, and compare other operators."""

import re

import torch

KEYS = ["AutocastCPU", "AutogradCPU", "ADInplaceOrView", "BackendSelect", "CPU"]
ROW = re.compile(r"^(\w+): (fallthrough )?registered at .*?([\w.]+):\d+ \[(.*)\]", re.M)


def table(operator):
    rows = ROW.findall(torch._C._dispatch_dump_table("aten::" + operator))
    return {
        key: {"file": file, "kind": "fallthrough" if skip else kind}
        for key, skip, file, kind in rows
    }


mul = table("mul.Tensor")
for key in [*KEYS, "SparseCPU", "Meta", "Python"]:
    print(f"{key:16}{mul[key]['kind']:17}{mul[key]['file']}")

operators = ["mul.Tensor", "mul_.Tensor", "addmm", "linear", "randn"]
tables = {name: table(name) for name in operators}
kinds = {name: [rows[key]["kind"] for key in KEYS] for name, rows in tables.items()}
measured = {"rows": len(mul), "keys": KEYS, "kinds": kinds}

assert len({mul[key]["file"] for key in ["AutogradCPU", "CPU", "Meta"]}) == 3, (
    "The autograd, CPU and meta kernels of mul come from three different files."
)
assert (kinds["addmm"][0], kinds["mul.Tensor"][0]) == ("kernel", "fallthrough"), (
    "Autocast has a kernel for addmm, and lets mul fall through."
)
assert [key for key in KEYS if mul[key]["kind"] != "fallthrough"] == [
    "AutogradCPU",
    "CPU",
], "Of the first five rows, only autograd and the CPU have work to do for mul."
assert tables["linear"]["AutogradCPU"] == tables["linear"]["CPU"], (
    "For linear, the same kernel fills the autograd row and the CPU row."
)
assert tables["randn"]["BackendSelect"]["kind"] == "kernel", (
    "randn, which has no tensor argument, has a kernel that selects the backend."
)
