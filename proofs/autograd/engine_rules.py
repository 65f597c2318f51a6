"""Watch the order in which nodes run, then call backward again."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch

x = torch.tensor(1.0, requires_grad=True)
h = x * 3
s, c = h.sin(), h.cos()
y = s + c

order = []
leaf = h.grad_fn.next_functions[0][0]
for node in [leaf, h.grad_fn, s.grad_fn, c.grad_fn, y.grad_fn]:
    name = type(node).__name__
    node.register_prehook(lambda grads, name=name: order.append(name))

y.backward(retain_graph=True)
measured = {"order": order.copy(), "once": x.grad.item()}
y.backward()
measured["twice"] = x.grad.item()
refusal = ""
try:
    y.backward()
except RuntimeError as error:
    refusal = str(error)

ran = measured["order"]
for step, name in enumerate(ran, 1):
    print(step, name)
print(f"\nx.grad after one pass:   {measured['once']:.4f}")
print(f"x.grad after two passes: {measured['twice']:.4f}")
print("third pass:", refusal.split(" (")[0])

assert ran.index("CosBackward0") < ran.index("SinBackward0"), (
    "Of two nodes that are both ready, the newer one runs first."
)
assert ran[3:] == ["MulBackward0", "AccumulateGrad"], (
    "A node whose result was used twice waits for both users and runs once."
)
assert measured["twice"] == 2 * measured["once"] != 0, (
    "A second backward pass adds to the gradient that is already there."
)
assert "second time" in refusal, (
    "Once a pass has released the saved tensors, another pass raises an error."
)
