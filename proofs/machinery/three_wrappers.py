# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# ///
"""Generate the CPU kernels of mul, mul_ and mul with out=, and compare them."""

import re
from pathlib import Path

import torchgen
from torchgen.dest import RegisterDispatchKey
from torchgen.gen import get_grouped_native_functions, parse_native_yaml
from torchgen.model import DispatchKey
from torchgen.selective_build.selector import SelectiveBuilder
from torchgen.utils import Target

native = Path(torchgen.__file__).parent / "packaged/ATen/native"
paths = [str(native / name) for name in ["native_functions.yaml", "tags.yaml"]]
parsed = parse_native_yaml(*paths)
forms = {"mul.Tensor", "mul_.Tensor", "mul.out"}
functions = [f for f in parsed.native_functions if str(f.func.name) in forms]
[group] = get_grouped_native_functions(functions)
generate = RegisterDispatchKey(
    parsed.backend_indices[DispatchKey.CPU],
    Target.ANONYMOUS_DEFINITION,
    SelectiveBuilder.get_nop_selector(),
    rocm=False,
    symint=True,
    class_method_name=None,
    skip_dispatcher_op_registration=False,
)
code = "\n".join(generate(group))

wrappers = dict(re.findall(r"(wrapper_CPU_\w+)\(.*?\{\n(.*?)\n\}", code, re.S))
for name, body in wrappers.items():
    print(name)
    for line in body.splitlines():
        if "proxy_outputs_" not in line:
            print("   ", line)

measured = {"lines": code.count("\n") + 1}
assert len(wrappers) == 3, "The three forms of mul get three generated CPU kernels."
assert all(b.index("op.meta(") < b.index("op.impl(") for b in wrappers.values()), (
    "Each of them calls meta and then impl."
)
assert code.count("final : public at::native::structured_mul_out") == 3, (
    "All three inherit those two functions from the same class."
)
