# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Test attention with an empty row: the old code, three patches, and PyTorch's."""

from functools import partial
from unittest.mock import patch

import torch
from _gpt import CONTEXT, GPT, get_batch, loss_of
from torch._decomp.decompositions import safe_softmax
from torch.nn import functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

torch.set_num_threads(1)
sdpa = F.scaled_dot_product_attention


def failures(attention):
    torch.manual_seed(0)
    q, k, v = torch.randn(3, 1, 1, 3, 4, dtype=torch.float64).unbind()
    mask = torch.tensor([[0, 0, 0], [0, 1, 0], [0, 1, 1]]).bool()
    attend = partial(attention, mask=mask)
    out = attend(q, k, v)
    unpadded = sdpa(*(t[:, :, 1:] for t in (q, k, v)), is_causal=True)
    inputs = [t.clone().requires_grad_() for t in (q, k, v)]
    tests = {
        "real_rows": torch.allclose(out[:, :, 1:], unpadded),
        "empty_row": torch.equal(out[:, :, 0], attend(q, k, v + 1)[:, :, 0]),
        "gradient": torch.autograd.gradcheck(attend, inputs, raise_exception=False),
    }
    return [name for name, passed in tests.items() if not passed]


def old(scores):
    return scores.softmax(-1)


def wipe_output(scores):
    return scores.softmax(-1).nan_to_num()


def finite_mask(scores):
    return scores.clamp(min=torch.finfo(scores.dtype).min).softmax(-1)


def guard_both(scores):
    empty = scores.isneginf().all(-1, keepdim=True)
    return scores.masked_fill(empty, 0).softmax(-1).masked_fill(empty, 0)


def ours(softmax, q, k, v, mask):
    scores = q @ k.mT / q.shape[-1] ** 0.5
    return softmax(scores + torch.where(mask, 0.0, -torch.inf)) @ v


def installed(backend, q, k, v, mask):
    with sdpa_kernel(backend):
        return sdpa(q, k, v, mask)


def gpt_gradient(attention):
    torch.manual_seed(0)
    model, (tokens, targets) = GPT(), get_batch()
    mask = torch.ones(len(tokens), 1, CONTEXT, CONTEXT, dtype=torch.bool).tril()
    mask[0, ..., :8], targets[0, :8] = False, -100

    def attend(q, k, v, is_causal):
        return attention(q, k, v, mask)

    with patch.object(F, "scaled_dot_product_attention", attend):
        loss_of(model, tokens, targets).backward()
    return torch.cat([p.grad.flatten() for p in model.parameters()])


forms = {
    f.__name__: partial(ours, f) for f in (old, wipe_output, finite_mask, guard_both)
}
for backend in (SDPBackend.MATH, SDPBackend.FLASH_ATTENTION):
    forms[backend.name] = partial(installed, backend)
forms["safe_softmax"] = partial(ours, partial(safe_softmax, dim=-1))
failed = {name: failures(attention) for name, attention in forms.items()}
for name, tests in failed.items():
    print(f"{name:17}", f"fails {', '.join(tests)}" if tests else "passes")
reference = gpt_gradient(sdpa)
gap = (gpt_gradient(forms["guard_both"]) - reference).abs().max().item()
finite_gap = (gpt_gradient(forms["finite_mask"]) - reference).abs().max().item()
print(f"on the GPT, patched and installed gradients differ by {gap:.0e}")

measured = {"failed": failed, "gap": gap, "finite_gap": finite_gap}
assert failed["old"] == ["empty_row", "gradient"]
assert failed["finite_mask"] == ["empty_row"] and not failed["guard_both"]
assert failed["wipe_output"] == failed["safe_softmax"] == ["gradient"], (
    "Replacing the NaN after the softmax mends the output, but not the gradient."
)
assert not failed["MATH"] and not failed["FLASH_ATTENTION"], (
    "Both of PyTorch's implementations for the CPU pass the tests."
)
assert gap < 1e-5, "On the padded GPT, our patch gives PyTorch's gradients."
