# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# needs = ["c++"]
# timeout = 900
# ///
"""Compile the GPT with its norm and GELU written by hand, and with PyTorch's own."""

import torch
from _journey import Mended, WholeBatch, summary, time_in_turns


class ByHand(WholeBatch):
    fused = True


torch.set_num_threads(1)
runs = {"hand": ByHand(), "own": Mended()}
runs |= {"hand_compiled": ByHand(), "own_compiled": Mended()}
for name in ("hand_compiled", "own_compiled"):
    runs[name].model.compile(fullgraph=True)

times = time_in_turns({name: run.step for name, run in runs.items()}, 21)
rows = {name: summary(each) for name, each in times.items()}
losses = torch.tensor([run.losses for run in runs.values()])
drift = (losses - losses[0]).abs().max().item()
print(f"largest difference in the loss over {losses.shape[1]} steps: {drift:.0e}")

measured = {"rows": rows, "drift": drift}
assert drift < 1e-3, "Compiled or not, the model learns alike."
assert 0.8 < rows["hand_compiled"]["ms"] / rows["own_compiled"]["ms"] < 1.25, (
    "Once compiled, the two spellings take the same time, to within a quarter."
)
