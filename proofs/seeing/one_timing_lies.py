# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Time the same forward pass 2,000 times, one call at a time."""

import statistics
import time

import torch
from torch import nn

torch.set_num_threads(1)
torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)

times, answers = [], set()
for _ in range(2000):
    start = time.perf_counter()
    y = model(x)
    times.append((time.perf_counter() - start) * 1e6)
    answers.add(y.sum().item())

low, median, high = statistics.quantiles(times)
measured = {
    "calls": len(times),
    "first_us": times[0],
    "best_us": min(times),
    "median_us": median,
    "iqr_us": high - low,
    "mean_us": statistics.mean(times),
    "worst_us": max(times),
    "first_300_us": [round(t, 1) for t in times[:300]],
}
for name in ("first", "best", "median", "mean", "worst"):
    print(f"{name:>6} {measured[name + '_us']:10,.1f} µs")
print(f"the middle half lies between {low:,.1f} and {high:,.1f} µs")

assert len(answers) == 1, "Every call computes the same answer."
assert times[0] > 2 * min(times), "The first call takes over twice as long as the best."
assert times[0] > high + 3 * (high - low), (
    "It lies above the middle half of the calls by over three times that half's width."
)
assert median < 3 * min(times), "The median call takes under three times the best."
