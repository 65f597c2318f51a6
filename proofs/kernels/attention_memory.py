# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""What two kernels for the same attention keep for the backward pass."""

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

torch.manual_seed(0)


def attend(backend, q, k, v):
    """The result, and the bytes and the shapes of all that autograd saves."""
    saved, shapes = {}, []

    def note(tensor):
        storage = tensor.untyped_storage()
        saved[storage.data_ptr()] = storage.nbytes()
        shapes.append(tuple(tensor.shape[-2:]))
        return tensor

    hooks = torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor)
    with sdpa_kernel(backend), hooks:
        result = scaled_dot_product_attention(q, k, v)
    return result, sum(saved.values()), shapes


measured = {"lengths": [256, 512, 1024, 2048], "math_mb": [], "flash_mb": []}
agree = []
for length in measured["lengths"]:
    qkv = [torch.randn(1, 1, length, 32, requires_grad=True) for _ in range(3)]
    plain, plain_bytes, plain_shapes = attend(SDPBackend.MATH, *qkv)
    flash, flash_bytes, flash_shapes = attend(SDPBackend.FLASH_ATTENTION, *qkv)
    agree.append(torch.allclose(plain, flash, atol=1e-5))
    measured["math_mb"].append(plain_bytes / 1e6)
    measured["flash_mb"].append(flash_bytes / 1e6)

print("math: ", *plain_shapes)
print("flash:", *flash_shapes)

math_mb, flash_mb = measured["math_mb"], measured["flash_mb"]
assert all(agree), "The two kernels give the same result, up to rounding."
assert (length, length) in set(plain_shapes) - set(flash_shapes), (
    "The math kernel saves the square, and the flash kernel does not."
)
assert math_mb[-1] > 3 * math_mb[-2], (
    "Doubling the length more than triples what the math kernel saves."
)
assert 1.9 < flash_mb[-1] / flash_mb[-2] < 2.1, (
    "Doubling the length doubles what the flash kernel saves."
)
