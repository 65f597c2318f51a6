# /// script
# requires-python = ">=3.11"
# dependencies = []
# [tool.proofbook]
# uses = ["faces"]
# pictures."bar.svg" = "一根横条。"
# ///
import json
import random
from pathlib import Path

faces = json.loads(Path("faces.values.json").read_text())["count"]


def total(rolls):
    return sum(random.randint(1, faces) for _ in range(rolls))


measured = {"dice": 1, "kind": "fair", "sums": {"few": total(1000), "many": total(100_000)}}
Path("bar.svg").write_text(
    '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="20">'
    f'<rect width="{measured["sums"]["few"] / 30:.0f}" height="20" fill="teal"/></svg>'
)
assert measured["sums"]["many"] > measured["sums"]["few"], "掷得越多，点数和越大。"
