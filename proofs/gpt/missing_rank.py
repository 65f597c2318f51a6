# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Two ways for ranks to disagree: about the order, and about taking part."""

import time
from datetime import timedelta

import torch
import torch.distributed as dist
from _two_ranks import on_two_ranks


def work(rank):
    totals = {"loss": torch.tensor(1.0), "count": torch.tensor(100.0)}
    for name in ("loss", "count") if rank == 0 else ("count", "loss"):
        dist.all_reduce(totals[name])
    report = {name: total.item() for name, total in totals.items()}

    # A group of its own: one that has timed out cannot be used again.
    group = dist.new_group()
    if rank == 0:
        start = time.perf_counter()
        group.set_timeout(timedelta(seconds=1))
        try:
            dist.all_reduce(torch.ones(1), group=group)
        except RuntimeError as error:
            report["error"] = str(error).split("] ")[-1]
        report["waited_s"] = time.perf_counter() - start
    return report


if __name__ == "__main__":
    zero, one = on_two_ranks(work)
    print("each rank brought loss = 1 and count = 100")
    for rank, report in enumerate((zero, one)):
        print(f"rank {rank}: loss = {report['loss']}, count = {report['count']}")
    print(f"\nrank 0, alone in a collective, after {zero['waited_s']:.1f} s:")
    print(zero.get("error"))
    measured = {"loss": zero["loss"], "waited_s": zero["waited_s"]}

    assert zero["loss"] == one["loss"] == 101, (
        "Collectives are paired by order: a loss is added to a count, with no error."
    )
    assert "Timed out" in zero.get("error", "") and 0.9 < zero["waited_s"] < 10, (
        "The rank that made the call waits for the whole timeout and gets the error."
    )
