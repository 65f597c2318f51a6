"""Count the bytes that a rank sends, and keep its threads out of each other's way."""

import os
import sys
from pathlib import Path

import torch.distributed as dist


def written():
    """Linux's count of all that this process has written, to sockets or elsewhere."""
    lines = Path("/proc/self/io").read_text().splitlines()
    return int(dict(line.split(": ") for line in lines)["wchar"])


def bytes_sent(function, *args):
    before = written()
    dist.barrier()  # nobody starts until everyone has read the counter
    function(*args)
    dist.barrier()  # nobody reads it again until everything has arrived
    return written() - before


def take_turns(polite=True):
    """On Linux, a polite thread that wakes up does not push a running one aside."""
    if sys.platform == "linux":
        policy = os.SCHED_BATCH if polite else os.SCHED_OTHER
        for thread in os.listdir("/proc/self/task"):
            os.sched_setscheduler(int(thread), policy, os.sched_param(0))
