"""How long does `in` take on a list, and on a set?"""

from timeit import repeat

items = list(range(10_000))
last = items[-1]


def microseconds(collection):
    return min(repeat(lambda: last in collection, number=100, repeat=5)) / 100 * 1e6


measured = {
    "items": len(items),
    "list_us": microseconds(items),
    "set_us": microseconds(set(items)),
}
print(f"list {measured['list_us']:8.2f} µs")
print(f"set  {measured['set_us']:8.2f} µs")

assert measured["list_us"] > 10 * measured["set_us"], "The set is over ten times faster."
