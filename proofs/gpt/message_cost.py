# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time single all-reduces of many sizes, and fit a latency and a bandwidth."""

import random
import time

import numpy as np
import torch
import torch.distributed as dist
from _two_ranks import on_two_ranks
from _wire import take_turns

SIZES = [40, 400, 4_000, 40_000, 400_000, 1_000_000, 4_000_000, 10_000_000]  # bytes
GRADIENTS = 4 * 437_760  # the GPT's, which the fit does not get to see


def work(rank):
    tensors = {size: torch.zeros(size // 4) for size in [*SIZES, GRADIENTS]}
    times = {(polite, size): [] for polite in (False, True) for size in tensors}
    order = random.Random(0)  # the same on both ranks
    for _ in range(40):
        for polite in (False, True):
            take_turns(polite)
            for size in order.sample(list(tensors), len(tensors)):
                dist.barrier()
                start = time.perf_counter()
                dist.all_reduce(tensors[size])
                times[polite, size].append((time.perf_counter() - start) * 1e3)
    return times


if __name__ == "__main__":
    times, _ = on_two_ranks(work)
    best = {size: min(times[False, size] + times[True, size]) for _, size in times}
    ms = np.array([best[size] for size in SIZES])
    per_byte, latency = np.polyfit(SIZES, ms, 1, w=1 / ms)  # weigh errors by share
    miss = max(abs((latency + per_byte * size) / best[size] - 1) for size in best)
    ratio = 100 * best[400] / best[40_000]
    measured = {"latency_ms": latency, "gb_per_s": 1e-6 / per_byte, "miss": miss}
    measured |= {"even_kb": latency / per_byte / 1e3, "ratio": ratio, "best_ms": best}
    gpt = {"model_ms": latency + per_byte * GRADIENTS, "best_ms": best[GRADIENTS]}
    measured["gpt"] = gpt | {"bytes": GRADIENTS}
    print(f"latency {latency:.2f} ms, bandwidth {measured['gb_per_s']:.1f} GB/s")
    print(f"size at which the two cost the same: {measured['even_kb']:.0f} kB")
    print(f"largest miss of the fit: {miss:.0%}")
    print(f"100 calls of 400 bytes against one of 40,000: {ratio:.0f} times as long")
    print("the GPT's gradients:")
    print(f"  predicted {gpt['model_ms']:.2f} ms, measured {gpt['best_ms']:.2f} ms")
    print("\ncalls of up to 40,000 bytes:")
    for polite, name in ((False, "default"), (True, "polite")):
        small = np.array([times[polite, size] for size in SIZES[:4]])
        stalled = (small > 5 * latency).mean()
        measured[name] = {"mean_ms": small.mean(), "stalled": stalled}
        measured[name]["ms"] = {
            n: np.round(times[polite, n], 3).tolist() for n in SIZES
        }
        print(
            f"  {name:8} mean {small.mean():.2f} ms, longest {small.max():.1f} ms,"
            f" over five latencies: {stalled:.0%}"
        )

    assert 40 < ratio < 150, (
        "A hundred small messages cost 40 to 150 times one that holds the same bytes."
    )
    assert 1.5 < best[10_000_000] / best[1_000_000] < 30, (
        "In a large message, ten times the bytes take 1.5 to 30 times as long."
    )
    assert 0.5 < gpt["model_ms"] / gpt["best_ms"] < 2, (
        "The fit predicts a size that it has not seen, within a factor of two."
    )
