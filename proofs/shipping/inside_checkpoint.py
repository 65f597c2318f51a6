# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Open a checkpoint as the zip file that it is, and rebuild a weight by hand."""

import pickletools
import zipfile

import numpy as np
import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
torch.save(model.state_dict(), "model.pt")

archive = zipfile.ZipFile("model.pt")
sizes = {e.filename.removeprefix("model/"): e.file_size for e in archive.infolist()}
for name, size in sizes.items():
    print(f"{size:8,} {name}")
recipe = archive.read("model/data.pkl")
print("the pickle names:")
for opcode, argument, _ in pickletools.genops(recipe):
    if opcode.name == "GLOBAL":
        print(" ", argument.replace(" ", "."))

records = [size for name, size in sizes.items() if name.startswith("data/")]
raw = np.frombuffer(archive.read("model/data/0"), np.float32).reshape(256, 128)
measured = {"pickle": len(recipe), "records": records, "total": sum(records)}
measured["keys"] = list(model.state_dict())

assert records == [p.nbytes for p in model.parameters()], (
    "Each storage has one record, of exactly its size."
)
assert (raw == model[0].weight.detach().numpy()).all(), (
    "A record is the raw numbers, which NumPy can read."
)
assert b"Linear" not in recipe and b"ReLU" not in recipe, (
    "The file does not say which layers the model has."
)
