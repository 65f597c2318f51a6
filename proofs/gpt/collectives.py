# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Four collectives on two ranks, and the price of a message."""

import time

import torch
import torch.distributed as dist
from _two_ranks import on_two_ranks


def best_ms(messages):
    times = []
    for _ in range(5):
        dist.barrier()
        start = time.perf_counter()
        for message in messages:
            dist.all_reduce(message)
        times.append(time.perf_counter() - start)
    return min(times) * 1e3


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
    data = torch.zeros(10_000)
    times = {"many_ms": best_ms(data.chunk(100))}
    times["one_ms"] = best_ms([data] * 100) / 100  # as many calls, so as much noise
    return {name: tensor.tolist() for name, tensor in values.items()}, times


if __name__ == "__main__":
    (zero, times), (one, _) = on_two_ranks(work)
    print(f"{'':16}{'rank 0':20}rank 1")
    for name in zero:
        print(f"{name:16}{zero[name]!s:20}{one[name]}")
    print(f"\n10,000 numbers in 100 messages: {times['many_ms']:7.2f} ms")
    print(f"10,000 numbers in one message:  {times['one_ms']:7.2f} ms")
    ratio = times["many_ms"] / times["one_ms"]
    measured = times | {"ranks": [zero, one], "ratio": ratio}

    assert one["broadcast"] == zero["start"], "A broadcast copies rank 0's tensor."
    assert zero["all_reduce"] == one["all_reduce"] == [11, 22, 33, 44], (
        "After an all-reduce, both ranks hold the sum."
    )
    assert zero["all_gather"] == one["all_gather"] == zero["all_reduce"], (
        "A reduce-scatter followed by an all-gather equals an all-reduce."
    )
    assert ratio > 5, "A hundred small messages cost over five times one large one."
