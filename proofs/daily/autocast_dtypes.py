"""Follow the dtypes through one step under autocast, then update a weight."""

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
x, labels = torch.randn(64, 128), torch.randint(10, (64,))

with torch.autocast("cpu", dtype=torch.bfloat16):
    linear = model[0](x)
    relu = model[1](linear)
    logits = model[2](relu)
    loss = nn.functional.cross_entropy(logits, labels)
loss.backward()

weight = model[0].weight
tensors = {"x": x, "linear": linear, "relu": relu, "logits": logits, "loss": loss}
tensors |= {"weight": weight, "grad": weight.grad}
dtypes = {name: str(t.dtype).removeprefix("torch.") for name, t in tensors.items()}
for name, dtype in dtypes.items():
    print(f"{name:8}{dtype}")

ends = {}
print("\n1.0 after a hundred updates of 0.001:")
for name in ["float32", "bfloat16"]:
    w = torch.ones((), dtype=getattr(torch, name))
    for _ in range(100):
        w += 0.001
    ends[name] = w.item()
    print(f"{name:10}{ends[name]:.4f}")
measured = {"dtypes": dtypes, "ends": ends}

assert linear.dtype == relu.dtype == logits.dtype == torch.bfloat16, (
    "The linear layers give bfloat16, and ReLU passes it on."
)
assert loss.dtype == weight.dtype == weight.grad.dtype == torch.float32, (
    "The loss, the weights and their gradients are float32."
)
assert ends["bfloat16"] == 1 and abs(ends["float32"] - 1.1) < 1e-3, (
    "Small updates add up in float32 and are all lost in bfloat16."
)
