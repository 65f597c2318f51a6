from pathlib import Path


def read(name):
    return [int(word) for word in Path(name).read_text().split()]
