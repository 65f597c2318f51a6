# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""See which keys a new tensor carries, and which the thread adds or takes away."""

from contextlib import nullcontext

import torch

C = torch._C
KEYS = ["AutocastCPU", "AutogradCPU", "ADInplaceOrView", "BackendSelect", "CPU"]
measured = {}


def look(name, context, **options):
    with context:
        tensor = C._dispatch_keys(torch.ones(3, **options))
        included = C._dispatch_tls_local_include_set()
        excluded = C._dispatch_tls_local_exclude_set()
    sets = {"tensor": tensor, "included": included, "excluded": excluded}
    sets["result"] = (tensor | included) - excluded
    measured[name] = {
        role: [key for key in KEYS if keys.has(getattr(C.DispatchKey, key))]
        for role, keys in sets.items()
    }
    print(f"{name:14}", *measured[name]["result"])


look("plain", nullcontext())
look("requires_grad", nullcontext(), requires_grad=True)
look("no_grad", torch.no_grad())
look("autocast", torch.autocast("cpu"))
look("inference_mode", torch.inference_mode())

plain, autocast = measured["plain"], measured["autocast"]
assert measured["requires_grad"] == measured["no_grad"] == plain, (
    "Neither requires_grad nor no_grad changes any of these keys."
)
assert "AutocastCPU" in plain["tensor"] and "AutocastCPU" in plain["excluded"], (
    "An ordinary tensor carries the autocast key, and the thread excludes it."
)
assert autocast["result"] == ["AutocastCPU", *plain["result"]], (
    "Under autocast, the thread lifts that exclusion."
)
assert "AutogradCPU" not in measured["inference_mode"]["tensor"], (
    "A tensor made in inference mode has no autograd key."
)
