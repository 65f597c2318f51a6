"""Formulas for the memory of the GPT, and what the proofs of them share."""

from functools import partial

from _gpt import BLOCKS, HEADS, VOCAB, WIDTH, loss_of
from torch.utils.checkpoint import checkpoint


def kept_bytes(way, batch, length, d=WIDTH, blocks=BLOCKS, vocab=VOCAB):
    block, end, copies = 4 * 16 * d, 4 * (2 * d + vocab), 0
    if way == "plain":
        block += 4 * HEADS * length + (4 * 2 * d if batch == 1 else 0)
    elif way == "autocast":
        block = 4 * 2 * d + 2 * 14 * d
        end -= 2 * d
        copies = 2 * (blocks * 12 * d * d + vocab * d)
    elif way == "checkpointed":
        block = 4 * d
    return batch * length * (blocks * block + end) + copies


def peak_bytes(way, model, batch, length):
    sizes = [p.numel() for p in model.parameters()]
    (vocab, d), blocks = model.tokens.weight.shape, len(model.blocks)
    kept = kept_bytes(way, batch, length, d, blocks, vocab)
    tokens = batch * length
    moments = [
        12 * sum(sizes) + kept + 8 * tokens * vocab,
        16 * sum(sizes) + 8 * max(sizes),
    ]
    if way == "checkpointed":
        moments.append(16 * sum(sizes) + 4 * tokens * d * (blocks + 20))
    return max(moments)


def checkpoint_blocks(model):
    for block in model.blocks:
        block.forward = partial(checkpoint, block.forward, use_reentrant=False)


def train_step(model, optimizer, batch):
    loss_of(model, *batch).backward()
    optimizer.step()
    optimizer.zero_grad()
