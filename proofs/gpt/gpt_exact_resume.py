"""Stop a run in mid-epoch and resume it, leaving out each piece of state in turn."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import io

import torch
from _gpt import GPT, get_batch, loss_of
from torch.nn.utils import clip_grad_norm_, parameters_to_vector
from torch.optim.lr_scheduler import LambdaLR
from torch.utils.data import DataLoader, TensorDataset

torch.set_num_threads(1)
torch.manual_seed(0)
data, test = TensorDataset(*get_batch(128, 32)), get_batch(32, 32)
BATCH, EPOCH, STOP, END = 8, 16, 24, 40


def batches(step, own_generator=True):
    """The batches from this step on. Their order depends only on the epoch."""
    while True:
        epoch, done = divmod(step, EPOCH)
        shuffler = torch.Generator().manual_seed(epoch)
        order = torch.randperm(len(data), generator=shuffler).view(EPOCH, BATCH)
        own = shuffler if own_generator else None
        yield from DataLoader(data, batch_sampler=order[done:].tolist(), generator=own)
        step += EPOCH - done


def build(seed):
    torch.manual_seed(seed)
    model = GPT(width=32, dropout=0.1)
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-2)
    scheduler = LambdaLR(optimizer, lambda n: min((n + 1) / 10, (END - n) / 30))
    return {"model": model, "optimizer": optimizer, "scheduler": scheduler}


def save(run, step):
    state = {name: part.state_dict() for name, part in run.items()}
    file = io.BytesIO()
    torch.save(state | {"random": torch.get_rng_state(), "step": step}, file)
    return file.getvalue()


def resume(file, without=None):
    run, state = build(seed=1), torch.load(io.BytesIO(file))
    for name, part in run.items():
        if name != without:
            part.load_state_dict(state[name])
    if without != "random":
        torch.set_rng_state(state["random"])  # last, since building draws numbers
    return run, 0 if without == "step" else state["step"]


def train(run, source, steps):
    model, optimizer, scheduler = run.values()
    losses = []
    for _ in range(steps):
        optimizer.zero_grad()
        loss = loss_of(model, *next(source))
        loss.backward()
        clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        scheduler.step()
        losses.append(loss.item())
    return losses, parameters_to_vector(model.parameters()).detach()


def unbroken(own_generator):
    run, source = build(seed=0), batches(0, own_generator)
    _, start = train(run, source, STOP)
    return save(run, STOP), start, *train(run, source, END - STOP)


rows, originals = {}, {own: unbroken(own) for own in (True, False)}
for without in ["nothing", "model", "optimizer", "scheduler", "random", "step", "own"]:
    file, start, losses, weights = originals[without != "own"]
    run, step = resume(file, without)
    again, ended = train(run, batches(step, without != "own"), END - STOP)
    rows[without] = {
        "equal": sum(a == b for a, b in zip(losses, again, strict=True)),
        "off": ((ended - weights).norm() / (weights - start).norm()).item(),
        "exact": torch.equal(ended.view(torch.int32), weights.view(torch.int32)),
        "loss": loss_of(run["model"].eval(), *test).item(),
    }
print(f"stopped after step {STOP} of {END}, with {EPOCH} steps to an epoch")
print("every bit of every weight is the same:", rows["nothing"]["exact"])
measured = {"rows": rows, "steps": END - STOP}

assert rows["nothing"]["exact"] and rows["nothing"]["equal"] == END - STOP, (
    "With all five pieces, the resumed run equals the unbroken one, bit for bit."
)
assert [name for name in rows if rows[name]["exact"]] == ["nothing"], (
    "Each piece is needed, and so is the loader's own generator."
)
assert [row["equal"] for row in rows.values()][1:] == [0, 1, 2, 0, 0, 0], (
    "A lost optimizer shows in the second loss, a lost scheduler in the third."
)
