# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""FSDP2 on three layers: what a rank stores, and what it sends."""

import torch
from _two_ranks import on_two_ranks
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.utils._python_dispatch import TorchDispatchMode

NAMES = {"_allgather_base_": "gather", "_reduce_scatter_base_": "scatter"}
NAMES |= {"addmm": "compute", "mm": "compute"}


class Log(TorchDispatchMode):
    """Collectives are operators too, so a dispatch mode sees them."""

    def __init__(self):
        super().__init__()
        self.events = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        event = NAMES.get(op.overloadpacket.__name__)
        # A layer's backward is up to two matrix products: list them as one event.
        if event and [event, *self.events[-1:]] != ["compute", "compute"]:
            self.events.append(event)
        return op(*args, **(kwargs or {}))


def build():
    torch.manual_seed(0)
    model = nn.Sequential(*(nn.Linear(128, 128) for _ in range(3)))
    return model, torch.randn(64, 128)


def work(rank):
    model, x = build()
    mesh = init_device_mesh("cpu", (2,))
    for module in (*model, model):  # the layers first, the whole model last
        fully_shard(module, mesh=mesh)
    optimizer = torch.optim.AdamW(model.parameters())
    with Log() as forward:
        loss = model(x.chunk(2)[rank]).square().mean()
    with Log() as backward:
        loss.backward()
    optimizer.step()
    weights = list(model.parameters())
    state = [s[k] for s in optimizer.state.values() for k in ("exp_avg", "exp_avg_sq")]
    kinds = {"weights": weights, "grads": [p.grad for p in weights], "state": state}
    held = {k: sum(t.to_local().numel() for t in ts) for k, ts in kinds.items()}
    events = {"forward": forward.events, "backward": backward.events}
    return held, events, [p.grad.full_tensor() for p in weights]


if __name__ == "__main__":
    (held, events, gradients), _ = on_two_ranks(work)
    alone, x = build()
    alone(x).square().mean().backward()
    total = sum(p.numel() for p in alone.parameters())
    print(f"the model has {total:,} weights; rank 0 holds")
    for kind, count in held.items():
        print(f"  {kind:8}{count:7,}")
    for name, sequence in events.items():
        print(f"{name}:\n ", *sequence)
    both = events["forward"] + events["backward"]
    counts = {name: both.count(name) for name in ("gather", "scatter")}
    measured = {"total": total, "held": held, "events": events} | counts

    assert 2 * held["weights"] == 2 * held["grads"] == held["state"] == total, (
        "A rank holds half of the weights, of the gradients and of AdamW's state."
    )
    assert counts == {"gather": 6, "scatter": 3}, (
        "Each layer costs two all-gathers and one reduce-scatter."
    )
    assert events["backward"][:2] == ["gather", "gather"], (
        "Backward asks for the next layer's weights before it computes this one."
    )
    assert all(
        torch.allclose(g, p.grad, atol=1e-6)
        for g, p in zip(gradients, alone.parameters(), strict=True)
    ), "The gradients match one process on the whole batch, up to rounding."
