# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Four collectives on two ranks."""

import torch
import torch.distributed as dist
from _two_ranks import on_two_ranks


def work(rank):
    mine = torch.tensor([1, 2, 3, 4]) * 10**rank
    copied, summed, whole = mine.clone(), mine.clone(), torch.empty_like(mine)
    half = mine.new_empty(2)
    dist.broadcast(copied, src=0)
    dist.all_reduce(summed)
    dist.reduce_scatter_single(half, mine)
    dist.all_gather_single(whole, half)
    values = {"start": mine, "broadcast": copied, "all_reduce": summed}
    values |= {"reduce_scatter": half, "all_gather": whole}
    return {name: tensor.tolist() for name, tensor in values.items()}


if __name__ == "__main__":
    zero, one = on_two_ranks(work)
    print(f"{'':16}{'rank 0':20}rank 1")
    for name in zero:
        print(f"{name:16}{zero[name]!s:20}{one[name]}")
    measured = {"ranks": [zero, one]}

    assert one["broadcast"] == zero["start"], "A broadcast copies rank 0's tensor."
    assert zero["all_reduce"] == one["all_reduce"] == [11, 22, 33, 44], (
        "After an all-reduce, both ranks hold the sum."
    )
    assert zero["all_gather"] == one["all_gather"] == zero["all_reduce"], (
        "A reduce-scatter followed by an all-gather equals an all-reduce."
    )
