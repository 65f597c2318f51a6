"""The small program that this book is about."""
# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///

import torch
from torch import nn

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
loss = model(x).sum()
loss.backward()

print(f"loss = {loss.item():.2f}")
for name, p in model.named_parameters():
    print(f"{name:9} shape {list(p.shape)!s:11} grad {list(p.grad.shape)}")
print("2.bias.grad =", [round(g) for g in model[2].bias.grad.tolist()])

measured = {
    "torch": torch.__version__.split("+")[0],
    "loss": loss.item(),
    "parameters": sum(p.numel() for p in model.parameters()),
    "tensors": len(list(model.parameters())),
    "shapes": {
        "x": list(x.shape),
        "hidden": list(model[0](x).shape),
        "output": list(model(x).shape),
    },
}

assert all(p.grad.shape == p.shape for p in model.parameters()), (
    "Every parameter gets a gradient of its own shape."
)
assert (model[2].bias.grad == len(x)).all(), (
    "The gradient of the last bias is the batch size, in every element."
)
