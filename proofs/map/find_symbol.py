"""Find the C++ function behind torch.randn, and the place where it should be."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0"]
# [tool.proofbook]
# timed = false
# needs = ["linux"]
# ///

import re
from importlib.util import find_spec
from pathlib import Path

site = Path(find_spec("torch").origin).parent.parent

# A compiled file keeps its functions' names, each with its length in front.
binary = (site / "torch/lib/libtorch_python.so").read_bytes()
found = re.finditer(rb"(\d+)(THPVariable_\w+)", binary)
in_binary = {m[2][: int(m[1])].decode() for m in found}

# The hand-written C++ for such functions ships in the package, as templates.
templates = site / "torchgen/packaged/autograd/templates"
text = "".join(p.read_text("utf-8") for p in sorted(templates.glob("*.cpp")))
in_templates = set(re.findall(r"THPVariable_\w+", text))

print(f"{'':21}{'in the binary':15}in the templates")
for name in ["THPVariable_item", "THPVariable_randn"]:
    print(f"{name:21}{(name in in_binary)!s:15}{name in in_templates}")
print(f"{'all such names':21}{len(in_binary):<15,}{len(in_templates):,}")

page = (templates / "python_torch_functions.cpp").read_text("utf-8")
print("\npython_torch_functions.cpp ends:")
for line in [line for line in page.splitlines() if line.strip()][-3:]:
    print("   ", line)

measured = {"in_binary": len(in_binary), "in_templates": len(in_templates)}

assert "THPVariable_randn" in in_binary, "THPVariable_randn is in the binary."
assert "THPVariable_randn" not in in_templates and "THPVariable_item" in in_templates, (
    "The hand-written templates hold THPVariable_item, but not THPVariable_randn."
)
assert len(in_binary) > 5 * len(in_templates), (
    "The binary has over five times as many such names as the templates."
)
