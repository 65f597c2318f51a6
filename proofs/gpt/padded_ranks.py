# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Make DDP's gradient exact when the batches have different numbers of real tokens."""

from contextlib import nullcontext

import torch
import torch.distributed as dist
from _gpt import CONTEXT, GPT, get_batch, loss_of
from _two_ranks import on_two_ranks
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook
from torch.nn.parallel import DistributedDataParallel

PADDING = -100  # the target that cross_entropy ignores


def usual(ddp, batches):
    for tokens, targets in batches:
        (loss_of(ddp, tokens, targets) / len(batches)).backward()


def mended(ddp, batches):
    counts = [(targets != PADDING).sum() for _, targets in batches]
    total = sum(counts)
    dist.all_reduce(total)
    for index, (tokens, targets) in enumerate(batches):
        weight = dist.get_world_size() * counts[index] / total  # DDP will divide
        with nullcontext() if index == len(batches) - 1 else ddp.no_sync():
            (weight * loss_of(ddp, tokens, targets)).backward()


def work(rank):
    torch.manual_seed(0)
    model, (tokens, targets) = GPT(), get_batch(8)
    lengths = torch.tensor([64, 60, 40, 32, 16, 12, 6, 4])
    targets[torch.arange(CONTEXT) >= lengths[:, None]] = PADDING

    def gradient():
        flat = torch.cat([p.grad.flatten() for p in model.parameters()])
        model.zero_grad()
        return flat

    def send(group, bucket):
        sent.append(bucket.buffer().numel())
        return allreduce_hook(group, bucket)

    loss_of(model, tokens, targets).backward()
    wanted, rows, sent = gradient(), {}, []
    ddp = DistributedDataParallel(model)
    ddp.register_comm_hook(None, send)
    batches = list(zip(tokens.chunk(4), targets.chunk(4), strict=True))
    for step in (usual, mended):
        sent.clear()
        step(ddp, batches[2 * rank : 2 * rank + 2])
        error = ((gradient() - wanted).norm() / wanted.norm()).item()
        rows[step.__name__] = {"error": error, "times": sum(sent) / len(wanted)}
    return rows


if __name__ == "__main__":
    measured, _ = on_two_ranks(work)
    for name, row in measured.items():
        print(
            f"{name:7} relative error: {row['error']:.1e},"
            f" all-reduces of each gradient: {row['times']:.0f}"
        )

    assert measured["usual"]["error"] > 0.05, "The mean of the means is over 5% off."
    assert measured["mended"]["error"] < 1e-4, (
        "Weighted by their real tokens, the batches give the gradient of one process."
    )
    assert (measured["usual"]["times"], measured["mended"]["times"]) == (2, 1), (
        "With no_sync, each gradient is all-reduced once a step, not once a batch."
    )
