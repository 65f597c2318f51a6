# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""How long should the colleague's step take, how long does it, and what runs?"""

import torch
from _gpt import BATCH, BLOCKS, CONTEXT, VOCAB, WIDTH
from _journey import Found, summary, time_in_turns
from torch.profiler import profile

torch.set_num_threads(1)
run, tokens = Found(), BATCH * CONTEXT
weights = 12 * WIDTH**2 * BLOCKS + VOCAB * WIDTH
flops = tokens * (6 * weights + 12 * CONTEXT * WIDTH * BLOCKS)
a, b = torch.randn(tokens, WIDTH), torch.randn(WIDTH, 4 * WIDTH)
out = a @ b

works = {"step": run.step, "product": lambda: torch.mm(a, b, out=out)}
times = time_in_turns(works, 11)
flops_per_ms = 2 * tokens * b.numel() / min(times["product"])
step, floor = summary(times["step"]), flops / flops_per_ms

with profile() as profiled:
    run.step()
ops = {
    event.key[6:]: {"calls": event.count, "ms": event.self_cpu_time_total / 1e3}
    for event in profiled.key_averages()
    if event.key.startswith("aten::")
}

print(f"a step: {flops / 1e9:.2f} GFLOP, at {flops_per_ms / 1e6:.0f} GFLOP/s")
print(f"predicted: at least {floor:.0f} ms")
print(f"measured: {step['ms']:.0f} ms, spread {step['iqr']:.0f} ms")
for title, by, count in ("By self time:", "ms", 6), ("By calls:", "calls", 5):
    print(title)
    for name in sorted(ops, key=lambda name: -ops[name][by])[:count]:
        print(f"  {name[:32]:32} {ops[name]['calls']:6,} {ops[name]['ms']:6.1f} ms")

measured = {name: ops[name] for name in ("mm", "addmm", "ne", "any", "mul", "select")}
measured |= {"floor_ms": floor, "step": step, "gflop": flops / 1e9}
assert 0.6 < (ops["mm"]["ms"] + ops["addmm"]["ms"]) / floor < 1.7, (
    "The matrix products take 0.6 to 1.7 times the predicted floor."
)
assert ops["isnan"]["calls"] > 100, "The step looks for NaN over a hundred times."
assert ops["select"]["calls"] > tokens, "It indexes more than once for each token."
