"""After a `kill -9` of the build, none of its processes may go on writing beside the next one."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading

_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """This process of multiprocessing's will get SIGTERM."""
    if not (parent := multiprocessing.parent_process()):
        return

    def watch() -> None:
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if sys.platform == "linux":  # on a busy machine a thread comes too late
        import ctypes

        is_told = not ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
        if is_told and os.getppid() == parent.pid:
            return
    threading.Thread(target=watch, daemon=True).start()
