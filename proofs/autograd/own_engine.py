"""Walk PyTorch's graph with an engine of our own, and compare it with the real one."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import heapq
from collections import Counter, defaultdict

import torch
from torch import nn


def count_senders(root):
    """For each node, the number of links that lead to it."""
    waiting, stack = Counter(), [root]
    while stack:
        for node, _ in stack.pop().next_functions:
            if node is not None:
                waiting[node] += 1
                if waiting[node] == 1:
                    stack.append(node)
    return waiting


def run_node(node, buffer):
    """Call a node on the gradients that have arrived for it."""
    if hasattr(node, "variable"):  # An AccumulateGrad, and its leaf.
        leaf, grad = node.variable, buffer[0]
        if grad is not None:
            leaf.grad = grad.clone() if leaf.grad is None else leaf.grad + grad
        return ()
    grads = node(*(buffer[i] for i in range(len(node._input_metadata))))
    return grads if isinstance(grads, tuple) else (grads,)


def deliver(grad, node, slot, buffer):
    """Fit a gradient to its tensor, and add it to those that came before."""
    if grad is not None:
        wanted = node._input_metadata[slot]
        grad = grad.sum_to_size(wanted.shape).to(wanted.dtype)
        buffer[slot] = grad if buffer[slot] is None else buffer[slot] + grad


@torch.no_grad()
def backward(loss, priority=lambda node: -node._sequence_nr()):
    root = loss.grad_fn
    waiting = count_senders(root)
    buffers = defaultdict(lambda: defaultdict(lambda: None))
    buffers[root][loss.output_nr] = torch.ones_like(loss)
    ready, order = [(0, 0, root)], []
    while ready:
        *_, node = heapq.heappop(ready)
        order.append(node)
        grads = run_node(node, buffers.pop(node))
        for grad, (target, slot) in zip(grads, node.next_functions, strict=True):
            if target is None:  # This input needs no gradient.
                continue
            deliver(grad, target, slot, buffers[target])
            waiting[target] -= 1
            if waiting[target] == 0:
                heapq.heappush(ready, (priority(target), id(target), target))
    return order


def take_grads(leaves):
    grads = [leaf.grad for leaf in leaves]
    for leaf in leaves:
        leaf.grad = None
    return grads


def merge_leaves(order):
    """All AccumulateGrad nodes have one priority, so neighbours may swap."""
    merged = []
    for node in order:
        if not hasattr(node, "variable"):
            merged.append(node)
        elif isinstance(merged[-1], set):
            merged[-1].add(node)
        else:
            merged.append({node})
    return merged


def compare(loss, leaves, **options):
    ours, real = backward(loss, **options), []
    our_grads = take_grads(leaves)
    hooks = [n.register_prehook(lambda _, n=n: real.append(n)) for n in ours]
    loss.backward(retain_graph=True)
    for hook in hooks:
        hook.remove()
    pairs = list(zip(our_grads, take_grads(leaves), strict=True))
    return {
        "nodes": len(ours),
        "same_order": merge_leaves(ours) == merge_leaves(real),
        "elements": sum(a.numel() for a, _ in pairs),
        "differ": sum((a != b).sum().item() for a, b in pairs),
        "error": max(((a - b).norm() / b.norm()).item() for a, b in pairs),
    }


torch.set_num_threads(1)
torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
toy = model(torch.randn(64, 128)).sum(), list(model.parameters())
layer = nn.TransformerEncoderLayer(32, 4, 64, batch_first=True)
x = torch.randn(4, 16, 32)
encoder = layer(x).sin().sum(), list(layer.parameters())
w = torch.randn(1000, requires_grad=True)
fan = torch.stack([(w * k).sin() for k in range(1, 9)]).sum(), [w]

measured = {
    "toy": compare(*toy),
    "encoder": compare(*encoder),
    "fan": compare(*fan),
    "oldest": compare(*fan, priority=lambda node: node._sequence_nr()),
}
print("the running example, in the order in which our engine runs it")
for node in backward(toy[0]):
    print(f"{node._sequence_nr():>22}  {type(node).__name__}")

*newest, oldest = measured.values()
assert all(run["same_order"] for run in newest), (
    "Taking the newest ready node gives PyTorch's order, but for ties among leaves."
)
assert all(run["differ"] == 0 for run in newest), (
    "In that order, every gradient equals PyTorch's exactly."
)
assert not oldest["same_order"] and 0 < oldest["error"] < 1e-5, (
    "Taking the oldest ready node changes the gradient, but only by rounding."
)
