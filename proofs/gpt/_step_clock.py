"""Time several jobs in turn, so that a slow spell of the machine slows them all."""

import statistics
import time

import torch
from _decoder import Decoder


def one_step(gpt, batch):
    """A job that decodes one token for each of `batch` sequences."""
    decoder = Decoder(gpt)
    tokens, places = torch.ones(batch, 1, dtype=torch.long), torch.tensor([32])
    cache = decoder.new_cache(batch)
    return lambda: decoder(tokens, places, cache)


@torch.no_grad()
def in_turn(jobs, rounds=7):
    """Each job's median in ms, and its spread: the middle half over the median."""
    times = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            # Keep the best of 10 ms of calls. The first refills the chip's caches.
            calls = []
            while len(calls) < 2 or sum(calls) < 0.01:
                start = time.perf_counter()
                job()
                calls.append(time.perf_counter() - start)
            times[name].append(min(calls) * 1e3)
    ms, spread = {}, {}
    for name, series in times.items():
        low, ms[name], high = statistics.quantiles(series, method="inclusive")
        spread[name] = (high - low) / ms[name]
    return ms, spread
