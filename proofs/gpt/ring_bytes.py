# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# needs = ["linux"]
# ///
"""An all-reduce written by hand, and the bytes that it and gloo's collectives send."""

import torch
import torch.distributed as dist
from _two_ranks import on_ranks
from _wire import bytes_sent


def ring_all_reduce(tensor, after_step=lambda: None):
    rank, size = dist.get_rank(), dist.get_world_size()
    slices = tensor.chunk(size)  # views, so writing to them changes the tensor
    arrived = torch.empty_like(slices[0])
    for step in range(2 * (size - 1)):
        leaving = dist.isend(slices[(rank - step) % size], dst=(rank + 1) % size)
        dist.recv(arrived, src=(rank - 1) % size)
        leaving.wait()
        target = slices[(rank - step - 1) % size]
        if step < size - 1:
            target.add_(arrived)  # the first lap is the reduce-scatter
        else:
            target.copy_(arrived)  # the second lap is the all-gather
        after_step()


def work(rank):
    size = dist.get_world_size()
    torch.manual_seed(rank)
    ours = torch.randn(240_000)
    theirs, part = ours.clone(), torch.empty(len(ours) // size)
    sent = {
        "ring": bytes_sent(ring_all_reduce, ours),
        "all_reduce": bytes_sent(dist.all_reduce, theirs),
        "reduce_scatter": bytes_sent(dist.reduce_scatter_single, part, ours.clone()),
        "all_gather": bytes_sent(dist.all_gather_single, ours.clone(), part),
    }
    row = {name: count / ours.nbytes for name, count in sent.items()}
    row |= {"formula": 2 * (size - 1) / size}
    row |= {"error": (ours - theirs).abs().max().item()}
    digits = torch.full((size,), 10**rank)  # a sum of these shows who is in it
    trace = [digits.tolist()]
    ring_all_reduce(digits, lambda: trace.append(digits.tolist()))
    return row, trace


if __name__ == "__main__":
    runs = {size: on_ranks(size, work) for size in (2, 3, 4)}
    rows = [row for ranks in runs.values() for row, _ in ranks]
    measured = {"sent": {size: ranks[0][0] for size, ranks in runs.items()}}
    measured["trace"] = [trace for _, trace in runs[3]]
    for size, row in measured["sent"].items():
        print(f"{size} ranks: largest difference from all_reduce: {row['error']:.0e}")

    def follows(name, share):
        return all(abs(row[name] / row["formula"] - share) < 0.02 for row in rows)

    assert all(row["error"] < 1e-5 for row in rows), (
        "On every rank the ring gives the sum that all_reduce gives, up to rounding."
    )
    assert follows("ring", 1) and follows("all_reduce", 1), (
        "In both, each of N ranks sends 2(N-1)/N times the size of the tensor."
    )
    assert follows("all_gather", 0.5), "An all-gather sends half as much."
    assert follows("reduce_scatter", 1), (
        "Gloo's reduce-scatter sends as much as a whole all-reduce."
    )
