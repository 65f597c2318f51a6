# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# ///
"""Generate the autograd kernel of mul from its entry in derivatives.yaml."""

import re
from pathlib import Path

import torchgen
from torchgen.api.autograd import match_differentiability_info
from torchgen.gen import parse_native_yaml
from torchgen.packaged.autograd.gen_variable_type import emit_body
from torchgen.packaged.autograd.load_derivatives import load_derivatives

home = Path(torchgen.__file__).parent / "packaged"
paths = [str(home / "ATen/native" / n) for n in ["native_functions.yaml", "tags.yaml"]]
formulas = home / "autograd/derivatives.yaml"
print(re.search(r"- name: mul\.Tensor.*\n.*\n.*\n", formulas.read_text("utf-8"))[0])

functions = parse_native_yaml(*paths).native_functions
derivatives, _ = load_derivatives(str(formulas), *paths)
matched = match_differentiability_info(functions, derivatives)
[mul] = [f for f in matched if str(f.func.func.name) == "mul.Tensor"]
code = "\n".join(emit_body(mul, "Default"))

# Leave out the debugging checks and forward-mode differentiation.
steps = r"compute_requires_grad|if \(_any_req|grad_fn =|edges|Saved|redispatch|history"
for line in code.splitlines():
    if re.search(steps, line):
        print(line.replace("[[maybe_unused]] ", "").replace("return at", "at").rstrip())

measured = {"lines": code.count("\n") + 1}
order = [code.index(step) for step in ["SavedVariable", "redispatch", "set_history"]]
assert order == sorted(order), (
    "The kernel saves its inputs, passes the call on, and then marks the result."
)
assert "ks & c10::after_autograd_keyset" in code, (
    "It passes the call on with only the keys that come after autograd."
)
