"""Find every element of six tensors by hand, from strides and an offset."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import itertools

import torch

flat = torch.arange(12)  # Each value is its own position in the storage.
a = flat.view(3, 4)
views = {
    "a": a,
    "a.t()": a.t(),
    "a[1]": a[1],
    "a[:, 2]": a[:, 2],
    "a[1:, 1::2]": a[1:, 1::2],
    "a.diagonal()": a.diagonal(),
}


def read_by_hand(t):
    for index in itertools.product(*map(range, t.shape)):
        steps = sum(i * s for i, s in zip(index, t.stride(), strict=True))
        yield flat[t.storage_offset() + steps].item()


measured = {}
print(f"{'':14}{'sizes':9}{'strides':9}{'offset':8}contiguous")
for name, t in views.items():
    sizes, strides, offset = tuple(t.shape), t.stride(), t.storage_offset()
    print(f"{name:14}{sizes!s:9}{strides!s:9}{offset:<8}{t.is_contiguous()}")
    measured[name] = {"strides": list(strides), "offset": offset, "values": t.tolist()}

assert all(list(read_by_hand(t)) == t.flatten().tolist() for t in views.values()), (
    "One formula finds every element of all six tensors in the same storage."
)
assert a.t().stride() == a.stride()[::-1], "Transposing a matrix swaps its strides."
