"""Write to half of a tensor through a view, and see how the graph is rewired."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch


def chain(tensor):
    node, names = tensor.grad_fn, []
    while node is not None:
        names.append(type(node).__name__)
        node = node.next_functions[0][0] if node.next_functions else None
    return names


def show(title):
    chains = {"base": chain(base), "left": chain(left), "right": chain(right)}
    print(title)
    for name, names in chains.items():
        print(f"  {name:7}{' > '.join(names[:-1])}")
    return chains


x = torch.ones(4, requires_grad=True)
base = x.clone()
left, right = base[:2], base[2:]
before = show("before the write")
left.mul_(3)
after = show("after left.mul_(3)")
base.sum().backward()
print("gradient of base.sum():", x.grad.tolist())


def gradient_traffic(writes):
    """Fill the rows of a table, and count the elements that nodes send to it."""
    source = torch.ones(100, requires_grad=True)
    rows = [source * i for i in range(writes)]
    filled = torch.zeros(writes, 100)
    for i, row in enumerate(rows):
        filled[i] = row
    return {"filled": sent_by(filled), "stacked": sent_by(torch.stack(rows))}


def sent_by(table):
    sizes, node = [], table.grad_fn
    while type(node).__name__ in ("CopySlices", "StackBackward0"):
        node.register_hook(
            lambda sent, _: sizes.extend(g.numel() for g in sent if g is not None)
        )
        node = node.next_functions[0][0]
    table.sum().backward(retain_graph=True)
    return sum(sizes)


few, many = gradient_traffic(10), gradient_traffic(100)
measured = {
    "before": before,
    "after": after,
    "grad": x.grad.tolist(),
    "few": few,
    "many": many,
}
print("\nelements of gradient sent back by a table with rows of 100")
print(f"{'rows':>6}{'table[i] = row':>18}{'torch.stack':>14}")
for rows, sent in [(10, few), (100, many)]:
    print(f"{rows:>6}{sent['filled']:>18,}{sent['stacked']:>14,}")

assert after["base"] == ["CopySlices", *before["base"]], (
    "A write through a view puts a CopySlices node in front of the base's history."
)
assert after["left"] == after["right"] == ["AsStridedBackward0", *after["base"]], (
    "Both views now lead to that node, even the one that was not written."
)
assert x.grad.tolist() == [3, 3, 1, 1], (
    "The write's rule is applied to the written part of the gradient only."
)
assert many["filled"] > 90 * few["filled"] and many["stacked"] == 10 * few["stacked"], (
    "Ten times the rows cost about a hundred times the gradient when written one by "
    "one, and ten times when stacked."
)
