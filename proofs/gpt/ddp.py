# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""DDP on two half batches: its gradients, and when it sends them."""

import torch
from _two_ranks import on_two_ranks
from torch import nn
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook
from torch.nn.parallel import DistributedDataParallel


def build(seed):
    torch.manual_seed(seed)
    return nn.Sequential(*(nn.Linear(256, 256) for _ in range(8)))


def batch():
    return torch.randn(64, 256, generator=torch.Generator().manual_seed(0))


def surprises(rank):
    norm = nn.BatchNorm1d(256)
    ddp = DistributedDataParallel(norm)
    ddp(batch() + rank).sum().backward()
    means = [norm.running_mean.clone()]
    ddp.eval()(batch())
    means.append(norm.running_mean)

    layer, error = nn.Linear(256, 1), ""
    layer.unused = nn.Parameter(torch.zeros(1))
    ddp = DistributedDataParallel(layer)
    ddp(batch()).sum().backward()
    try:
        ddp(batch())
    except RuntimeError as raised:
        error = str(raised)
    return means, error


def work(rank):
    model = build(seed=rank)  # on purpose: the ranks start with different weights
    ddp = DistributedDataParallel(model, bucket_cap_mb=0.5)
    events = []
    for index, layer in enumerate(model):
        layer.weight.register_hook(lambda _, index=index: events.append(str(index)))

    def send(group, bucket):
        events.append("send")
        return allreduce_hook(group, bucket)

    def step():
        events.clear()
        ddp.zero_grad()
        ddp(batch().chunk(2)[rank]).square().mean().backward()
        return list(events)

    ddp.register_comm_hook(None, send)
    steps = {"first": step(), "second": step()}
    gradients = [p.grad.clone() for p in model.parameters()]
    with ddp.no_sync():
        steps["no_sync"] = step()
    return steps, gradients, *surprises(rank)


if __name__ == "__main__":
    (steps, zero, means, unused), (_, one, other_means, _) = on_two_ranks(work)
    alone = build(seed=0)
    alone(batch()).square().mean().backward()
    pairs = zip(zero, alone.parameters(), strict=True)
    error = max(((g - p.grad).norm() / p.grad.norm()).item() for g, p in pairs)
    for name, events in steps.items():
        print(f"{name:8}", *events)
    print(f"\nlargest relative difference from one process: {error:.0e}")
    sends = {name: events.count("send") for name, events in steps.items()}
    measured = {"steps": steps, "sends": sends, "tensors": len(zero)}

    assert all(map(torch.equal, zero, one)), "Both ranks hold the same gradients."
    assert error < 1e-4, "They match one process on the whole batch, up to rounding."
    assert sends["first"] == 1, "The first step sends everything in one message."
    assert 1 < sends["second"] < len(zero), (
        "The second step sends several messages, but fewer than there are gradients."
    )
    assert steps["second"].index("send") < steps["second"].index("0"), (
        "In the second step, sending starts before backward reaches the first layer."
    )
    assert sends["no_sync"] == 0, "Under no_sync, no gradient is sent."
    assert "Expected to have finished reduction" in unused, (
        "An unused parameter is reported by the next forward pass, not by backward."
    )
    assert [torch.equal(means[0], mean) for mean in other_means] == [False, True], (
        "The next forward pass overwrites rank 1's running mean with rank 0's."
    )
