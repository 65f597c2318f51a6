# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Export one step of decoding, and use it for prompts of other sizes."""

import torch
from _decoder import Decoder, generate
from _gpt import BLOCKS, CONTEXT, GPT, get_batch
from torch.export import Dim, export

torch.set_num_threads(1)
torch.set_grad_enabled(False)
torch.manual_seed(0)
decoder = Decoder(GPT())

batch, length = Dim("batch", max=64), Dim("length", max=CONTEXT)
example = (get_batch(2, 3)[0], torch.arange(3), decoder.new_cache(2))
shapes = {
    "tokens": {0: batch, 1: length},
    "places": {0: length},
    "cache": [[{0: batch}, {0: batch}]] * BLOCKS,
}
program = export(decoder, example, dynamic_shapes=shapes)
step = program.module()

calls = [str(n.target) for n in program.graph.nodes if n.op == "call_function"]
writes = calls.count("aten.index_copy_.default")
print(f"calls in the graph: {len(calls)}, writes to the cache: {writes}")
same = []
for size in (1, 1), (5, 9), (1, 60):
    prompt, caches = get_batch(*size)[0], [decoder.new_cache(size[0]) for _ in "ab"]
    ours = generate(decoder, prompt, 5, caches[0])
    theirs = generate(step, prompt, 5, caches[1])
    torch.testing.assert_close(*caches)
    same.append(ours.equal(theirs))
    print(f"prompt of shape {list(size)}, same tokens: {same[-1]}")


class KeepsCount(Decoder):
    place = 0

    def forward(self, token, cache):
        self.place += 1
        return super().forward(token, torch.tensor([self.place - 1]), cache)


def slots_filled(module):
    cache = decoder.new_cache(1)
    for _ in range(10):
        module(token, cache)
    return cache[0][0][0, 0].any(dim=1).sum().item()


token = torch.tensor([[48]])
frozen = export(KeepsCount(decoder.gpt), (token, decoder.new_cache(1))).module()
filled = {
    "eager": slots_filled(KeepsCount(decoder.gpt)),
    "export": slots_filled(frozen),
}
print("with the place in a Python number, slots filled by ten steps:")
print(f"  eager {filled['eager']}, exported {filled['export']}")

measured = {"calls": len(calls), "writes": writes, "filled": filled}
assert all(same), (
    "One exported graph reads prompts of any size and writes the same tokens."
)
assert writes == 2 * BLOCKS, "The graph writes into the caller's cache."
assert filled == {"eager": 10, "export": 1}, (
    "A count kept in a Python number stops counting once exported, with no error."
)
