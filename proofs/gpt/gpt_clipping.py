"""Give a narrow GPT one huge gradient, with clipping and without."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import math

import torch
from _gpt import GPT, get_batch, loss_of
from torch.nn.utils import clip_grad_norm_, parameters_to_vector

torch.set_num_threads(1)
RATE, BAD, SPIKE = 3e-3, 20, 1000


def train(spike, limit):
    torch.manual_seed(0)
    model, moves = GPT(width=32), []
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0)
    for step in range(1, 121):
        optimizer.zero_grad()
        loss = loss_of(model, *get_batch(8, 32))
        (loss * (spike if step == BAD else 1)).backward()
        clip_grad_norm_(model.parameters(), limit)
        before = parameters_to_vector(model.parameters()).detach()
        optimizer.step()
        move = parameters_to_vector(model.parameters()).detach() - before
        moves.append(move.abs().median().item() / RATE)
    loss = loss_of(model, *get_batch(64, 32)).item()
    return {"moves": moves, "bad": moves[BAD - 1], "last": moves[-1], "loss": loss}


runs = {
    "calm": train(1, math.inf),
    "spike": train(SPIKE, math.inf),
    "calm_clipped": train(1, 1.0),
    "clipped": train(SPIKE, 1.0),
}
# Adam's two averages when one gradient outweighs all the others.
mean, square = 0.1 / (1 - 0.9**BAD), 0.001 / (1 - 0.999**BAD)
predicted = mean / math.sqrt(square)
calm, spike, control, clipped = runs.values()
print(f"predicted move at the bad step, in learning rates: {predicted:.3f}")
measured = {"runs": runs, "predicted": predicted, "bad_step": BAD}

assert abs(spike["bad"] / predicted - 1) < 0.05, (
    "Unclipped, the huge gradient moves a typical weight as predicted, to 5%."
)
assert spike["last"] < calm["last"] / 10 and spike["loss"] > calm["loss"] + 0.2, (
    "A hundred steps later, the moves are over ten times too small, and the loss lags."
)
assert clipped["last"] > calm["last"] / 3 and clipped["loss"] < control["loss"] + 0.1, (
    "With clipping, the weights keep moving, and the loss ends as if all were calm."
)
