"""Ask which operations return a tensor that shares its input's storage."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch

a = torch.arange(12.0).view(3, 4)
results = {
    "a[1:]": a[1:],
    "a[::2]": a[::2],
    "a.t()": a.t(),
    "a.detach()": a.detach(),
    "a[[0, 2]]": a[[0, 2]],
    "a[a > 5]": a[a > 5],
    "a.flip(0)": a.flip(0),
    "a.reshape(12)": a.reshape(12),
    "a.t().reshape(12)": a.t().reshape(12),
    "a.contiguous()": a.contiguous(),
    "a.t().contiguous()": a.t().contiguous(),
    "a.float()": a.float(),
    "a.double()": a.double(),
}
address = a.untyped_storage().data_ptr()
shares = {k: t.untyped_storage().data_ptr() == address for k, t in results.items()}
for name, shared in shares.items():
    print(f"{name:22}{'shares' if shared else 'copies'}")

refusal = ""
try:
    a.t().view(12)
except RuntimeError as error:
    refusal = str(error)
print(f"{'a.t().view(12)':22}{'raises' if refusal else 'works'}")
measured = {"shares": shares}

assert all(shares[k] for k in ["a[1:]", "a[::2]", "a.t()", "a.detach()"]), (
    "Slices, transposes and detached tensors share their input's storage."
)
assert not any(shares[k] for k in ["a[[0, 2]]", "a[a > 5]", "a.flip(0)"]), (
    "Index lists, masks and flips make copies."
)
assert shares["a.reshape(12)"] and not shares["a.t().reshape(12)"], (
    "The same reshape shares before a transpose and copies after it."
)
assert "stride" in refusal, "Where reshape has to copy, view raises an error."
