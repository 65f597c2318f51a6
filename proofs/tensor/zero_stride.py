"""Stretch a bias over a batch, and count the bytes that it takes."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch

bias = torch.arange(256.0)
hidden = torch.zeros(64, 256)
tensors = {
    "bias": bias,
    "broadcast": torch.broadcast_tensors(hidden, bias)[1],
    "expand": bias.expand(64, 256),
    "repeat": bias.repeat(64, 1),
    "sum": hidden + bias,
}
measured = {}
print(f"{'':11}{'sizes':11}{'strides':10}{'storage bytes':>13}")
for name, t in tensors.items():
    size = t.untyped_storage().nbytes()
    measured[name] = {"strides": list(t.stride()), "bytes": size}
    print(f"{name:11}{tuple(t.shape)!s:11}{t.stride()!s:10}{size:>13,}")

refusal = ""
try:
    tensors["expand"].add_(1)
except RuntimeError as error:
    refusal = str(error)
print("\nexpand(...).add_(1):", "refused" if refusal else "allowed")

assert measured["broadcast"] == {"strides": [0, 1], "bytes": bias.nbytes}, (
    "Broadcasting gives the new dimension a stride of zero and adds no bytes."
)
assert measured["repeat"]["bytes"] == measured["sum"]["bytes"] == 64 * bias.nbytes, (
    "A repeated tensor and the result of a broadcast sum both store every row."
)
assert "single memory location" in refusal, (
    "PyTorch refuses to add in place to a tensor that was expanded."
)
