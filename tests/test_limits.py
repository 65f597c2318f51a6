"""Past a limit, the refusal has a file and a line, and comes before memory or time runs out."""

import re

import pytest
from books import ROOT, TestBook, text_of

from proofbook.base import limits
from proofbook.translations.rules.terms import Term, TermList, forbidden_renderings

#: Runs with conf.py, so in every process that reads or draws. It only stops one that runs away.
CAPPED = """
import resource, sys
if sys.platform == "linux":
    held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    hard = resource.getrlimit(resource.RLIMIT_AS)[1]
    resource.setrlimit(resource.RLIMIT_AS, (held + 2**30, hard))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
myst_enable_extensions = ["colon_fence", "substitution"]
"""
PROOF = '"""Counts."""\nmeasured = {"n": 7, "x": 0.5, "xs": list(range(500))}\n'


def book_of(root, pages, conf="", **others):
    """Files whose names end in .txt are for including. Each page is an orphan."""
    top = {"md": "---\norphan: true\n---\n", "rst": ":orphan:\n\n\n", "txt": ""}
    files = {f"source/{name}": top[name.split(".")[1]] + text for name, text in pages.items()}
    return TestBook(root, {"source/index.md": "# Index\n", **files, **others}, CAPPED + conf)


def errors(said):
    return set(re.findall(r"^source/(\S+): error: (.*)", said, re.MULTILINE))


def refusals(book):
    """Those of a build, which `check` has given too."""
    found = errors(book.html(ok=False))
    assert errors(book.run("check", ok=False)) == found
    return dict(found)


def directives(depth):
    fences = [":" * (3 + depth - level) for level in range(depth)]
    return "\n\n".join([*(f"{fence}{{note}}" for fence in fences), "deep", *fences[::-1]]) + "\n"


def indented(line, step, depth):
    return "".join(f"{' ' * step * level}{line}\n\n" for level in range(depth))


def include(name, times=1):
    return f"```{{include}} {name}\n```\n" * times


def test_the_reference_states_every_limit():
    section = (ROOT / "docs/reference.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = re.findall(r"^\|[^|]+\| ([\d,]+) ", section, re.MULTILINE)
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.isupper()]


def test_a_format_may_not_be_too_wide(tmp_path):
    specs = ["n:999999999d", "x:.999999999f", "n:" + "٩" * 9, "n:" + "9" * 5000, "n:101"]
    lines = [*(f"{{measured}}`p.{spec}`" for spec in specs), "![{measured}`p.n:999999999`](a.png)"]
    fine = ["{measured}`p.n:0100d` {measured}`p.x:9>100.100f` {measured}`p.xs.499`"]
    book = book_of(tmp_path, {"a.md": "\n\n".join(lines + fine)}, **{"proofs/p.py": PROOF})
    found = refusals(book)
    assert found.keys() == {f"a.md:{4 + 2 * number}" for number in range(len(lines))}
    assert all("too wide: the limit is 100" in problem for problem in found.values())


def test_a_drawing_may_not_be_too_large(tmp_path):
    ways = {
        "inches": "f = Figure((100, 100))",
        "resized": "f = Figure(); f.set_size_inches(2, 5000)",
        "dense": "f = Figure(dpi=20000); f.subplots().imshow([[1, 2]])",
        "saved": "f = Figure(); f.subplots().imshow([[1]]); rc('savefig', dpi=20000)",
        "tight": "f = Figure(); f.text(9, 9, '1'); f.text(0, 0, '1'); rc('savefig', bbox='tight')",
        "drawn": "f = Figure((900, 900)); FigureCanvasAgg(f).draw(); f.set_size_inches(1, 1)",
        "fine": "f = Figure((30, 30))",
    }
    code = "from matplotlib import rc\nfrom matplotlib.figure import Figure\n"
    code += "from matplotlib.backends.backend_agg import FigureCanvasAgg\n"
    code += "".join(f"def {name}(records, _): {way}; return f\n" for name, way in ways.items())
    page = "".join(f"```{{drawing}} {name}\n:alt: It.\n```\n" for name in ways)
    book = book_of(tmp_path, {"a.md": page}, **{"source/drawings/d.py": code})
    found = dict(errors(book.html(ok=False)))
    assert found.keys() == {f"drawings/d.py:{line}" for line in range(4, 10)}
    assert all("it is too large" in problem for problem in found.values())
    assert "d.py:8: error: drawing tight: it is too large" in book.run("draw", "tight", ok=False)


def test_a_long_term_list_finds_what_a_short_one_does():
    terms = [Term((f"word{n}",), (), (f"错{n}词", "x", f"wrong rendering {n}")) for n in range(300)]
    texts = "word7, word8 and word9", "有错7词和 Wrong Rendering 9"
    found = list(forbidden_renderings(TermList(terms), *texts))
    assert len(found) == 2 and found == list(forbidden_renderings(terms, *texts))


