# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""Train on two ranks, gather the weights, export them, and ask a server."""

import subprocess
import sys
import time
from http.client import HTTPConnection

import torch
from _decoder import Decoder, generate
from _gpt import GPT
from _journey import summary
from _journey_export import export_step
from _journey_ranks import Sharded
from _two_ranks import on_two_ranks
from _wire import take_turns

PROMPTS = [b"1231 1232 1233 1234 1235 1236 ", b"4711 4712 4713 4714 4715 4716 "]


def train(rank):
    take_turns()
    run = Sharded()
    for _ in range(100):
        run.step()
    # Every rank must take part in the gathering, though one copy is enough.
    weights = {name: t.full_tensor() for name, t in run.model.state_dict().items()}
    return weights, run.losses


def ask(port, prompt):
    start = time.perf_counter()
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/", prompt)
    answer = connection.getresponse()
    text, ms = answer.read(), (time.perf_counter() - start) * 1e3
    return text, ms, float(answer.getheader("Model-Ms"))


if __name__ == "__main__":
    (weights, losses), _ = on_two_ranks(train)
    gpt = GPT()
    gpt.load_state_dict(weights)
    decoder = Decoder(gpt)
    torch.export.save(export_step(decoder), "step.pt2")

    start = time.perf_counter()
    command = [sys.executable, "-I", "_server.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline())
            ready_s = time.perf_counter() - start
            texts = [ask(port, prompt)[0] for prompt in PROMPTS]
            _, whole, model = zip(
                *(ask(port, PROMPTS[1]) for _ in range(15)), strict=True
            )
        finally:
            server.terminate()

    request = summary(whole)
    http = summary([a - b for a, b in zip(whole, model, strict=True)])
    print(f"loss: {losses[0]:.2f} -> {losses[-1]:.2f}")
    for prompt, text in zip(PROMPTS, texts, strict=True):
        print(f"{prompt.decode()}-> {ascii(text.decode('latin-1'))[1:-1]}")
    print(f"the server was ready after {ready_s:.1f} s")
    print(f"a request: {request['ms']:.1f} ms, spread {request['iqr']:.1f} ms")
    print(f"of that, outside the model: {http['ms']:.1f} ms")

    measured = {
        "request": request,
        "http": http,
        "ready_s": ready_s,
        "loss": losses[-1],
    }
    here = generate(
        decoder, torch.tensor([*map(list, PROMPTS)]), 32, decoder.new_cache(2)
    )
    measured["texts"] = [text.decode("latin-1") for text in texts]
    assert texts == [*map(bytes, here.tolist())], (
        "Without the model's code, the server writes what the trained model writes."
    )
    assert losses[-1] < 1 < 5 < losses[0], "The loss falls from over 5 to under 1."
    assert http["ms"] < 0.3 * request["ms"], "The model takes over 70% of a request."
