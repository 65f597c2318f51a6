# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Ask for a sum across two processes while one is late, and see which line waits."""

import multiprocessing
import os
import socket
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
import torch.distributed as dist

DELAY = 0.2  # seconds


def add_up(rank, async_op):
    x = torch.ones(1)
    dist.barrier()
    if rank == 1:
        time.sleep(DELAY)

    start = time.perf_counter()
    work = dist.all_reduce(x, async_op=async_op)  # ask
    asked = time.perf_counter()
    if async_op:
        work.wait()  # insist
    done = time.perf_counter()
    return (asked - start) * 1000, (done - asked) * 1000, x.item()


def take_part(rank, meeting_place):
    for _, name in socket.if_nameindex():
        if name in ("lo", "lo0"):  # talk over loopback, within this machine
            os.environ["GLOO_SOCKET_IFNAME"] = name
    store = dist.FileStore(meeting_place, 2)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=2)
    rounds = [add_up(rank, async_op) for async_op in [True, False] * 3]
    dist.barrier()
    dist.destroy_process_group()
    return rounds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        place = str(Path(folder) / "store")
        spawn = multiprocessing.get_context("spawn")
        peer = spawn.Process(target=take_part, args=(1, place), daemon=True)
        peer.start()
        calls, waits, totals = zip(*take_part(0, place), strict=True)
        peer.join()

    delay = DELAY * 1000
    measured = {"delay_ms": delay}
    for key, line, ms in [
        ("call_ms", "all_reduce(async_op=True)", calls[::2]),
        ("wait_ms", "wait()", waits[::2]),
        ("blocking_ms", "all_reduce(async_op=False)", calls[1::2]),
    ]:
        measured[key] = median(ms)
        print(f"{line:27}{median(ms):7.2f} ms  [{min(ms):.2f}, {max(ms):.2f}]")

    assert measured["call_ms"] < delay / 10, (
        "With async_op, the call returns in under a tenth of the other's delay."
    )
    assert delay / 1.5 < measured["wait_ms"] < delay * 1.5, (
        "The wait lasts as long as the delay, within a factor of 1.5."
    )
    assert delay / 1.5 < measured["blocking_ms"] < delay * 1.5, (
        "Without async_op, the call itself lasts that long."
    )
    assert set(totals) == {2}, "After the wait, the tensor holds the sum."