@pytest.mark.slow
def test_includes_end(tmp_path):
    as_markdown = ".. include:: mixed.txt\n   :parser: myst_parser.sphinx_\n"
    pages = {
        "self.md": include("self.md", 2),
        "loop.md": include("loop.txt"),
        "loop.txt": "Text.\n\n" + include("loop.md"),
        "mixed.rst": as_markdown,
        "mixed.txt": f"```{{eval-rst}}\n{as_markdown}```\n",
        "chain.md": include("chain0.txt"),
        **{f"chain{n}.txt": include(f"chain{n + 1}.txt") for n in range(40)},
        "many.md": include("many0.txt"),
        **{f"many{n}.txt": include(f"many{n + 1}.txt", 10 * (n < 9)) for n in range(10)},
        "more.rst": ".. include:: more0.txt\n",
        **{f"more{n}.txt": f".. include:: more{n + 1}.txt\n" * 10 * (n < 9) for n in range(10)},
    }
    assert refusals(book_of(tmp_path, pages)) == {
        "self.md:4": "self.md includes itself",
        "self.md:6": "self.md includes itself",
        "loop.txt:3": "loop.md includes itself",
        "mixed.txt:2": "mixed.txt includes itself",
        "chain.md:4": "this include is nested too deeply: the limit is 30 levels",
        "many.md:4": "this include leads to too many others: the limit is 1,000",
        "more.rst:4": "this include leads to too many others: the limit is 1,000",
    }


@pytest.mark.slow
def test_substitutions_end(tmp_path):
    values = {f"s{n}": f"{{{{ s{n + 1} }}}} " * 10 for n in range(9)} | {"s9": "ha"}
    values |= {f"c{n}": f"{{{{ c{n + 1} }}}}" for n in range(900)}
    definitions = [f".. |s{n}| replace:: {f'|s{n + 1}| ' * 10}" for n in range(9)]
    pages = {
        "many.md": "{{ s0 }}",
        "chain.md": "A {{ c0 }}",
        "fork.rst": ".. |a| replace:: x |a| |a|\n\n|a|",
        "long.md": "A {{ 'ha ' * 10**7 }}",
        "more.rst": "\n".join([*definitions, ".. |s9| replace:: ha", "", "|s0|"]),
    }
    found = refusals(book_of(tmp_path, pages, f"myst_substitutions = {values}"))
    assert "too many others" in found["many.md:4"] and "too many others" in found["more.rst:4"]
    assert "holds itself" in found["fork.rst:4"]
    assert "nested too deeply" in found["chain.md:4"] and "too long" in found["long.md:4"]


@pytest.mark.slow
def test_nesting_ends(tmp_path):
    pages = {
        "directives.md": directives(130),
        "quotes.md": ">" * 5000 + " deep",
        "emphasis.md": "*a " * 2000 + "b" + " c*" * 2000,
        "strong.md": "# " + "**" * 2000 + "a" + "**" * 2000,
        "inside.md": "Text.\n\n```{note}\n\n" + "**" * 200 + "a" + "**" * 200 + "\n```",
        "lists.rst": indented("- a", 2, 300),
        "notes.rst": indented(".. note::", 1, 300),
        "verse.rst": "".join(f"| {' ' * level}a\n" for level in range(300)),
        "indents.rst": indented("a", 1, 300),
    }
    found = refusals(book_of(tmp_path, pages))
    assert {place.partition(":")[0] for place in found} == pages.keys()
    assert {"quotes.md:4", "inside.md:8", "directives.md:246", "lists.rst:244"} <= found.keys()
    assert all("nested too deeply" in problem for problem in found.values())


@pytest.mark.slow
def test_what_lies_within_the_limits_is_built(tmp_path):
    depth = limits.NESTING - 3
    pages = {
        "directives.md": "# A\n\n" + directives(depth),
        "emphasis.md": "# A\n\n" + "**" * depth + "deep" + "**" * depth,
        "lists.rst": "A\n=\n\n" + indented("- deep", 2, depth),
        "code.md": "# A\n\ndeep\n\n```{include} code.md\n:literal:\n```\n",
        "part.md": "# A\n\n```{include} part.md\n:start-line: -1\n```\n\ndeep\n",
        "twice.md": "# A\n\n" + include("deep.txt", limits.EXPANSIONS + 2),
        "deep.txt": "deep\n",
        "loop.rst": "A\n=\n\ndeep\n\n.. include:: loop.rst\n",
    }
    book = book_of(tmp_path, pages)
    book.write({"source/index.md": "# Index\n\n```{toctree}\n:glob:\n\n*\n```\n"})
    said = book.run("build", "-f", "html", "-f", "epub") + book.sphinx("latex", "latex")
    assert re.search(r"loop\.rst:9: warning: circular inclusion", said)
    for name in pages.keys() - {"deep.txt"}:
        assert "deep" in text_of(book.page(name.partition(".")[0]))


def test_front_matter_may_not_be_nested_too_deeply(tmp_path):
    book = TestBook(
        tmp_path, {"source/index.md": f"---\na: {'[' * 3000}{']' * 3000}\n---\n"}, CAPPED
    )
    assert "nested too deeply" in refusals(book)["index.md:1"]


def test_a_catalog_and_a_translation_may_not_be_too_large(tmp_path):
    book = book_of(tmp_path, {"a.md": "One\n\nTwo\n\nThree\n"})
    deep = "*a " * 5000 + "b" + " a*" * 5000
    book.translate("a", {"One": "[" * 50_001, "Two": "甲 " * 25_000, "Three": deep})
    book.translate("index", {})
    with open(tmp_path / "locale/zh_CN/LC_MESSAGES/index.po", "ab") as catalog:
        catalog.truncate(200_000_000)
    for said in (book.run("check", ok=False), book.html(ok=False)):
        found = dict(re.findall(r"(\w+\.po:\d+): error: .*the limit is (.*)", said))
        assert found == {"index.po:1": "20,000,000", "a.po:4": "50,000", "a.po:10": "20 levels"}
