# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Save an exported model, and run it in a process that never saw its class."""

import subprocess
import sys
import zipfile

import torch
from torch import nn
from torch.export import Dim, export

READER = """
import torch
model = torch.export.load("model.pt2").module()
torch.save(model(torch.load("input.pt")).detach(), "output.pt")
"""


class Classifier(nn.Module):
    def __init__(self):
        super().__init__()
        self.hidden, self.out = nn.Linear(128, 256), nn.Linear(256, 10)

    def forward(self, x):
        return self.out(self.hidden(x).relu())


torch.manual_seed(0)
model, example, x = Classifier().eval(), torch.randn(64, 128), torch.randn(7, 128)
program = export(model, (example,), dynamic_shapes=({0: Dim("batch")},))
torch.export.save(program, "model.pt2")
torch.save(x, "input.pt")
subprocess.run([sys.executable, "-c", READER], check=True)
y = torch.load("output.pt")

archive = zipfile.ZipFile("model.pt2")
for entry in archive.infolist():
    if "/data/" in entry.filename or "/models/" in entry.filename:
        print(f"{entry.file_size:8,} {entry.filename.removeprefix('model/')}")
print("the other process returned shape", list(y.shape))
graph = archive.read("model/models/model.json")
(sample,) = torch.load(archive.open("model/data/sample_inputs/model.pt"))[0]

measured = {"example_bytes": sample.nbytes}
assert torch.allclose(y, model(x), atol=1e-5), (
    "A process without the class gets the same answer, at a new batch size."
)
assert b"aten.linear" in graph, "The graph is stored as text that names its operators."
assert sample.equal(example), "The example input is stored in the file."
assert b"another_process.py" in graph, "The name of the source file is stored too."
