measured = {"turns": 720}
assert measured["turns"] > 0, "The lamp turns."
