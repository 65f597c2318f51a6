# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Put one check for NaNs at three places in the GPT, and see what is captured."""

import torch
from _gpt import GPT, get_batch
from torch import nn


class Checked(nn.Sequential):
    def forward(self, x):
        y = self[0](x)
        if not y.isfinite().all():
            raise ValueError
        return y


class Asserted(nn.Sequential):
    def forward(self, x):
        y = self[0](x)
        assert y.isfinite().all()
        return y


def count(graph_module, example_inputs):
    nodes = [node for node in graph_module.graph.nodes if node.op.startswith("call")]
    names = [getattr(node.target, "__name__", node.target) for node in nodes]
    names = [name for name in names if name not in ("isfinite", "all", "_assert_async")]

    def run(*inputs):
        runs.append(names)
        return graph_module(*inputs)

    return run


torch.set_num_threads(1)
torch.manual_seed(0)
tokens, _ = get_batch()
measured = {"places": {}}
for place in ("nowhere", "norm", "block", "attention", "asserted"):
    model, runs = GPT(), []
    if place == "norm":
        model.norm = Checked(model.norm)
    if place == "block":
        model.blocks = nn.ModuleList(Checked(block) for block in model.blocks)
    if place in ("attention", "asserted"):
        wrap = Checked if place == "attention" else Asserted
        for block in model.blocks:
            block.attention = wrap(block.attention)
    torch.compiler.reset()
    compiled = torch.compile(model, backend=count)
    compiled(tokens)
    sizes = [len(names) for names in runs]
    measured["places"][place] = {"sizes": sizes, "runs": len(runs), "calls": sum(sizes)}
    if place == "nowhere":
        measured["before"] = runs[0].index("layer_norm")  # calls before the loop
    print(f"{place:10} {sum(sizes)} =", " + ".join(map(str, sizes)))

nn.init.constant_(model.positions.weight, torch.nan)
try:
    compiled(tokens)
    caught = False
except RuntimeError:
    caught = True

healthy, norm, block, attention, asserted = measured["places"].values()
assert healthy["runs"] == 1, "The GPT as written is one graph."
assert (norm["runs"], norm["calls"]) == (3, healthy["calls"]), (
    "A break after the loop cuts the graph in three, and loses no call."
)
assert block["calls"] == attention["calls"] == healthy["calls"] - 6, (
    "A break in the loop loses the six calls outside the blocks."
)
assert (block["runs"], attention["runs"]) == (2, 6), (
    "A break one call deeper cuts each block in three."
)
assert asserted == healthy and caught, (
    "As an assert, the check stays in one graph and still catches a NaN."
)
