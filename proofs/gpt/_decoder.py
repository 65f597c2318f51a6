"""Write text with a GPT one token at a time, keeping its keys and values."""

import torch
from torch import nn
from torch.nn import functional as F


class Decoder(nn.Module):
    """Wraps a GPT and shares its weights. For inference only."""

    def __init__(self, gpt):
        super().__init__()
        self.gpt = gpt.eval()

    def new_cache(self, batch):
        """Keys and values for each block, with a slot for every place."""
        weight = self.gpt.positions.weight
        context, width = weight.shape
        heads = self.gpt.blocks[0].attention.heads
        shape = (batch, heads, context, width // heads)
        return [[weight.new_zeros(shape) for _ in "kv"] for _ in self.gpt.blocks]

    def forward(self, tokens, places, cache):
        """Add [batch, length] tokens to the cache, and score the next token."""
        gpt = self.gpt
        x = gpt.tokens(tokens) + gpt.positions(places)
        slots = torch.arange(gpt.positions.num_embeddings, device=places.device)
        visible = slots <= places[:, None]
        for block, (keys, values) in zip(gpt.blocks, cache, strict=True):
            attention = block.attention
            qkv = attention.qkv(block.norm1(x))
            qkv = qkv.view(*tokens.shape, 3, attention.heads, -1)
            q, k, v = qkv.permute(2, 0, 3, 1, 4).unbind()
            keys.index_copy_(2, places, k)
            values.index_copy_(2, places, v)
            mixed = F.scaled_dot_product_attention(q, keys, values, visible)
            x = x + attention.out(mixed.transpose(1, 2).flatten(2))
            x = x + block.mlp(block.norm2(x))
        return gpt.head(gpt.norm(x[:, -1]))


@torch.no_grad()
def generate(step, prompt, count, cache):
    """The next `count` tokens. `step` is a Decoder, or an export of one."""
    tokens, places, written = prompt, torch.arange(prompt.shape[1]), []
    for _ in range(count):
        tokens = step(tokens, places, cache).argmax(-1, keepdim=True)
        places = places[-1:] + 1
        written.append(tokens)
    return torch.cat(written, dim=1)
