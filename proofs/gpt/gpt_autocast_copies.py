"""Weigh what the GPT saves for its backward pass, with autocast and without."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from _gpt import BLOCKS, GPT, VOCAB, WIDTH, get_batch, loss_of

torch.set_num_threads(1)
torch.manual_seed(0)
model = GPT()
weights = {p.untyped_storage().data_ptr() for p in model.parameters()}


def is_cast_weight(tensor):
    node = (tensor if tensor._base is None else tensor._base).grad_fn
    if node is None or node.name() != "ToCopyBackward0":
        return False
    return hasattr(node.next_functions[0][0], "variable")


def saved(batch, autocast):
    copies, others = {}, {}

    def note(tensor):
        storage = tensor.untyped_storage()
        if storage.data_ptr() not in weights:
            kind = copies if is_cast_weight(tensor) else others
            kind[storage.data_ptr()] = storage.nbytes()
        return tensor.detach()

    hooks = torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor)
    with hooks, torch.autocast("cpu", enabled=autocast):
        loss_of(model, *get_batch(batch))
    return sum(copies.values()), sum(others.values())


predicted, rows = 2 * (BLOCKS * 12 * WIDTH**2 + VOCAB * WIDTH), {}
for batch in (1, 4, 16):
    plain, (copies, others) = sum(saved(batch, False)), saved(batch, True)
    rows[f"b{batch}"] = {"batch": batch, "plain": plain, "copies": copies}
    rows[f"b{batch}"] |= {"others": others, "ratio": (copies + others) / plain}
print(f"predicted copies of the weights: {predicted / 1024:,.0f} KiB")
measured = {"predicted": predicted, "rows": rows}

assert all(row["copies"] == predicted for row in rows.values()), (
    "At every batch size, the copies take two bytes for each weight of a linear layer."
)
assert rows["b1"]["ratio"] > 1.1 and 0.5 < rows["b16"]["ratio"] < 0.8, (
    "Autocast keeps more than float32 for one sequence, and less for sixteen."
)
