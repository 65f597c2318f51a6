"""List the tensors that each operator keeps for the backward pass."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch

a = torch.randn(3, 3, requires_grad=True)
b = torch.randn(3, 3, requires_grad=True)
frozen = torch.randn(3, 3)
results = {
    "a + b": a + b,
    "a.sum()": a.sum(),
    "a.sin()": a.sin(),
    "a.exp()": a.exp(),
    "a.relu()": a.relu(),
    "a @ b": a @ b,
    "a @ frozen": a @ frozen,
}


def saved_by(result):
    known = {"a": a, "b": b, "frozen": frozen, "result": result}
    names = {tensor.data_ptr(): name for name, tensor in known.items()}
    node = result.grad_fn
    values = [getattr(node, key) for key in dir(node) if key.startswith("_saved_")]
    tensors = [value for value in values if isinstance(value, torch.Tensor)]
    return sorted(names.get(tensor.data_ptr(), "a copy") for tensor in tensors)


measured = {code: saved_by(result) for code, result in results.items()}
for code, saved in measured.items():
    node = type(results[code].grad_fn).__name__
    print(f"{code:13}{node:16}{', '.join(saved) or '-'}")

assert measured["a + b"] == measured["a.sum()"] == [], "Adding saves no tensor."
assert measured["a.sin()"] == ["a"], "The sine saves its input itself, not a copy."
assert measured["a.exp()"] == measured["a.relu()"] == ["result"], (
    "The exponential and ReLU save their result."
)
assert measured["a @ b"] == ["a", "b"] and measured["a @ frozen"] == ["frozen"], (
    "A matrix product saves a factor only if the other factor needs a gradient."
)
