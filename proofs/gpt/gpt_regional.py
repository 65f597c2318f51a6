# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Count what the compiler is handed for a whole GPT, and for its blocks."""

import torch
from _gpt import GPT, HEADS, WIDTH, Block, get_batch
from torch import nn


class Numbered(Block):
    def __init__(self, number):
        super().__init__(WIDTH, HEADS, dropout=0.0)
        self.number = number

    def forward(self, x):
        return super().forward(x) / self.number


def handed(model, regional):
    graphs = []

    def count(graph_module, example_inputs):
        graphs.append(sum(n.op.startswith("call") for n in graph_module.graph.nodes))
        return graph_module.forward

    torch.compiler.reset()
    for region in model.blocks if regional else [model]:
        region.compile(backend=count)
    model(tokens)
    return graphs


torch.set_num_threads(1)
torch.manual_seed(0)
tokens, _ = get_batch(batch=2)
measured = {"whole": {}, "regional": {}}
for depth in (2, 4, 8):
    whole, regional = (handed(GPT(blocks=depth), way) for way in (False, True))
    measured["whole"][depth], measured["regional"][depth] = sum(whole), sum(regional)
    print(f"{depth} blocks: whole {whole}, regional {regional}")

model = GPT()
model.blocks = nn.ModuleList(Numbered(number) for number in (1, 2, 3, 4))
numbered = handed(model, regional=True)
print(f"4 numbered blocks: regional {numbered}")

block = measured["regional"][2]
assert all(calls == 6 + block * n for n, calls in measured["whole"].items()), (
    "The whole model's graph holds six calls and a copy of every block."
)
assert set(measured["regional"].values()) == {block}, (
    "Compiled block by block, any depth costs one block."
)
assert len(numbered) == 4, "Blocks that read their own number share nothing."
