# /// script
# [tool.proofbook]
# timed = false
# inputs = ["noise.bin"]
# ///
from _sides import SIDES

measured = {"sides": SIDES, "motto": '<b>"six" & {{ more }}</b>'}
print("sides:", SIDES, "]]> <script>alert(1)</script> \a")
print("long " * 40)
assert SIDES > 2, "A die has <more> than two sides."
