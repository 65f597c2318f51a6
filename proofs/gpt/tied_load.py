# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Load the GPT onto the meta device with assign=True, and count its parameters."""

import torch
from _gpt import GPT, get_batch, loss_of

torch.set_num_threads(1)
torch.manual_seed(0)
original, batch = GPT(), get_batch()
torch.save(original.state_dict(), "gpt.pt")


def load(tie_again):
    with torch.device("meta"):
        model = GPT()
    model.load_state_dict(torch.load("gpt.pt", mmap=True), assign=True)
    if tie_again:
        model.head.weight = model.tokens.weight
    return model


models = {"original": original, "loaded": load(False), "tied again": load(True)}
rows, weights = {}, {}
for name, model in models.items():
    before = model.tokens.weight.detach().clone()
    loss = loss_of(model, *batch)
    loss.backward()
    torch.optim.AdamW(model.parameters(), lr=1e-3).step()
    weights[name] = model.tokens.weight.detach()
    count = sum(p.numel() for p in model.parameters())
    move = (weights[name] - before).abs().max().item()
    rows[name] = {"count": count, "loss": loss.item(), "move": move}
    print(f"{name:10} {count:,} parameters, loss {loss:.4f}, largest step {move:.4f}")

measured = rows
first, loaded, mended = rows.values()
assert abs(loaded["loss"] - first["loss"]) < 1e-5, "The loaded model has the same loss."
assert loaded["count"] == first["count"] + before.numel(), (
    "It counts the shared matrix as two parameters."
)
assert 1.9 < loaded["move"] / first["move"] < 2.1, (
    "AdamW moves some of that matrix's numbers twice as far."
)
assert (
    mended["count"] == first["count"] and 0.99 < mended["move"] / first["move"] < 1.01
), "Tying the weights again restores the count and the step."
