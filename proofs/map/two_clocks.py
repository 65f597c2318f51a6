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

import torch
import torch.distributed as dist

DELAY = 0.5  # seconds


def take_part(rank, meeting_place):
    for _, name in socket.if_nameindex():
        if name in ("lo", "lo0"):  # talk over loopback, within this machine
            os.environ["GLOO_SOCKET_IFNAME"] = name
    store = dist.FileStore(meeting_place, 2)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=2)
    x = torch.ones(1)
    dist.barrier()
    if rank == 1:
        time.sleep(DELAY)

    start = time.perf_counter()
    work = dist.all_reduce(x, async_op=True)  # ask
    asked = time.perf_counter()
    finished = work.is_completed()
    work.wait()  # insist
    done = time.perf_counter()

    dist.barrier()
    dist.destroy_process_group()
    return (asked - start) * 1000, (done - asked) * 1000, finished, x.item()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        place = str(Path(folder) / "store")
        spawn = multiprocessing.get_context("spawn")
        peer = spawn.Process(target=take_part, args=(1, place), daemon=True)
        peer.start()
        call_ms, wait_ms, finished, total = take_part(0, place)
        peer.join()

    print(f"all_reduce returned after {call_ms:6.2f} ms, finished: {finished}")
    print(f"wait returned after       {wait_ms:6.2f} ms, 1 + 1 = {total:.0f}")
    measured = {"call_ms": call_ms, "wait_ms": wait_ms, "delay_ms": DELAY * 1000}

    assert not finished, "The call returns before its work is done."
    assert wait_ms > 5 * call_ms, "Waiting takes over five times as long as asking."
    assert total == 2, "After the wait, the tensor holds the sum."
