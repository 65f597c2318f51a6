# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Teach the GPT to count, quantize it, and see what changes in its answers."""

import copy

import torch
from _decoder import Decoder, generate
from _gpt import GPT, get_batch, loss_of
from _int8 import quantize_blocks

torch.set_num_threads(1)
torch.manual_seed(0)
gpt = GPT()
optimizer = torch.optim.AdamW(gpt.parameters(), lr=3e-3)
for _ in range(100):
    optimizer.zero_grad()
    loss_of(gpt, *get_batch()).backward()
    torch.nn.utils.clip_grad_norm_(gpt.parameters(), 1.0)
    optimizer.step()
torch.set_grad_enabled(False)

models = {"float32": gpt, "int8": quantize_blocks(copy.deepcopy(gpt))}
tokens, targets = get_batch(32)
prompts = tokens[:, :20].clone()
prompts[0] = torch.tensor(list(b"4206 4207 4208 4209 "))
print(f"{'prompt':8}", bytes(prompts[0].tolist()).decode())
scores, loss, texts = {}, {}, {}
for name, model in models.items():
    scores[name], loss[name] = model(tokens), loss_of(model, tokens, targets).item()
    decoder = Decoder(model)
    texts[name] = generate(decoder, prompts, 40, decoder.new_cache(32))
    print(f"{name:8}", bytes(texts[name][0].tolist()).decode())
plain = prompts[:1]
for _ in range(40):
    plain = torch.cat([plain, gpt(plain)[:, -1:].argmax(-1)], dim=1)

exact, rounded = scores.values()
error = ((rounded - exact).norm() / exact.norm()).item()
flipped = exact.argmax(-1) != rounded.argmax(-1)
best, second = exact.topk(2).values.unbind(-1)
measured = {"loss": loss, "error": error, "flipped": flipped.float().mean().item()}
measured["lead"] = (best - second).median().item()
measured["flipped_lead"] = ((best - second) * flipped).max().item()
measured["parted"] = (texts["float32"] != texts["int8"]).any(1).sum().item()
print(f"loss: float32 {loss['float32']:.4f}, int8 {loss['int8']:.4f}")
print(f"error of the scores {error:.2%}, best token changed {measured['flipped']:.2%}")
print(f"lead of the best token: median {measured['lead']:.2f},", end=" ")
print(f"largest that was overturned {measured['flipped_lead']:.3f}")
print(f"texts that differ somewhere: {measured['parted']} of 32")

assert plain[0, 20:].equal(texts["float32"][0]), (
    "The trained GPT writes the same text with the cache as without."
)
assert 0 < error < 0.02, "The int8 kernel changes the scores by under 2%."
assert abs(loss["int8"] / loss["float32"] - 1) < 0.01, "The loss moves by under 1%."
assert measured["flipped_lead"] < 0.25, "The best token changes only in a near tie."
