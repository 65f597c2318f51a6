# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Mend a GPT that the compiler cannot hold in one graph, and check the mending."""

import torch
from _gpt import GPT, get_batch
from torch.nn import functional as F

SPACE = ord(" ")


class Patient(GPT):
    def __init__(self):
        super().__init__()
        self.step = 0

    def forward(self, tokens, targets):
        self.step += 1
        x = self.tokens(tokens) + self.positions(torch.arange(tokens.shape[1]))
        peaks = []
        for block in self.blocks:
            x = block(x)
            peaks.append(x.abs().max().item())
        scores = self.head(self.norm(x)) * min(self.step / 4, 1)
        keep = targets != SPACE
        return F.cross_entropy(scores[keep], targets[keep]), peaks


class Cured(GPT):
    def __init__(self):
        super().__init__()
        self.register_buffer("step", torch.tensor(0), persistent=False)

    def forward(self, tokens, targets):
        self.step += 1
        x = self.tokens(tokens) + self.positions(torch.arange(tokens.shape[1]))
        peaks = []
        for block in self.blocks:
            x = block(x)
            peaks.append(x.detach().abs().max())
        scores = self.head(self.norm(x)) * (self.step / 4).clamp(max=1)
        scores, targets = scores.flatten(0, 1), targets.flatten()
        return F.cross_entropy(scores, targets, ignore_index=SPACE), peaks


def train(kind, fullgraph=False):
    graphs, log = [], []

    def count(graph_module, example_inputs):
        graphs.append(sum(n.op.startswith("call") for n in graph_module.graph.nodes))
        return graph_module.forward

    torch.compiler.reset()
    torch.manual_seed(0)
    model = kind()
    model.compile(backend=count, fullgraph=fullgraph)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
    for _ in range(6):
        loss, peaks = model(*get_batch(batch=4))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        log.append([loss.item(), *map(float, peaks)])
    print(f"{kind.__name__}, fullgraph={fullgraph}: {graphs}")
    return graphs, torch.tensor(log), list(model.state_dict())


torch.set_num_threads(1)
patient, old_log, old_keys = train(Patient)
forced, _, _ = train(Patient, fullgraph=True)
cured, new_log, new_keys = train(Cured)

measured = {"patient": patient, "forced": forced, "cured": cured}
assert len(patient) == 1 and patient[0] < cured[0] / 2, (
    "The patient also makes just one graph, but it holds under half of the model."
)
assert len(forced) == 6, "With fullgraph=True, the patient compiles at every step."
assert len(cured) == 1, "The cured model compiles once."
assert torch.allclose(old_log, new_log, atol=1e-4) and old_keys == new_keys, (
    "Its losses, its peaks and the keys of its state dict are the patient's."
)
