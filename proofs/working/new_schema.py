# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# ///
"""Declare an operator that does not exist, and see what the generator makes of it."""

import textwrap

from torchgen.api.types import CppSignatureGroup, DispatcherSignature
from torchgen.context import native_function_manager
from torchgen.dest import compute_native_function_declaration
from torchgen.gen import parse_native_yaml_struct
from torchgen.model import DispatchKey, FunctionSchema

entry = {
    "func": "soft_clip(Tensor self, float limit=1.0) -> Tensor",
    "variants": "function, method",
    "dispatch": {"CPU": "soft_clip_cpu"},
    "__line__": 1,
}
parsed = parse_native_yaml_struct([entry], valid_tags={"pt2_compliant_tag"})
[function], cpu = parsed.native_functions, parsed.backend_indices[DispatchKey.CPU]
with native_function_manager(function):
    public = CppSignatureGroup.from_native_function
    measured = {
        "function": public(function, method=False).signature.decl(),
        "method": public(function, method=True).signature.decl(),
        "dispatcher": DispatcherSignature.from_schema(function.func).decl(),
        "yours": compute_native_function_declaration(function, cpu)[0],
    }
for role, declaration in measured.items():
    print(f"{role}:", *textwrap.wrap(declaration, 68), sep="\n    ")

refused = ""
try:
    FunctionSchema.parse("soft_clip_(Tensor self, float limit=1.0) -> Tensor")
except AssertionError as error:
    refused = str(error)
print("an in-place form with no write mark:", *textwrap.wrap(refused, 68), sep="\n    ")

assert "double limit=1.0" in measured["function"], (
    "A float in the schema becomes a double in the C++ function."
)
assert "=" not in measured["dispatcher"], "The dispatcher's signature has no defaults."
assert "soft_clip_cpu(" in measured["yours"], "The kernel is declared under your name."
assert refused, "The generator refuses an in-place form with no write mark."
