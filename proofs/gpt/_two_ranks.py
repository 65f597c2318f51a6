"""Run a function in several processes that talk through gloo on this machine."""

import os
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
import torch.multiprocessing


def run_rank(rank, size, work, folder):
    torch.set_num_threads(1)
    loopback = {"linux": "lo", "darwin": "lo0"}.get(sys.platform)
    if loopback:
        os.environ["GLOO_SOCKET_IFNAME"] = loopback
    store = dist.FileStore(str(folder / "store"), size)
    dist.init_process_group(
        "gloo", store=store, rank=rank, world_size=size, timeout=timedelta(minutes=2)
    )
    torch.save(work(rank), folder / f"{rank}.pt")
    # Say goodbye through the store, so that no message is under way when one leaves.
    store.set(f"done {rank}", "yes")
    store.wait([f"done {other}" for other in range(size)])
    # Skip Python's shutdown, during which gloo's threads can abort the process.
    sys.stdout.flush()
    os._exit(0)


def on_ranks(size, work):
    """Returns [work(0), work(1), ...]. Call it before you compute anything."""
    # A fork spares each rank the import of torch, but is only safe on Linux.
    method = "fork" if sys.platform == "linux" else "spawn"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        torch.multiprocessing.start_processes(
            run_rank, (size, work, folder), nprocs=size, start_method=method
        )
        return [torch.load(folder / f"{rank}.pt") for rank in range(size)]


def on_two_ranks(work):
    return on_ranks(2, work)
