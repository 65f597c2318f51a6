from _sizes import SMALL

print("<script>alert(1)</script> & " + "a very wide row " * 12)
print("├── elapsed 0.538 µs")
measured = {"us": 0.538, "count": 35594, "tag": "<b>&"}
assert SMALL < 10, "A small add is cheap."  # folded_needle
