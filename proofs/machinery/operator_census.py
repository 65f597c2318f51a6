# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6", "PyYAML==6.0.5"]
# [tool.proofbook]
# timed = false
# ///
"""Count the operators, and sort them by the kind of kernel that they have."""

from collections import Counter
from pathlib import Path

import torch
import torchgen
from torchgen.yaml_utils import YamlLoader
from yaml import load

home = Path(torchgen.__file__).parent / "packaged"
declared = load((home / "ATen/native/native_functions.yaml").read_bytes(), YamlLoader)
derivatives = load((home / "autograd/derivatives.yaml").read_bytes(), YamlLoader)


def kind(name):
    """Ask the running dispatcher which sort of kernel an operator has."""
    for key in [
        "ImplicitAutograd",
        "ExplicitAutograd",
        "ExplicitAutogradNonFunctional",
    ]:
        if torch._C._dispatch_has_kernel_for_dispatch_key(name, "Composite" + key):
            return key[:8].lower()
    return "backend"


names = ["aten::" + entry["func"].split("(")[0] for entry in declared]
structured = {
    name
    for name, entry in zip(names, declared, strict=True)
    if entry.get("structured") or "structured_delegate" in entry
}
kinds = Counter("structured" if name in structured else kind(name) for name in names)
live = [name for name in torch._C._dispatch_get_all_op_names() if name[:6] == "aten::"]
measured = {
    "declared": len(declared),
    "live": len(live),
    "derivatives": len(derivatives),
    "kinds": dict(kinds),
}
print(f"{len(live):6,} ATen operators in the running dispatcher")
print(f"{len(derivatives):6,} entries in derivatives.yaml")
print(f"{len(declared):6,} entries in native_functions.yaml")

assert len(live) > len(declared) > 2000, (
    "Over two thousand operators are declared, and the dispatcher holds more."
)
assert len(derivatives) < len(declared) / 2, (
    "There are fewer than half as many derivative entries as declarations."
)
assert kinds["implicit"] + kinds["explicit"] > len(declared) / 3, (
    "Over a third of the declared operators have a composite kernel."
)
assert kind("aten::linear") == "implicit", "linear is an implicit composite."
