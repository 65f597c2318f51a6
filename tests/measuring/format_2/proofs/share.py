# /// script
# [tool.proofbook]
# uses = ["total"]
# pictures."share.svg" = "A bar that is half full."
# ///
import json
from pathlib import Path

total = json.loads(Path("total.values.json").read_text())
measured = {"share": total["sum"]["odd"] / total["sum"]["all"]}
Path("share.svg").write_text(f"""
<svg xmlns="http://www.w3.org/2000/svg" width="300" height="30">
  <rect width="300" height="30" fill="lightgrey"/>
  <rect width="{300 * measured["share"]:.0f}" height="30" fill="teal"/>
</svg>""")
