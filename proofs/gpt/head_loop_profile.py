# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Profile a forward and backward pass of the GPT that attends head by head."""

import torch
from _gpt import BATCH, BLOCKS, CONTEXT, HEADS, WIDTH, get_batch
from _head_loop import Indexed, gpt_with, step
from torch.profiler import ProfilerActivity, profile

torch.set_num_threads(1)
model, batch = gpt_with(Indexed), get_batch()
for _ in range(3):
    step(model, batch)
with profile(activities=[ProfilerActivity.CPU], record_shapes=True) as profiler:
    step(model, batch)

# The engine wraps each node, and the adding up of its results, in a region.
NODE = "autograd::engine::evaluate_function: "
operators, nodes = {}, {}
for row in profiler.key_averages():
    if row.key.startswith("aten::"):
        ms = row.self_cpu_time_total / 1000
        operators[row.key.removeprefix("aten::")] = {"calls": row.count, "ms": ms}
    elif row.key.startswith(NODE):
        ms = row.cpu_time_total / 1000
        nodes[row.key.removeprefix(NODE)] = {"calls": row.count, "ms": ms}


def show(title, rows):
    print(title)
    for name in sorted(rows, key=lambda name: -rows[name]["ms"])[:5]:
        print(f"  {name:<28}{rows[name]['calls']:6,}{rows[name]['ms']:8.1f} ms")


show("Operators, by self time:", operators)
show("Backward nodes, by total time:", nodes)

whole = [BATCH, HEADS, CONTEXT, WIDTH // HEADS]
on_whole = [e.name for e in profiler.events() if e.input_shapes[:1] == [whole]]
fills, adds = on_whole.count("aten::fill_"), on_whole.count("aten::add_")
print(f"On tensors of shape {whole}: {fills} fills, {adds} additions")

measured = {"fills": fills, "adds": adds, "select": nodes["SelectBackward0"]}
measured |= {"attention_products": nodes["MmBackward0"]}
measured |= {name: operators[name] for name in ("mm", "addmm", "add_", "fill_")}
assert fills == 3 * BATCH * HEADS * BLOCKS, (
    "For each head that was picked out, backward fills a tensor the size of all heads."
)
assert adds == fills - 3 * BLOCKS, "It then adds those tensors up, one at a time."
