# /// script
# requires-python = ">=3.11"
# dependencies = ["torch==2.13.0", "numpy==2.4.6"]
# [tool.proofbook]
# timed = false
# ///
"""Cut both layers of the running example in two, and count the messages."""

import torch
from _two_ranks import on_two_ranks
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Replicate, Shard, distribute_tensor
from torch.distributed.tensor.debug import CommDebugMode


def work(rank):
    mesh = init_device_mesh("cpu", (2,))
    torch.manual_seed(0)
    x, w1, w2 = torch.randn(64, 128), torch.randn(128, 256), torch.randn(256, 10)
    expected = torch.relu(x @ w1) @ w2
    x = distribute_tensor(x, mesh, [Replicate()])
    w1 = distribute_tensor(w1, mesh, [Shard(1)])  # half of the columns each
    w2 = distribute_tensor(w2, mesh, [Shard(0)])  # half of the rows each
    rows = {}

    def run(line, compute):
        with CommDebugMode() as traffic:
            result = compute()
        rows[line] = {
            "placement": repr(result.placements[0]),
            "local": list(result.to_local().shape),
            "messages": traffic.get_total_counts(),
        }
        return result

    h = run("h = x @ w1", lambda: x @ w1)
    h = run("h = relu(h)", lambda: torch.relu(h))
    y = run("y = h @ w2", lambda: h @ w2)
    sums = [y.sum().item(), y.to_local().sum().item(), y.sum().full_tensor().item()]
    y = run("y.redistribute", lambda: y.redistribute(mesh, [Replicate()]))
    return rows, sums, ((y.to_local() - expected).norm() / expected.norm()).item()


if __name__ == "__main__":
    (rows, (item, term, total), error), _ = on_two_ranks(work)
    print(f"{'':16}{'placement':15}{'on one rank':14}collectives")
    for line, row in rows.items():
        print(f"{line:16}{row['placement']:15}{row['local']!s:14}{row['messages']}")
    print(f"\nthe sum of y by item(): {item:,.0f}; by full_tensor(): {total:,.0f}")
    measured = {"steps": list(rows.values())}

    assert rows["y = h @ w2"]["placement"] == "Partial(sum)", (
        "Sharding the inner dimension of a product leaves each rank a partial sum."
    )
    assert [row["messages"] for row in rows.values()] == [0, 0, 0, 1], (
        "Both layers run with no traffic, and one collective finishes the result."
    )
    assert error < 1e-5, "The result matches the uncut network, up to rounding."
    assert item == term != total, "On a partial sum, item() gives this rank's term."
