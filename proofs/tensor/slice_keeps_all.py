"""Keep ten elements out of a million, as a slice and as a copy."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import io

import torch


def weigh(tensor):
    file = io.BytesIO()
    torch.save(tensor, file)
    return {
        "nbytes": tensor.nbytes,
        "storage": tensor.untyped_storage().nbytes(),
        "file": len(file.getvalue()),
    }


big = torch.zeros(1_000_000)
kept = {"slice": big[:10], "contiguous": big[:10].contiguous()}
kept["clone"] = big[:10].clone()
del big

measured = {name: weigh(tensor) for name, tensor in kept.items()}

file = io.BytesIO()
torch.save(kept, file)
file.seek(0)
loaded = torch.load(file)
loaded["slice"].fill_(7)
print("saved together, loaded, then slice.fill_(7):")
for name, tensor in loaded.items():
    print(f"{name:12}{tensor[:3].tolist()}")

assert measured["slice"]["storage"] == 4 * 1_000_000, (
    "A slice keeps the whole storage alive after the original tensor is deleted."
)
assert measured["slice"]["file"] > 1000 * measured["clone"]["file"], (
    "The slice's file is over a thousand times the size of its clone's."
)
assert measured["contiguous"]["storage"] == measured["slice"]["storage"], (
    "Asking for a contiguous tensor does not shrink this slice's storage."
)
assert loaded["contiguous"][0] == 7 and loaded["clone"][0] == 0, (
    "Views that are saved in one file share their storage again after loading."
)
