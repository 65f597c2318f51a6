"""Train the GPT for a hundred steps, and let it go on from a few numbers."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from _gpt import CONTEXT, GPT, TEXT, get_batch, loss_of
from torch.nn.utils import clip_grad_norm_
from torch.optim.lr_scheduler import LambdaLR

torch.set_num_threads(1)
torch.manual_seed(0)
history = []


def factor(step):
    """Rise for ten steps, hold, and fall during the last twenty."""
    return min((step + 1) / 10, 1, (100 - step) / 20)


model = GPT()
optimizer = torch.optim.AdamW(model.parameters(), lr=3e-3)
scheduler = LambdaLR(optimizer, factor)
for _ in range(100):
    optimizer.zero_grad()
    loss = loss_of(model, *get_batch())
    loss.backward()
    norm = clip_grad_norm_(model.parameters(), 1.0)
    history.append((loss.item(), norm.item(), optimizer.param_groups[0]["lr"]))
    optimizer.step()
    scheduler.step()


@torch.no_grad()
def go_on(starts):
    prompts = [f"{n} {n + 1} {n + 2} ".encode() for n in starts]
    tokens = torch.tensor([list(prompt) for prompt in prompts])
    for _ in range(19):
        best = model(tokens[:, -CONTEXT:])[:, -1].argmax(-1, keepdim=True)
        tokens = torch.cat([tokens, best], 1)
    return [bytes(row).decode(errors="replace") for row in tokens.tolist()]


model.eval()
losses, norms, rates = zip(*history, strict=True)
print(f"loss: {losses[0]:.2f} -> {losses[-1]:.2f}")
for line in go_on([1234, 4711, 8095]):
    print(f"{line[:14]} -> {line[15:]}")
starts = range(1000, 9990, 223)
lines = zip(starts, go_on(starts), strict=True)
right = sum(line[15:20] == f"{n + 3} " for n, line in lines) / len(starts)
print(f"prompts whose next number is right: {right:.0%}")
shares = TEXT.bincount() / len(TEXT)
frequencies = torch.special.entr(shares).sum().item()
print(f"loss from knowing only how common each byte is: {frequencies:.2f}")
measured = {"losses": losses, "norms": norms, "rates": rates, "right": right}
measured |= {"frequencies": frequencies, "last": losses[-1]}

assert losses[-1] < frequencies / 2 and right > 0.5, (
    "After a hundred steps, the GPT continues most prompts with the right number."
)
assert list(rates) == [3e-3 * factor(step) for step in range(100)], (
    "The scheduler sets the optimizer's rate for every step, the first included."
)
