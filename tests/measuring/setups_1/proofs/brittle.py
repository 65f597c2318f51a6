import os

measured = {"count": 3}
if "BREAK" in os.environ:
    raise RuntimeError("broken")
if "HURRY" not in os.environ:
    assert measured["count"] == 3, "There are three."
