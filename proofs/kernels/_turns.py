"""Timing in turns, so that a busy moment spoils no job alone."""

import statistics
import time


def time_in_turns(jobs, rounds):
    """Each job's shortest time, and how far its median lies above that."""
    times = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - start) * 1e3)
    return {
        name: {"ms": min(ms), "spread": statistics.median(ms) / min(ms) - 1}
        for name, ms in times.items()
    }


def print_spread(rows):
    widest = max(row["spread"] for row in rows)
    print(f"widest gap from a best time to its median: {widest:.0%}")
