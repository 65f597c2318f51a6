# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Spend a second core in three ways: on a thread, on DDP and on FSDP."""

import statistics
import time
from functools import partial

import torch
import torch.distributed as dist
from _journey import Mended, summary, time_in_turns
from _journey_ranks import Copied, Half, Sharded
from _two_ranks import on_two_ranks
from _wire import take_turns
from torch.distributed.tensor import DTensor
from torch.profiler import profile


def kept_mb(run):
    """The weights and the optimizer's state that this rank holds."""
    state = [t for each in run.optimizer.state.values() for t in each.values()]
    own = (t.to_local() if isinstance(t, DTensor) else t for t in run.weights + state)
    return sum(t.nbytes for t in own) / 1e6


def work(rank):
    runs = {"one": Mended(), "half": Half(), "ddp": Copied(), "fsdp": Sharded()}
    runs["threads"] = Mended()
    busy = {name: [] for name in runs}

    def step(name):
        torch.set_num_threads(2 if name == "threads" else 1)
        start = time.thread_time()
        if rank == 0 or isinstance(runs[name], Half):
            runs[name].step()
        busy[name].append((time.thread_time() - start) * 1e3)
        dist.barrier()

    take_turns()
    works = {name: partial(step, name) for name in runs}
    # An idle thread spins for a while before it sleeps, and would slow the next step.
    times = time_in_turns(works | {"rest": lambda: time.sleep(0.03)}, 15)
    losses = {name: torch.tensor(run.losses) for name, run in runs.items()}
    torch.set_num_threads(1)
    rows = {}
    for name, run in runs.items():
        with profile() as profiled:
            run.step()
        sent = sum(event.name.startswith("c10d::") for event in profiled.events())
        rows[name] = summary(times[name]) | {"busy": statistics.median(busy[name])}
        rows[name] |= {"mb": kept_mb(run), "collectives": sent}
    return rows, losses


if __name__ == "__main__":
    (rows, first), (_, second) = on_two_ranks(work)
    means = torch.stack([(first[name] + second[name]) / 2 for name in ("ddp", "fsdp")])
    drift = (means - first["one"]).abs().max().item()
    print(f"largest difference in the loss over {means.shape[1]} steps: {drift:.0e}")

    measured = {"rows": rows, "drift": drift}
    assert drift < 1e-3, "Under DDP and FSDP, the model learns as in one process."
    assert rows["fsdp"]["mb"] < 0.51 * rows["ddp"]["mb"], (
        "Under FSDP, a rank keeps half of the weights and of the optimizer's state."
    )
    assert rows["fsdp"]["collectives"] >= 3 * rows["ddp"]["collectives"] > 0, (
        "FSDP makes at least three times as many collective calls as DDP."
    )
