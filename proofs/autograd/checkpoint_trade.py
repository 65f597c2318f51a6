"""Follow the live activations of sixteen layers, with and without checkpoints."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
from functools import partial

import torch
from torch import nn
from torch.multiprocessing.reductions import StorageWeakRef
from torch.utils.checkpoint import checkpoint


def train_step(run_segment, length=4):
    torch.manual_seed(0)
    outputs, live = [], []
    linears = [nn.Linear(256, 256) for _ in range(16)]

    def count(_=None):
        live.append(sum(size for ref, size in outputs if not ref.expired()))

    def segment(linears, x):
        for linear in linears:
            x = linear(x).relu()
            outputs.append((StorageWeakRef(x.untyped_storage()), x.nbytes))
            count()
        return x

    for linear in linears:
        linear.weight.register_post_accumulate_grad_hook(count)
    x = torch.randn(256, 256)
    for start in range(0, 16, length):
        x = run_segment(segment, linears[start : start + length], x)
    loss = x.sum()
    del x
    loss.backward()
    mib = [size / 2**20 for size in live]
    run = {"mib": mib, "peak": max(mib), "layers": len(outputs)}
    return run, linears[0].weight.grad


torch.set_num_threads(1)
# An early stop would leave each replay before its last output had been counted.
replayed = partial(checkpoint, use_reentrant=False, early_stop=False)
plain, plain_grad = train_step(lambda segment, *args: segment(*args))
thrifty, grad = train_step(replayed)
measured = {"plain": plain, "checkpointed": thrifty}
print(f"{'':14}{'peak MiB':>9}{'layers run':>12}")
for name, run in measured.items():
    print(f"{name:14}{run['peak']:>9.2f}{run['layers']:>12}")
peaks = {16 // n: train_step(replayed, n)[0]["peak"] for n in [16, 8, 4, 2, 1]}
measured["segments"] = peaks

assert thrifty["peak"] <= plain["peak"] / 2, (
    "Four checkpointed segments at least halve the peak of live activations."
)
assert thrifty["layers"] == 2 * plain["layers"], "Every layer runs forward twice."
assert torch.equal(grad, plain_grad) and grad.any(), (
    "The gradient that reaches the first layer is the same."
)
assert min(peaks, key=peaks.get) == 4 and peaks[1] == peaks[16] == plain["peak"], (
    "Four segments give the lowest peak. One segment, or one for each layer, gains "
    "nothing."
)
