"""Count what the running example saves, then store it in fewer bytes."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn
from torch.autograd.graph import saved_tensors_hooks
from torch.multiprocessing.reductions import StorageWeakRef

torch.manual_seed(0)
model = nn.Sequential(nn.Linear(128, 256), nn.ReLU(), nn.Linear(256, 10))
x = torch.randn(64, 128)
weights = {p.untyped_storage().data_ptr() for p in model.parameters()}


def is_weight(tensor):
    return tensor.untyped_storage().data_ptr() in weights


def keep(tensor):
    return tensor.detach()


def halve(tensor):
    return tensor.detach() if is_weight(tensor) else tensor.detach().bfloat16()


copies = {}


def halve_once(tensor):
    storage = StorageWeakRef(tensor.untyped_storage())
    view = tensor.shape, tensor.stride(), tensor.storage_offset()
    key = storage, view, tensor._version
    if key not in copies:
        copies[key] = halve(tensor)
    return copies[key]


def step(pack):
    kept, shapes = {}, []

    def pack_and_count(tensor):
        shapes.append(tuple(tensor.shape))
        packed = pack(tensor)
        if not is_weight(packed):
            storage = packed.untyped_storage()
            kept[storage.data_ptr()] = storage.nbytes()
        return packed

    with saved_tensors_hooks(pack_and_count, lambda packed: packed.float()):
        loss = model(x).sum()
    copies.clear()
    grads = torch.autograd.grad(loss, model.parameters())
    errors = [(a - b).norm() / b.norm() for a, b in zip(grads, true, strict=True)]
    return {
        "loss": loss.item(),
        "shapes": shapes,
        "storages": list(kept.values()),
        "bytes": sum(kept.values()),
        "error": max(errors).item(),
    }


true_loss = model(x).sum()
true = torch.autograd.grad(true_loss, model.parameters())
measured = {pack.__name__: step(pack) for pack in [keep, halve, halve_once]}
print("handed to the hook:", *measured["keep"]["shapes"])
print(f"{'':12}{'KiB kept':>10}{'error of the gradient':>24}")
for name, run in measured.items():
    print(f"{name:12}{run['bytes'] // 1024:>10}{run['error']:>24.2%}")

plain, naive, once = measured.values()
assert plain["bytes"] == 4 * 64 * (128 + 256) and plain["error"] == 0, (
    "Weights apart, the graph keeps the input and one hidden tensor."
)
assert naive["bytes"] == 2 * 64 * (128 + 2 * 256), (
    "A tensor that two nodes save is packed twice."
)
assert 2 * once["bytes"] == plain["bytes"], "Packing each once halves the bytes."
assert once["loss"] == true_loss.item() and 0 < once["error"] < 2**-8, (
    "The loss is unchanged, and the gradients move by less than bfloat16's rounding."
)
