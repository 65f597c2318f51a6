# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Which lines need a tensor's values? Try them on a tensor that has none."""

import torch

x = torch.empty(8, device="meta")
LINES = {
    "x + 1": lambda: x + 1,
    "x.sum()": lambda: x.sum(),
    "x.argmax()": lambda: x.argmax(),
    "torch.where(x > 0, x, 0)": lambda: torch.where(x > 0, x, 0),
    "x.sum().item()": lambda: x.sum().item(),
    "bool(x.sum() > 0)": lambda: bool(x.sum() > 0),
    "x.cpu()": lambda: x.cpu(),
    "x[x > 0]": lambda: x[x > 0],
    "x.nonzero()": lambda: x.nonzero(),
    "x.unique()": lambda: x.unique(),
}

needs = []
for line, run in LINES.items():
    try:
        run()
        needs.append(False)
    except RuntimeError:
        needs.append(True)
    print(f"{line:26} {'needs values' if needs[-1] else 'shapes are enough'}")

measured = {"tried": len(needs), "need_values": sum(needs)}

assert not any(needs[:4]), "Arithmetic, reductions and where need only shapes."
assert all(needs[4:7]), "Bringing a result to Python or to the CPU needs values."
assert all(needs[7:]), "A result whose shape depends on the data needs values."
