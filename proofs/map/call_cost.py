# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time one addition, from a single element up to four million."""

import timeit
from statistics import median

import torch

torch.set_num_threads(1)
sizes = [4**power for power in range(12)]
rounds = {n: [] for n in sizes}
for _ in range(9):  # take turns, so that a busy moment cannot spoil one size
    for n in sizes:
        names = {"a": torch.ones(n), "b": torch.ones(n)}
        calls = max(1, min(200, 2**19 // n))
        seconds = min(timeit.repeat("a + b", globals=names, number=calls, repeat=3))
        rounds[n].append(seconds / calls * 1e6)
best = {n: min(times) for n, times in rounds.items()}

print(f"{'elements':>10} {'µs per call':>12} {'median':>10} {'ns per element':>15}")
for n in [1, 16, 256, 4096, 65536, sizes[-1]]:
    middle = median(rounds[n])
    print(f"{n:10,} {best[n]:12,.2f} {middle:10,.2f} {best[n] * 1000 / n:15,.2f}")

small, large = best[1], best[sizes[-1]]
measured = {
    "sizes": sizes,
    "us": list(best.values()),
    "median_us": [median(times) for times in rounds.values()],
    "small_us": small,
    "us_at_256": best[256],
    "large_elements": sizes[-1],
    "large_us": large,
    "large_ms": large / 1000,
    "ratio": large / small,
    "doubles_by": next(n for n in sizes if best[n] > 2 * small),
}

assert 1 / 1.5 < best[256] / small < 1.5, (
    "Adding 256 elements costs the same as adding one, within a factor of 1.5."
)
assert large > 200 * small, "Adding four million costs over 200 times adding one."
assert large / sizes[-1] < small / 100, (
    "Per element, the largest call is over 100 times cheaper than the smallest."
)
