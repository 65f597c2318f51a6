# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux"]
# ///
"""Cut the GPT in four ways, and compare what rank 0 holds and sends with formulas."""

import weakref

import torch
import torch.distributed as dist
from _gpt import BATCH, BLOCKS, CONTEXT, GPT, HEADS, VOCAB, WIDTH, get_batch, loss_of
from _layout import plan
from _two_ranks import on_two_ranks
from _wire import bytes_sent
from torch import nn
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.distributed.pipelining import PipelineStage, Schedule1F1B
from torch.distributed.tensor import DTensor
from torch.distributed.tensor.parallel import (
    ColwiseParallel,
    RowwiseParallel,
    parallelize_module,
)
from torch.nn import functional as F

MODEL = {"width": WIDTH, "blocks": BLOCKS, "vocab": VOCAB, "context": CONTEXT}
MODEL |= {"tokens": BATCH * CONTEXT, "element_bytes": 4}


def by_ddp(model, x, y, rank, mesh):
    ddp = nn.parallel.DistributedDataParallel(model)
    return model, lambda: loss_of(ddp, x.chunk(2)[rank], y.chunk(2)[rank]).backward()


def by_fsdp(model, x, y, rank, mesh):
    for module in (*model.blocks, model):
        fully_shard(module, mesh=mesh)
    return model, lambda: loss_of(model, x.chunk(2)[rank], y.chunk(2)[rank]).backward()


class HalfAttention(nn.Module):
    """Attention over the heads that this rank holds."""

    def __init__(self, whole):
        super().__init__()
        self.qkv, self.out = whole.qkv, whole.out
        for p in self.qkv.parameters():  # rows q k v become q0 k0 v0 q1 k1 v1
            p.data = p.data.unflatten(0, (3, 2, -1)).transpose(0, 1).flatten(0, 2)

    def forward(self, x):
        qkv = self.qkv(x).unflatten(-1, (3, HEADS // 2, -1))
        q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind()
        mixed = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        return self.out(mixed.transpose(1, 2).flatten(2))


def by_tensor(model, x, y, rank, mesh):
    cuts = {"attention.qkv": ColwiseParallel(), "attention.out": RowwiseParallel()}
    cuts |= {"mlp.0": ColwiseParallel(), "mlp.2": RowwiseParallel()}
    for block in model.blocks:
        block.attention = HalfAttention(block.attention)
        parallelize_module(block, mesh, cuts)
    return model, lambda: loss_of(model, x, y).backward()


class FirstStage(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.tokens, self.positions = model.tokens, model.positions
        self.block = model.blocks[0]

    def forward(self, x):
        return self.block(self.tokens(x) + self.positions.weight)


def by_pipeline(model, x, y, rank, mesh):
    last = nn.Sequential(model.blocks[1], model.norm, model.head)
    part = last if rank else FirstStage(model)
    stage = PipelineStage(part, rank, num_stages=2, device=torch.device("cpu"))
    schedule = Schedule1F1B(stage, 4, lambda out, y: F.cross_entropy(out.mT, y))

    def step():
        schedule.step(target=y) if rank else schedule.step(x)
        dist.all_reduce(model.tokens.weight.grad)  # each stage has the tied matrix

    return part, step


LAYOUTS = {
    "ddp": (by_ddp, plan(MODEL, data=2)),
    "fsdp": (by_fsdp, plan(MODEL, data=2, shard=True)),
    "tensor": (by_tensor, plan(MODEL, tensor=2)),
    "pipeline": (by_pipeline, plan(MODEL, stages=2, micro=4)),
}


def local(tensor):
    return tensor.detach().to_local() if isinstance(tensor, DTensor) else tensor


class Box:
    def __init__(self, tensor):
        self.tensor = tensor


def most_saved(step):
    """The peak of the bytes that autograd keeps, weights aside."""
    alive, totals = weakref.WeakSet(), []

    def pack(tensor):
        box = Box(tensor.detach())
        if not any(isinstance(t, nn.Parameter) for t in (tensor, tensor._base)):
            data = local(box.tensor)
            box.storage = getattr(data, "elem", data).untyped_storage()
            alive.add(box)
            storages = {b.storage.data_ptr(): b.storage.nbytes() for b in alive}
            totals.append(sum(storages.values()))
        return box

    with torch.autograd.graph.saved_tensors_hooks(pack, lambda box: box.tensor):
        step()
    return max(totals)


def build():
    torch.manual_seed(0)
    return GPT(), *get_batch()


def work(rank):
    mesh, found = init_device_mesh("cpu", (2,)), {}
    whole, x, y = build()
    loss_of(whole, x, y).backward()
    wanted = whole.tokens.weight.grad
    for name, (cut, _) in LAYOUTS.items():
        model, x, y = build()
        part, step = cut(model, x, y, rank, mesh)
        step()  # the first step also sends shapes and the order of the buckets
        saved = most_saved(step)
        part.zero_grad()
        sent = bytes_sent(step)
        got = model.tokens.weight.grad
        got = got.full_tensor() if isinstance(got, DTensor) else got
        error = ((got - wanted).norm() / wanted.norm()).item()
        optimizer = torch.optim.AdamW(part.parameters())
        optimizer.step()
        held = [
            (p, p.grad, state["exp_avg"], state["exp_avg_sq"])
            for p, state in optimizer.state.items()
        ]
        state = sum(local(tensor).nbytes for four in held for tensor in four)
        found[name] = {"state": state, "saved": saved, "sent": sent, "error": error}
    return found


if __name__ == "__main__":
    found, _ = on_two_ranks(work)
    for name, row in found.items():
        formula = LAYOUTS[name][1]
        row["formula"] = formula | {"sent": sum(formula["sent"].values())}
        print(f"{name:9} gradient differs from one process by {row['error']:.0e}")
    second_lap = 4 * plan(MODEL)["weights"] / 2
    print(f"a second lap for FSDP's gradients would be {second_lap / 1e3:,.0f} kB")
    measured = {"layouts": found, "second_lap": second_lap}

    def miss(name, kind, extra=0):
        return abs(found[name][kind] / (found[name]["formula"][kind] + extra) - 1)

    assert all(row["error"] < 1e-4 for row in found.values()), (
        "Every layout gives the tied matrix the gradient that one process gives it."
    )
    assert all(miss(name, "state") == 0 for name in found), (
        "The formula gives the weights, gradients and optimizer state to the byte."
    )
    assert all(miss(name, "saved") < 0.02 for name in found), (
        "It gives the saved activations within 2%."
    )
    assert all(miss(name, "sent") < 0.02 for name in ("ddp", "tensor", "pipeline")), (
        "It gives the traffic of DDP, tensor parallelism and the pipeline within 2%."
    )
    assert miss("fsdp", "sent", second_lap) < 0.02, (
        "On gloo, FSDP sends one more lap of the gradients than the formula says."
    )
