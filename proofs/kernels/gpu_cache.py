# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["cuda"]
# ///
"""Watch allocated and reserved GPU memory as a tensor comes and goes."""

import torch


def memory(moment):
    allocated = torch.accelerator.memory_allocated() / 2**20
    reserved = torch.accelerator.memory_reserved() / 2**20
    print(f"{moment:18} allocated {allocated:4.0f} MiB, reserved {reserved:4.0f} MiB")
    return {"allocated": allocated, "reserved": reserved}


x = torch.empty(2**26, device="cuda")
alive = memory("with the tensor")
del x
deleted = memory("after del")
torch.accelerator.empty_cache()
emptied = memory("after empty_cache")

measured = {"alive": alive, "deleted": deleted, "emptied": emptied}

assert deleted["allocated"] < alive["allocated"], (
    "Deleting a tensor lowers the amount of allocated memory."
)
assert deleted["reserved"] == alive["reserved"], (
    "Deleting a tensor leaves reserved memory as it was."
)
assert emptied["reserved"] < deleted["reserved"], (
    "Emptying the cache lowers the amount of reserved memory."
)
