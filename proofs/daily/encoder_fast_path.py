"""Count the operators of PyTorch's own transformer layer under each switch."""

# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
import torch
from torch import nn
from torch.utils._python_dispatch import TorchDispatchMode

torch.set_num_threads(1)
torch.manual_seed(0)
layer = nn.TransformerEncoderLayer(128, 4, 512, dropout=0.0, batch_first=True)
x, measured, results = torch.randn(2, 64, 128), {}, []


class Listen(TorchDispatchMode):
    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        self.heard.append(operator.overloadpacket.__name__)
        return operator(*args, **(kwargs or {}))


def run(name, training, recording):
    listener = Listen()
    listener.heard = heard = []
    with torch.set_grad_enabled(recording), listener:
        results.append(layer.train(training)(x))
    measured[name] = len(heard)
    print(f"{name:16}{len(heard):3}  {heard[0] if len(heard) == 1 else ''}".rstrip())


run("eval", False, True)
run("no_grad", True, False)
run("both", False, False)
handle = layer.linear1.register_forward_hook(lambda *arguments: None)
run("both_and_hook", False, False)
handle.remove()
layer.requires_grad_(False)
run("eval_and_frozen", False, True)

assert measured["both"] == 1 and min(measured["eval"], measured["no_grad"]) > 10, (
    "The two switches together turn the layer into one operator. Neither does alone."
)
assert measured["both_and_hook"] > 5, "A hook that does nothing undoes this."
assert measured["eval_and_frozen"] == 1, "Frozen weights serve as well as no_grad."
assert all(torch.allclose(y, results[0], atol=1e-4) for y in results), (
    "All five runs give the same result, up to rounding."
)
