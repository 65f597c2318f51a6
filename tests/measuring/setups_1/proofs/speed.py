import os

from _units import SCALE

measured = {"us": float(os.environ.get("SPEED", "1.5")) * SCALE}
assert measured["us"] > 0, "It takes time."
assert measured["us"] < 10, "It is fast."
assert measured["us"] < 20, "It is not *slow* & <dull>."
measured["last"] = "reached"
