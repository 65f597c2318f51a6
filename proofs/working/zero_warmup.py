# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Test that a warm-up of no steps leaves the learning rates as they were."""

import torch
from torch.optim.lr_scheduler import CosineAnnealingLR, LinearLR, SequentialLR

STEPS = 20


def rates(make_scheduler):
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1.0)
    scheduler, seen = make_scheduler(optimizer), []
    for _ in range(STEPS):
        seen.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        scheduler.step()
    return torch.tensor(seen, dtype=torch.float64)


def decay(optimizer):
    return CosineAnnealingLR(optimizer, STEPS)


def no_warm_up(optimizer):
    warm_up = LinearLR(optimizer, start_factor=0.01)
    return SequentialLR(optimizer, [warm_up, decay(optimizer)], milestones=[0])


ratios = rates(no_warm_up) / rates(decay)
measured = {"first": ratios[0].item(), "last": ratios[-1].item()}
print(f"share of the intended rate at the first step: {ratios[0]:.3f}")
print(f"share of the intended rate at the last step:  {ratios[-1]:.3f}")
assert (ratios - 1).abs().max() < 1e-9, "A warm-up of no steps changes no rate."
