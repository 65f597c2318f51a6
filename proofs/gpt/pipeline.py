# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""The running example as a pipeline of two stages, under two schedules."""

import torch
from _two_ranks import on_two_ranks
from torch import nn
from torch.distributed.pipelining import PipelineStage, Schedule1F1B, ScheduleGPipe
from torch.nn.functional import mse_loss


def build():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
    return model, torch.randn(64, 128), torch.randn(64, 10)


def run(rank, schedule_class):
    model, x, target = build()
    part = model[:2] if rank == 0 else model[2:]
    stage = PipelineStage(part, rank, num_stages=2, device=torch.device("cpu"))
    schedule = schedule_class(stage, n_microbatches=4, loss_fn=mse_loss)

    def step():
        part.zero_grad()
        schedule.step(x) if rank == 0 else schedule.step(target=target)

    step()  # the first step also finds out the shapes
    order, weight = [], part[0].weight
    part.register_forward_hook(lambda *_: order.append("F"))
    weight.register_hook(lambda _: order.append("B"))
    step()
    return "".join(order), weight.grad


def work(rank):
    return {"gpipe": run(rank, ScheduleGPipe), "1f1b": run(rank, Schedule1F1B)}


def most_in_flight(order):
    return max(order[:n].count("F") - order[:n].count("B") for n in range(len(order)))


if __name__ == "__main__":
    ranks = on_two_ranks(work)
    alone, x, target = build()
    mse_loss(alone(x), target).backward()
    measured, agree = {}, []
    for name in ranks[0]:
        orders = [rank[name][0] for rank in ranks]
        measured[name] = {"orders": orders, "in_flight": most_in_flight(orders[0])}
        print(f"{name:6} rank 0: {orders[0]}   rank 1: {orders[1]}")
        for rank, layer in zip(ranks, (alone[0], alone[2]), strict=True):
            agree.append(torch.allclose(rank[name][1], layer.weight.grad, atol=1e-6))

    assert all(agree), "Both schedules give the gradients of the uncut model."
    assert measured["gpipe"]["in_flight"] == 4, (
        "Under GPipe the first stage has all four microbatches in flight at once."
    )
    assert measured["1f1b"]["in_flight"] == 2, "Under 1F1B it has at most two."
