# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""The running example as a pipeline of two stages, under two schedules."""

import time
import weakref

import torch
import torch.distributed as dist
from _two_ranks import on_two_ranks
from _wire import take_turns
from torch import nn
from torch.distributed.pipelining import PipelineStage, Schedule1F1B, ScheduleGPipe
from torch.nn.functional import mse_loss

SCHEDULES, COUNTS = {"gpipe": ScheduleGPipe, "1f1b": Schedule1F1B}, (2, 4, 8)


class Box:
    def __init__(self, tensor):
        self.tensor = tensor


def build():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
    return model, torch.randn(64, 128), torch.randn(64, 10)


def prepare(rank, schedule_class, count):
    model, x, target = build()
    part = model[:2] if rank == 0 else model[2:]
    stage = PipelineStage(part, rank, num_stages=2, device=torch.device("cpu"))
    schedule = schedule_class(stage, n_microbatches=count, loss_fn=mse_loss)
    passes, alive, counts = [], weakref.WeakSet(), []

    def run():
        part.zero_grad()
        schedule.step(x) if rank == 0 else schedule.step(target=target)

    def pause(kind):  # every pass takes the same time, and needs no core for it
        start = time.time()
        time.sleep(0.02)
        passes.append((kind, start, time.time()))

    def pack(tensor):  # the box lives for as long as autograd keeps the tensor
        box = Box(tensor.detach())
        alive.add(box)
        counts.append(len(alive))
        return box

    def step():
        passes.clear()
        counts.clear()
        dist.barrier()
        start = time.time()
        with torch.autograd.graph.saved_tensors_hooks(pack, lambda box: box.tensor):
            run()
        busy = sum(end - begin for _, begin, end in passes)
        result = {"idle": 1 - busy / (time.time() - start), "passes": list(passes)}
        result["kept"] = max(counts) * count / len(counts)
        return result | {"gradient": part[0].weight.grad}

    run()  # the first step also finds out the shapes
    part.register_forward_hook(lambda *_: pause("F"))
    part[0].weight.register_hook(lambda _: pause("B"))
    return step


def work(rank):
    steps = {(s, m): prepare(rank, SCHEDULES[s], m) for s in SCHEDULES for m in COUNTS}
    take_turns()
    return [{key: step() for key, step in steps.items()} for _ in range(2)]


if __name__ == "__main__":
    ranks = on_two_ranks(work)
    alone, x, target = build()
    mse_loss(alone(x), target).backward()
    rows = {m: {"bubble": (2 - 1) / (m + 2 - 1)} for m in COUNTS}
    measured, agree, spread = {"rows": rows}, [], 0
    for name, m in ranks[0][0]:
        idle = [steps[name, m]["idle"] for steps in ranks[0]]
        spread = max(spread, max(idle) - min(idle))
        both = [rounds[idle.index(min(idle))][name, m] for rounds in ranks]
        rows[m][name] = {"idle": min(idle), "kept": both[0]["kept"]}
        for step, layer in zip(both, (alone[0], alone[2]), strict=True):
            agree.append(torch.allclose(step["gradient"], layer.weight.grad, atol=1e-6))
        if m == 4:
            zero = both[0]["passes"][0][1]
            passes = [
                [(k, a - zero, b - zero) for k, a, b in s["passes"]] for s in both
            ]
            orders = ["".join(kind for kind, _, _ in rank) for rank in passes]
            measured[name] = {"passes": passes, "in_flight": round(both[0]["kept"])}
            print(f"{name:6} rank 0: {orders[0]}   rank 1: {orders[1]}")
    print(f"largest difference in the idle share between two rounds: {spread:.1%}")
    excess = [
        row[s]["idle"] - row["bubble"] for row in rows.values() for s in SCHEDULES
    ]

    assert all(agree), "Both schedules give the gradients of the uncut model."
    assert all(row["gpipe"]["kept"] == m for m, row in rows.items()), (
        "Under GPipe the first stage keeps the saved tensors of all the microbatches."
    )
    assert all(row["1f1b"]["kept"] == 2 for row in rows.values()), (
        "Under 1F1B it keeps those of two, however many there are."
    )
    assert min(excess) > -0.05 and max(excess) < 0.2, (
        "Under both, its idle share is that of the bubble, or up to 20 points more."
    )
