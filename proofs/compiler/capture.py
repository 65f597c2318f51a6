# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Give torch.compile a backend that prints the graph and runs it unchanged."""

import textwrap

import torch

graphs = []


def show(graph_module, example_inputs):
    graphs.append(graph_module.graph)
    for node in graph_module.graph.nodes:
        target = getattr(node.target, "__name__", node.target)
        print(f"{node.op:14} {node.name:6} {target:7} {node.args}")
    return graph_module.forward


def wobble(x, settings):
    for turn in range(settings["turns"]):
        x = torch.sin(x) + turn
    return x


compiled = torch.compile(wobble, backend=show)
inputs = [torch.randn(8) for _ in range(5)]
same = all(compiled(x, {"turns": 3}).equal(wobble(x, {"turns": 3})) for x in inputs)

(entry,) = torch._dynamo.eval_frame._debug_get_cache_entry_list(wobble)
guards = str(entry.guard_manager)
print("\ntwo of the guards:")
for line in guards.splitlines():
    if "TENSOR_MATCH" in line or "EQUALS_MATCH" in line:
        text = line.lstrip("|+- ").split("  #")[0].strip()
        print(textwrap.fill(text, 72, subsequent_indent="    "))

calls = [node for node in graphs[0].nodes if node.op == "call_function"]
measured = {"calls": len(calls)}
assert len(graphs) == 1 and same, "Five calls share one graph and match eager mode."
assert len(calls) == 6, "Three turns of the loop become six calls, with no loop left."
assert "size=[8]" in guards, "A guard fixes the size of the input."
assert "['turns'] == 3" in guards, "A guard fixes the number of turns."
