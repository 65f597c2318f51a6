# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Hold a step to a budget of calls and bytes, and put each fault back in turn."""

import torch
from _journey import Found, Mended
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

torch.set_num_threads(1)


class Ledger(TorchDispatchMode):
    calls = written = 0

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        self.calls += 1
        if not func.is_view:
            tensors = filter(torch.is_tensor, tree_leaves(result))
            self.written += sum(each.nbytes for each in tensors)
        return result


def cost(kind):
    run = kind()
    run.step()  # the first step also makes the optimizer's state
    with Ledger() as ledger:
        run.step()
    return {"calls": ledger.calls, "mb": ledger.written / 1e6}


def is_within(row, budget):
    return all(row[key] <= 1.1 * budget[key] for key in budget)


budget, rows = cost(Mended), {"mended": cost(Mended)}
for name in ("debug", "batch", "build", "fused"):
    rows[name] = cost(type(name, (Mended,), {name: getattr(Found, name)}))
caught = [name for name, row in rows.items() if not is_within(row, budget)]
print("over budget:", *caught)

measured = {"rows": rows}
assert rows["mended"] == budget, "The counts of a step repeat exactly."
assert caught == ["debug", "batch", "build", "fused"], (
    "Each of the four faults, alone, breaks the budget."
)
