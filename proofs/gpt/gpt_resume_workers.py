"""Resume a run whose workers draw random numbers, with fewer workers than before."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import copy

import torch
from _gpt import GPT, TEXT, loss_of
from torch.nn.utils import parameters_to_vector
from torch.utils.data import DataLoader, Dataset

SIZE, BATCH, STOP, END = 32, 4, 3, 12


class Noisy(Dataset):
    def __init__(self, keyed):
        self.keyed = keyed

    def __getitem__(self, key):
        epoch, index = key
        own = torch.Generator().manual_seed(epoch * SIZE + index)
        hide = torch.rand(32, generator=own if self.keyed else None) < 0.1
        text = TEXT[index * 32 :][:33]
        return text[:-1].masked_fill(hide, 0), text[1:]


def keys(first, last):
    for step in range(first, last):
        epoch, done = divmod(step, SIZE // BATCH)
        order = torch.randperm(SIZE, generator=torch.Generator().manual_seed(epoch))
        yield [(epoch, index) for index in order.view(-1, BATCH)[done].tolist()]


def train(data, workers, state=None):
    torch.manual_seed(0)
    model = GPT(width=32, dropout=0.1)
    optimizer, first = torch.optim.AdamW(model.parameters()), 0
    if state:
        model.load_state_dict(state[0])
        optimizer.load_state_dict(copy.deepcopy(state[1]))
        torch.set_rng_state(state[2])
        first = STOP
    options = {"num_workers": workers, "generator": torch.Generator().manual_seed(0)}
    loader = DataLoader(data, batch_sampler=list(keys(first, END)), **options)
    for step, batch in enumerate(loader, first + 1):
        optimizer.zero_grad()
        loss_of(model, *batch).backward()
        optimizer.step()
        if step == STOP:
            state = model.state_dict(), optimizer.state_dict(), torch.get_rng_state()
            state = copy.deepcopy(state)
    return parameters_to_vector(model.parameters()), state


measured = {}
if __name__ == "__main__":
    torch.set_num_threads(1)
    for keyed in (False, True):
        weights, state = train(Noisy(keyed), 2)
        same = [torch.equal(train(Noisy(keyed), n, state)[0], weights) for n in (2, 0)]
        measured["keyed" if keyed else "default"] = same
        for n, exact in zip((2, 0), same, strict=True):
            print(f"keyed={keyed!s:7}num_workers={n}  torch.equal: {exact}")

    assert not any(measured["default"]), (
        "Noise from the default generator spoils a resume, even with the same workers."
    )
    assert all(measured["keyed"]), (
        "Noise seeded by the epoch and the index resumes exactly, with workers or none."
    )
