# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Pack the int8 decoder into one small file, and test it in another process."""

import os
import subprocess
import sys

import torch
from _decoder import Decoder
from _gpt import BLOCKS, CONTEXT, GPT, get_batch
from _int8 import quantize_blocks
from torch.export import Dim, export

READER = """
import torch
step = torch.export.load("step.pt2").module()
for text, cache, expected in torch.load("samples.pt"):
    last = text.shape[1] - 1
    step(text[:, :last], torch.arange(last), cache)
    scores = step(text[:, last:], torch.tensor([last]), cache)
    print(((scores - expected).norm() / expected.norm()).item())
"""

torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)
gpt = GPT()
texts = [get_batch(*size)[0] for size in ((1, 2), (7, 20), (16, CONTEXT))]
samples = [(t, Decoder(gpt).new_cache(len(t)), gpt(t)[:, -1].clone()) for t in texts]
torch.save(samples, "samples.pt")

decoder = Decoder(quantize_blocks(gpt))
batch, length = Dim("batch", max=16), Dim("length", max=CONTEXT)
shapes = ({0: batch, 1: length}, {0: length}, [[{0: batch}] * 2] * BLOCKS)
example = (get_batch(2, 3)[0], torch.arange(3), decoder.new_cache(2))
program = export(decoder, example, dynamic_shapes=shapes)
torch.export.save(program, "first.pt2")
program.example_inputs = None
torch.export.save(program, "step.pt2")

command = [sys.executable, "-I", "-c", READER]
errors = [float(line) for line in subprocess.check_output(command).split()]
measured = {name: os.path.getsize(f"{name}.pt2") for name in ("first", "step")}
print(f"bytes: {measured['first']:,} with the example, {measured['step']:,} without")
print("errors in the other process:", *(f"{error:.2%}" for error in errors))

assert measured["step"] < 800_000 < measured["first"], (
    "The file meets the limit only without its example input."
)
assert len(errors) == 3 and max(errors) < 0.02, (
    "Without our code, it gives the float32 model's scores to within 2%."
)
