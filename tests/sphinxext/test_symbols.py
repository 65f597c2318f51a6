"""`{source}` finds a symbol once, and a build then needs only the record."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from books import TestBook, text_of

from proofbook.measuring import Proofs
from proofbook.measuring.errands.symbols import Place, place_of

CORE = """\
import functools, math, typing
from ._wrap import bare

LIMIT: int = 3

@functools.lru_cache
def cached(): ...

@bare
def hidden(): ...

class Base:
    field: int
    @property
    def size(self): ...
    @classmethod
    def make(cls): ...

class Child(Base):
    class Inner: ...

@typing.overload
def twice(x: int): ...
def twice(x): ...

made = bare(len)
root = math.sqrt
Child.__module__ = "kit"
"""
PACKAGE = {
    "site/kit/__init__.py": "from ._core import *\nfrom ._core import LIMIT as MOST\n",
    "site/kit/_core.py": CORE,
    "site/kit/_wrap.py": "def bare(f):\n    def wrapper(): ...\n    return wrapper\n",
    "site/kit/dies.py": "import os\nos._exit(3)\n",
    "site/kit/trap.py": "open(__file__ + '.ran', 'w')\n",
    "site/kit/include/ops.h": "#pragma once\nint  add(int a) { return p->n<int>(); }\n",
    "site/the_kit-1.2+cpu.dist-info/METADATA": "Name: the-kit\nVersion: 1.2+cpu\n",
    "site/the_kit-1.2+cpu.dist-info/RECORD": "kit/_core.py,,\n",
    "proofs/requirements.txt": "the-kit==1.2\n",
}
LINES = {
    "kit.MOST": 4,
    "kit.cached": 7,
    "kit.hidden": 10,
    "kit.Child.field": 13,
    "kit.Child.size": 15,
    "kit.Child.make": 17,
    "kit.Child": 19,
    "kit.Child.Inner": 20,
    "kit.twice": 24,
    "kit.made": 26,
}
CONF = """\
proofbook_source_urls = {
    "the_kit": "https://example.org/v{version}/{path}#L{line}",
    "kit/include/": "https://example.org/c/{path}#L{line}",
}
"""


def installed(book):
    return {"PYTHONPATH": os.pathsep.join([str(book.root / "site"), *sys.path])}


@pytest.mark.slow
def test_symbols_are_found_and_kept(tmp_path):
    titled = "See {source}`the sum <kit/include/ops.h#p->n<int>>`."
    page = "".join(f"{{source}}`{name}`\n\n" for name in LINES)
    book = TestBook(tmp_path, {**PACKAGE, "source/index.md": f"# Book\n\n{page}{titled}\n"}, CONF)
    book.translate("index", {titled: "见{source}`求和 <kit/include/ops.h#p->n<int>>`。"})
    book.html(env=installed(book))
    shutil.rmtree(tmp_path / "build")
    assert "warning" not in book.html() + book.run("audit", "-f", "html")
    assert book.html().count("up to date") == 2
    links = {text_of(a): a["href"] for a in book.page(language="zh_CN").select(".source-symbol a")}
    assert links == {
        **{
            f"{name} (kit/_core.py:{line})": f"https://example.org/v1.2/kit/_core.py#L{line}"
            for name, line in LINES.items()
        },
        "求和 (kit/include/ops.h:2)": "https://example.org/c/ops.h#L2",
    }
    book.edit("conf.py", "https://example.org/c/{path}#L{line}", "")
    book.html()
    generated = book.page().select(".source-symbol")[-1]
    assert (text_of(generated), generated.a) == ("the sum (kit/include/ops.h:2)", None)
    book.write({"proofs/requirements.txt": "the-kit==1.3\n"})
    said = book.html(env=installed(book), ok=False)
    assert "index.md:3: error: kit.MOST: the-kit 1.2+cpu is installed, and the pin is" in said
    book.edit("site/the_kit-1.2+cpu.dist-info/METADATA", "1.2", "1.3")
    book.write({"site/kit/_core.py": "\n" + CORE})
    book.html(env=installed(book))
    assert book.page().select_one(".source-symbol a")["href"].endswith("v1.3/kit/_core.py#L5")


@pytest.mark.slow
def test_what_cannot_be_found_is_an_error_at_its_line(tmp_path):
    wanted = {
        "kit.root": "no Python source",
        "builtins.dict.get": "no Python source",
        "kit.dies.x": "Python ended here, with status 3",
        "kit.Chlid.size": "did you mean 'Child'",
        "absent.x": "No module named 'absent'",
        "kit/none.h": "ships no file",
        "kit/include/ops.h#sub(": "no line of the file",
        "kit/../x": "is no symbol",
        "kit": "is no symbol",
    }
    page = "Book\n====\n\n" + "".join(f":source:`{name}`\n\n" for name in wanted)
    book = TestBook(tmp_path, {**PACKAGE, "source/index.rst": page})
    for command in ("build", "-f", "html"), ("check",):
        said = book.run(*command, env=installed(book), ok=False)
        for index, words in enumerate(wanted.values()):
            assert re.search(rf"index.rst:{4 + 2 * index}: error: .*{words}", said), said


def test_a_translation_has_nothing_imported(tmp_path):
    one, two = "See {source}`kit.twice`.", "See {source}`kit/include/ops.h#int add`."
    book = TestBook(tmp_path, {**PACKAGE, "source/index.md": f"# Book\n\n{one}\n\n{two}\n"})
    book.translate(
        "index", {one: "见{source}`kit.trap`。", two: "见{source}`kit/include/ops.h#a b`。"}
    )
    catalog = "locale/zh_CN/LC_MESSAGES/index.po"
    book.edit(catalog, '\nmsgid "See', '\n# deliberate\nmsgid "See')
    said = book.html("-l", "zh_CN", "--keep-going", env=installed(book))
    assert said.count("may not add the role") == 2
    assert not list(tmp_path.rglob("*.ran"))


@pytest.mark.parametrize(
    "conf",
    [
        'extensions += ["sphinx.ext.extlinks"]\nextlinks = {"source": ("/%s", None)}',
        'rst_prolog = ".. role:: source"',
    ],
)
def test_a_books_own_role_wins(tmp_path, conf):
    book = TestBook(tmp_path, {"source/index.rst": "Book\n====\n\n:source:`own words`\n"}, conf)
    assert "warning" not in book.html()
    assert not book.page().select(".source-symbol")


def test_records_of_format_1_stay_fresh(tmp_path):
    shutil.copytree(Path(__file__).with_name("receipts_1"), tmp_path, dirs_exist_ok=True)
    book = TestBook(tmp_path, conf="proofbook_run_examples = True\n")
    book.html(env={"PROOFBOOK_PYTHON": "no-such-python"})
    proofs, name = Proofs(tmp_path, tmp_path / "proofs"), "torch.nn.Linear.forward"
    assert place_of(proofs, name) == Place("torch", "2.13.0+cpu", "torch/nn/modules/linear.py", 130)
    (record,) = tmp_path.glob("proofs/records/symbols/*.json")
    book.edit(record, "130", "131")
    assert place_of(proofs, name) is None
    book.edit(record, '"format": 1', '"format": 2')
    assert "upgrade proofbook" in book.html(ok=False)
