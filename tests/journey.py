"""A book long enough to get lost in, with a proof of each kind."""

from books import MYST, TestBook

TERMS = {
    f"term {letter}": f"词 {25 - n:02}" for n, letter in enumerate("abcdefghijklmnopqrstuvwxyz")
}
LINES = [f"Paragraph {n} says a thing. " + "It goes on and on. " * 12 + "End." for n in range(40)]
QUOTE = (
    "A {term}`term c` takes {measured}`cost.us.large:.1f` µs at {measured}`cost.size:,`"
    " items, {measured}`= cost.us.large / cost.us.small:.0f` times more {cite}`paper`.[^note]"
)
COST = """
# /// script
# dependencies = []
# ///
measured = {"size": 16384, "us": {"small": 2.0, "large": 18.04}, "odd": "<b>&"}
measured["rows"] = {f"r{n}": 100 + n for n in range(9)}
print("case     time")
print("small    2.00")
print("other   18.04")
print("large   18.04")
assert True, "It is cheap."
"""
HEADER = "{0} /// script\n{0} [tool.proofbook]\n{0} {1}\n{0} ///\n"
PROOFS = {
    "cost.py": COST,
    "timeit.py": "import timeit\nprint(timeit.default_number)\n",
    "deep/nested.py": HEADER.format("#", 'inputs = ["../data.txt"]')
    + "import _help\nprint(_help.WORD, open('../data.txt').read())\n",
    "deep/_help.py": "WORD = 'helped'\n",
    "deep/colorsys.py": "import colorsys, _help\nprint(colorsys.ONE_THIRD, _help.WORD)\n",
    "data.txt": "data",
    "user.py": HEADER.format("#", 'uses = ["cost"]')
    + "import json\nprint(json.load(open('cost.values.json'))['size'])\n",
    "shell.sh": "#!/bin/sh\n"
    + HEADER.format("#", 'build = "mkdir out; cd out"\n# run = "./shell.sh"')
    + "ls -d out\n",
}
SHOWN = "timeit", "nested", "colorsys", "user", "shell"


def paragraphs(start, stop):
    return "\n\n".join(LINES[start:stop])


PAGES = {
    "index": "# Journey\n\n```{toctree}\nlong\npart/far\nglossary\nkinds\n```\n",
    "long": f"""# Long

{paragraphs(0, 10)}

{QUOTE} See {{numref}}`plan`, {{ref}}`sizes` and {{ref}}`plain`.

[^note]: A note at the foot.

## Middle

```{{proof}} cost
What it costs.
```

```{{answer}}
The first answer.
```

```{{answer}}
The second answer.
```

{paragraphs(10, 40)}

```{{reference}} paper
A paper of 2020.
```
""",
    "part/far": """# Far

It is {measured}`cost.odd`, and {measured}`cost.us.small:.2f`.

```{measured-table} cost.rows
```

```{figure} plan.svg
:name: plan
:alt: A square.

The plan, with a {term}`term a`.
```

```{table} Some sizes
:name: sizes

| Name | Size |
|---|---|
| Wide | 12 |
```

(plain)=
## Plain
""",
    "glossary": "# Glossary\n\n```{glossary}\n:sorted:\n\n"
    + "".join(f"{term}\n  What {term} means.\n\n" for term in TERMS)
    + "```\n",
    "kinds": "# Kinds\n\n" + "".join(f"```{{proof}} {name}\n```\n" for name in SHOWN),
}
SQUARE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><path d="M0 0h90v90z"/></svg>'
)


def make_journey(root, conf=""):
    files = {f"source/{name}.md": text for name, text in PAGES.items()}
    files |= {f"proofs/{name}": text for name, text in PROOFS.items()}
    book = TestBook(root, files | {"source/part/plan.svg": SQUARE}, f"{MYST}numfig = True\n{conf}")
    book.translate("long", {line: f"第 {n} 段。" for n, line in enumerate(LINES[:25])})
    book.translate("glossary", TERMS)
    book.translate("proofbook", {"Test Book": "样书"})
    return book
