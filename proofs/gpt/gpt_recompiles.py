# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Take the GPT through the events of a training run, and see which ones compile."""

import re
import textwrap

import torch
from _gpt import GPT, get_batch, loss_of

torch.set_num_threads(1)
torch.manual_seed(0)
graphs, failures, measured = [], [], {}
model = GPT()
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)


def keep(graph_module, example_inputs):
    graphs.append(graph_module)
    return graph_module.forward


# The function under torch.compile, which can also report the guards that fail.
compiled = torch._dynamo.optimize(keep, guard_fail_fn=failures.append)(model)


def call(event, batch):
    failures.clear()
    before = len(graphs)
    loss = loss_of(compiled, *batch)
    measured[event] = len(graphs) - before
    print(f"{event}:", "compile" if measured[event] else "reuse")
    if failures:
        reason = re.sub(
            r"^\S+ |\s+#.*|\._modules", "", failures[0].reason.split("\n")[0]
        )
        print(textwrap.indent(textwrap.fill(reason, 68), "    "))
    return loss


call("first", get_batch(16)).backward()
optimizer.step()
call("new_weights", get_batch(16))
call("batch_5", get_batch(5))
call("batch_9", get_batch(9))
with torch.no_grad():
    call("no_grad", get_batch(16))
    model.eval()
    call("eval", get_batch(16))
model.train()
call("train", get_batch(16))
call("sliced", torch.stack(get_batch(16), dim=2).unbind(2))

assert measured["new_weights"] == 0, "New values in the weights need no compilation."
assert (measured["batch_5"], measured["batch_9"]) == (1, 0), (
    "The second batch size compiles, and the third does not."
)
assert (measured["no_grad"], measured["eval"], measured["train"]) == (1, 1, 0), (
    "no_grad and eval each need a version, and the one for training is kept."
)
assert measured["sliced"] == 1, "A batch of a known size but new strides compiles."
