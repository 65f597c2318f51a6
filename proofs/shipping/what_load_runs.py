# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Save three objects, and see which of them torch.load will open by default."""

import pickle

import torch
from torch.serialization import get_unsafe_globals_in_checkpoint

calls = []


def ring():
    calls.append("ring")


class Doorbell:
    def __reduce__(self):  # tells pickle: to rebuild me, call ring()
        return ring, ()


layer = torch.nn.Linear(128, 256)
objects = {"state dict": layer.state_dict(), "module": layer, "doorbell": Doorbell()}
opened = {}
for name, thing in objects.items():
    torch.save(thing, "file.pt")
    try:
        torch.load("file.pt")
        opened[name] = True
    except pickle.UnpicklingError:
        opened[name] = False
    wants = get_unsafe_globals_in_checkpoint("file.pt")
    print(f"{name:10}", "opened" if opened[name] else "refused, names", *wants)

by_default = len(calls)
torch.load("file.pt", weights_only=False)
print(f"calls of ring: {by_default} by default, {len(calls)} with weights_only=False")

measured = {"opened": opened}
assert opened["state dict"], "A state dict loads with the default settings."
assert not opened["module"], "A whole module is refused."
assert by_default == 0 and len(calls) == 1, (
    "The function named in the file runs only when weights_only is turned off."
)
