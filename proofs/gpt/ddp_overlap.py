# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# ///
"""What DDP adds to a step of the GPT, and how much of that overlap can hide."""

import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import torch
import torch.distributed as dist
from _gpt import GPT, get_batch, loss_of
from _two_ranks import on_two_ranks
from _wire import take_turns
from torch.distributed.algorithms.ddp_comm_hooks.debugging_hooks import noop_hook
from torch.nn.parallel import DistributedDataParallel

LINUX = hasattr(os, "sched_getaffinity")
CORES = len(os.sched_getaffinity(0)) if LINUX else os.cpu_count()


class SlowWire:
    """Sends nothing, but hands a bucket back only when a slow link would be done."""

    def __init__(self, seconds_per_byte):
        self.seconds_per_byte, self.log = seconds_per_byte, []
        self.thread = ThreadPoolExecutor(1)

    def send(self, bucket):
        ready, done, data = time.perf_counter(), torch.futures.Future(), bucket.buffer()
        start = max(ready, self.log[-1][2]) if self.log else ready
        end = start + data.nbytes * self.seconds_per_byte
        self.log.append((ready, start, end))

        def deliver():
            time.sleep(max(0, end - time.perf_counter()))
            done.set_result(data)

        self.thread.submit(deliver)
        return done


def work(rank):
    torch.manual_seed(rank)
    batch, models = get_batch(8), {"alone": GPT()}

    def step(model):
        model.zero_grad()
        wire.log.clear()
        dist.barrier()
        start = time.perf_counter()
        loss = loss_of(model, *batch)
        forward = time.perf_counter()
        loss.backward()
        took = time.perf_counter() - start
        log = [[(moment - start) * 1e3 for moment in entry] for entry in wire.log]
        return {"ms": took * 1e3, "forward_ms": (forward - start) * 1e3, "log": log}

    # The slow wire needs 40% of a step for all the gradients, on any machine.
    wire = SlowWire(0)
    wire_ms = torch.tensor(0.4 * min(step(models["alone"])["ms"] for _ in range(4)))
    dist.broadcast(wire_ms, src=0)
    size = sum(p.nbytes for p in models["alone"].parameters())
    wire.seconds_per_byte = wire_ms.item() / 1e3 / size
    for name, hook in (
        ("none", noop_hook),
        ("loopback", None),
        ("slow", SlowWire.send),
    ):
        for buckets, cap in (("one", 25), ("many", 0.25)):
            model = DistributedDataParallel(GPT(), bucket_cap_mb=cap)
            if hook:
                model.register_comm_hook(wire, hook)
            models[f"{name} {buckets}"] = model
    take_turns()
    count = 22 if CORES > 1 else 5
    rounds = [{name: step(m) for name, m in models.items()} for _ in range(count)]
    return rounds[2:], wire_ms.item()


if __name__ == "__main__":
    (rounds, wire_ms), (others, _) = on_two_ranks(work)
    # A step is over when the slower rank has finished it.
    pairs = zip(rounds, others, strict=True)
    ms = [{name: max(a[name]["ms"], b[name]["ms"]) for name in a} for a, b in pairs]
    alone = statistics.median(times["alone"] for times in ms)
    added, typical = {"none": {}, "loopback": {}, "slow": {}}, {}
    for wire, row in added.items():
        for buckets in ("one", "many"):
            extra = [times[f"{wire} {buckets}"] - times["alone"] for times in ms]
            low, row[buckets], high = statistics.quantiles(extra)
            row[f"{buckets}_spread"] = high - low
    for buckets in ("one", "many"):
        steps = sorted((r[f"slow {buckets}"] for r in rounds), key=lambda s: s["ms"])
        step = typical[buckets] = steps[len(steps) // 2]
        step["buckets"] = len(step["log"])
        step["wait_ms"] = step["log"][-1][2] - step["log"][-1][0]
    measured = {"alone_ms": alone, "wire_ms": wire_ms, "added": added} | typical
    print(f"forward and backward without DDP: {alone:.1f} ms")
    print(f"the slow wire needs {wire_ms:.1f} ms for all the gradients")
    print("waiting for it after the last gradient:")
    for step in typical.values():
        print(f"  buckets: {step['buckets']}, wait: {step['wait_ms']:.1f} ms")

    assert typical["many"]["wait_ms"] < 0.6 * typical["one"]["wait_ms"], (
        "With small buckets, much of a slow wire's work is over by the last gradient."
    )
    if CORES > 1:
        gain = added["slow"]["one"] - added["slow"]["many"]
        assert 0.2 * wire_ms < gain < 1.5 * wire_ms, (
            "That shortens the step, by 0.2 to 1.5 times what the wire needs."
        )
    else:
        print("the ranks share one core, so whole steps cannot be compared")
