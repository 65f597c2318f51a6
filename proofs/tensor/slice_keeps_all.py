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
print(f"{'bytes':12}{'nbytes':>8}{'storage':>12}{'saved file':>12}")
for name, row in measured.items():
    print(f"{name:12}{row['nbytes']:>8}{row['storage']:>12,}{row['file']:>12,}")

assert measured["slice"]["storage"] == 4 * 1_000_000, (
    "A slice keeps the whole storage alive after the original tensor is deleted."
)
assert measured["slice"]["file"] > 1000 * measured["clone"]["file"], (
    "The slice's file is over a thousand times the size of its clone's."
)
assert measured["contiguous"]["storage"] == measured["slice"]["storage"], (
    "Asking for a contiguous tensor does not shrink this slice's storage."
)
