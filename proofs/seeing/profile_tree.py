# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Profile one forward pass and print which operator called which."""

import statistics

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile

torch.set_num_threads(1)
torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
with profile(activities=[ProfilerActivity.CPU]) as profiler:
    for _ in range(20):
        model(x)

# A pass makes three outermost calls. Keep the pass that was disturbed least.
roots = [event for event in profiler.events() if event.cpu_parent is None]
passes = [roots[i : i + 3] for i in range(0, len(roots), 3)]
best = min(passes, key=lambda calls: sum(call.cpu_time_total for call in calls))
rows = []


def show(event, depth=0):
    name = event.name.removeprefix("aten::")
    total, own = event.cpu_time_total, event.self_cpu_time_total
    start = event.time_range.start - best[0].time_range.start
    rows.append({"name": name, "depth": depth, "start": start, "total": total})
    print(f"{'  ' * depth + name:<22}{total:10.1f}{own:10.1f}")
    for child in event.cpu_children:
        show(child, depth + 1)


print(f"{'':<22}{'total µs':>10}{'self µs':>10}")
for root in best:
    show(root)

# In every pass, the share of the first linear that each of two self times takes.
shares = {"linear": [], "addmm": []}
for first, _, _ in passes:
    for name, event in (("linear", first), ("addmm", first.cpu_children[-1])):
        shares[name].append(event.self_cpu_time_total / first.cpu_time_total)
print("\nShare of the first linear, in the middle half of the passes:")
for name, series in shares.items():
    low, shares[name], high = statistics.quantiles(series)
    print(f"self time of {name:<7}{low:6.1%} to {high:.1%}")

linear = best[0]
children = {child.name: child for child in linear.cpu_children}
measured = {
    "rows": rows,
    "shares": shares,
    "events": len(rows),
    "linear_total_us": linear.cpu_time_total,
    "linear_self_us": linear.self_cpu_time_total,
    "addmm_self_us": children["aten::addmm"].self_cpu_time_total,
}
assert list(children) == ["aten::t", "aten::addmm"], "linear calls t and then addmm."
assert shares["linear"] < 0.1, (
    "In the median pass, the self time of the first linear is under a tenth of it."
)
assert shares["addmm"] > 2 / 3, "Over two thirds of it is the self time of addmm."
