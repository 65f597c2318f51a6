# /// script
# [tool.proofbook]
# timed = false
# ///
"""A simulation of a host that feeds a device's queue. Its ticks are not a time."""


def simulate(kernel_ticks, wait_after=()):
    """Six launches of one tick each. Returns (start, end) for host and device."""
    host, device = [], []
    host_free = device_free = 0
    for index in range(6):
        host.append((host_free, host_free + 1))
        host_free += 1
        start = max(host_free, device_free)  # launched, and first in the queue
        device_free = start + kernel_ticks
        device.append((start, device_free))
        if index in wait_after:  # the host asks for a value
            host_free = device_free
    return {"host": host, "device": device, "end": device_free}


measured = {
    "short": simulate(0.5),
    "long": simulate(2),
    "waiting": simulate(2, wait_after=range(6)),
}
print("simulated last launch   last kernel   device busy")
for name, run in measured.items():
    run["busy"] = sum(end - start for start, end in run["device"]) / run["end"]
    print(f"{name:8} {run['host'][-1][1]:12} {run['end']:13} {run['busy']:13.0%}")

# These check the simulation, and are no claims about PyTorch.
assert simulate(0.25)["end"] > 0.9 * measured["short"]["end"]
assert measured["long"]["end"] > 2 * measured["long"]["host"][-1][1]
assert measured["waiting"]["end"] == 6 * (1 + 2)
