"""Call one function on two inputs, and read the graph that each call leaves."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch


def double_until_large(x):
    turns = 0
    while x < 30:
        x = x * 2
        turns += 1
    return x, turns


def chain(node):
    while node is not None:
        yield type(node).__name__
        node = node.next_functions[0][0] if node.next_functions else None


measured = {}
for name, start in [("short", 8.0), ("long", 1.0)]:
    x = torch.tensor(start, requires_grad=True)
    y, turns = double_until_large(x)
    nodes = list(chain(y.grad_fn))
    y.backward()
    measured[name] = {"turns": turns, "nodes": len(nodes), "grad": x.grad.item()}
    print(f"x = {start}: {turns} turns, y = {y.item()}, gradient {x.grad.item()}")
    for node in nodes:
        print("   ", node)

runs = measured.values()
assert all(run["nodes"] == run["turns"] + 1 for run in runs), (
    "Each graph has one node for each turn of the loop, and one for the leaf."
)
assert all(run["grad"] == 2 ** run["turns"] for run in runs), (
    "Each gradient is that of the path which the call really took."
)
