"""Predict the GPT's size and its first loss, then measure both."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import math
from statistics import mean, stdev

import torch
from _gpt import BLOCKS, CONTEXT, GPT, VOCAB, WIDTH, get_batch, loss_of
from torch import nn

torch.set_num_threads(1)
torch.set_grad_enabled(False)


def parameters(width, blocks):
    block = 12 * width**2 + 13 * width
    return (VOCAB + CONTEXT) * width + blocks * block + 2 * width


def count(model):
    return sum(p.numel() for p in model.parameters())


def first_losses(seed):
    torch.manual_seed(seed)
    model = GPT()
    losses = {"small": loss_of(model, tokens, targets)}
    model.tokens.reset_parameters()  # as nn.Embedding would have left them
    model.positions.reset_parameters()
    losses["default"] = loss_of(model, tokens, targets)
    echoes.append((model(tokens).argmax(-1) == tokens).float().mean().item())
    blocks, model.blocks = model.blocks, nn.ModuleList()
    losses["no_blocks"] = loss_of(model, tokens, targets)
    model.blocks, model.head = blocks, nn.Linear(WIDTH, VOCAB, bias=False)
    losses["untied"] = loss_of(model, tokens, targets)
    return losses


torch.manual_seed(0)
tokens, targets = get_batch(4)
repeats, echoes = (tokens == targets).float().mean().item(), []
predicted = {
    "small": math.log(VOCAB) + 0.02**2 * WIDTH / 2,
    "default": (1 - repeats) * WIDTH / math.sqrt(2),
    "no_blocks": (1 - repeats) * WIDTH / math.sqrt(2),
    "untied": math.log(VOCAB) + 1 / 6,
}
runs, loss = [first_losses(seed) for seed in range(30)], {}
for name, value in predicted.items():
    found = [run[name].item() for run in runs]
    loss[name] = {"predicted": value, "mean": mean(found), "spread": stdev(found)}

model, shapes = GPT(), {}
for name, module in model.named_modules():
    module.register_forward_hook(lambda m, x, y, n=name: shapes.update({n: y.shape}))
model(get_batch()[0])
del shapes[""]
measured = {"formula": parameters(WIDTH, BLOCKS), "count": count(model), "loss": loss}
measured |= {"shapes": shapes, "blocks": BLOCKS, "vocab": VOCAB}
measured |= {"repeats": repeats, "echoes": mean(echoes)}
print(f"parameters by the formula: {measured['formula']:,}")
print(f"parameters in the model: {measured['count']:,}")
print(f"targets that repeat their input: {repeats:.0%}")
print(f"guesses that repeat it, tied at the default scale: {mean(echoes):.0%}")

ratio = {name: row["mean"] / row["predicted"] for name, row in loss.items()}
assert all(
    count(GPT(width, blocks)) == parameters(width, blocks)
    for width, blocks in [(WIDTH, BLOCKS), (32, 5)]
), "The formula gives the number of parameters, also for another width and depth."
assert abs(ratio["small"] - 1) < 0.02 and abs(ratio["untied"] - 1) < 0.02, (
    "With small embeddings, or an untied head, the first loss is as predicted, to 2%."
)
assert mean(echoes) > 0.99 and 0.85 < ratio["default"] < ratio["no_blocks"], (
    "Tied at the default scale, the model repeats its input; the blocks soften that."
)
assert abs(ratio["no_blocks"] - 1) < 0.03, (
    "Without its blocks, that model has the predicted loss, to 3%."
)
