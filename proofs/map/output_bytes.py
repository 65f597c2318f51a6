"""Predict the bytes that each step of the forward pass asks for, then watch it ask."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
measured = {"steps": []}


def step(name, function, *args):
    with profile(activities=[ProfilerActivity.CPU], profile_memory=True) as watch:
        result = function(*args)
    asked = sum(event.self_cpu_memory_usage for event in watch.events())
    size = result.numel() * result.element_size()
    print(f"{name:8} {list(result.shape)!s:11} {size:10,} {asked:10,}")
    measured["steps"].append({"name": name, "size": size, "asked": asked})
    return result


print(f"{'step':8} {'result':11} {'predicted':>10} {'allocated':>10}")
weight = step("t", torch.t, model[0].weight)
hidden = step("addmm", torch.addmm, model[0].bias, x, weight)
hidden = step("relu", torch.relu, hidden)
weight = step("t", torch.t, model[2].weight)
output = step("addmm", torch.addmm, model[2].bias, hidden, weight)
loss = step("sum", torch.sum, output)

steps = measured["steps"]
measured["hidden"] = steps[1]["asked"]
measured["transposed"] = steps[0]["size"]
measured["total"] = sum(s["asked"] for s in steps)

assert torch.allclose(loss, model(x).sum()), "These six steps compute the same loss."
assert all(s["asked"] == s["size"] for s in steps if s["name"] != "t"), (
    "A new result takes its number of elements times the size of one element."
)
assert all(s["asked"] == 0 for s in steps if s["name"] == "t"), (
    "A transpose allocates no bytes for its elements."
)
