# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count what four cosines save for backward, in eager mode and compiled."""

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func
from torch._functorch.partitioners import min_cut_rematerialization_partition

graphs = []


def note(graph_module, example_inputs):
    nodes = [node for node in graph_module.graph.nodes if node.op == "call_function"]
    graphs.append([node.target.overloadpacket.__name__ for node in nodes])
    return make_boxed_func(graph_module.forward)


def cosines(x):
    return x.cos().cos().cos().cos()


def run(function):
    saved = []
    with torch.autograd.graph.saved_tensors_hooks(
        lambda tensor: saved.append(tensor) or tensor, lambda tensor: tensor
    ):
        y = function(x)
    return len(saved), torch.autograd.grad(y.sum(), x)[0]


x = torch.randn(1024, requires_grad=True)
split = min_cut_rematerialization_partition
backend = aot_autograd(fw_compiler=note, partition_fn=split)
eager, eager_grad = run(cosines)
compiled, compiled_grad = run(torch.compile(cosines, backend=backend))
forward, backward = graphs
print("forward: ", *forward)
print("backward:", *backward)
print(f"tensors saved: eager {eager}, compiled {compiled}")

measured = {"eager": eager, "compiled": compiled, "again": backward.count("cos")}
assert (eager, compiled) == (4, 1), "Eager mode saves four tensors; the compiler, one."
assert "cos" in backward, "The backward graph computes cosines again."
assert torch.allclose(eager_grad, compiled_grad), "The gradients agree."
