"""Run batch normalization and dropout under each setting of two switches."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn

torch.manual_seed(0)
x = torch.randn(64, 128) + 5
modes = [torch.enable_grad, torch.no_grad, torch.inference_mode]
measured = {"train": {}, "eval": {}}
print(f"{'':24}{'recorded':10}{'dropped':9}running mean")
for phase, rows in measured.items():
    for mode in modes:
        model = nn.Sequential(nn.BatchNorm1d(128), nn.Dropout(0.5))
        model.train(phase == "train")
        with mode():
            y = model(x)
        recorded = y.grad_fn is not None
        dropped = (y == 0).float().mean().item()
        mean = model[0].running_mean.mean().item()
        rows[mode.__name__] = {"recorded": recorded, "dropped": dropped, "mean": mean}
        print(f"{phase:7}{mode.__name__:17}{recorded!s:10}{dropped:<9.0%}{mean:.2f}")

training, evaluating = (rows.values() for rows in measured.values())
graphs = [row["recorded"] for row in [*training, *evaluating]]
assert graphs == [True, False, False] * 2, (
    "Only the gradient mode decides whether a graph is recorded."
)
assert all(row["dropped"] > 0.4 and row["mean"] > 0.4 for row in training), (
    "In training mode, units drop and statistics move, even with gradients off."
)
assert all(row["dropped"] == row["mean"] == 0 for row in evaluating), (
    "In evaluation mode, nothing drops and the statistics stay as they were."
)
