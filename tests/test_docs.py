"""The manual's examples run, and its lists are whole."""

import re

import pytest
from books import ROOT, TestBook, examples, text_of
from markdown_it import MarkdownIt

from proofbook.book.settings import SETTINGS
from proofbook.cli import COMMANDS, commands

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_examples_make_a_book(tmp_path):
    english = "See [the tutorial](https://docs.python.org/3/tutorial/)."
    files = {
        "proofs/lookup.py": examples("proofs.md", "python")[0],
        "source/index.md": f"{examples('writing.md', 'md')[0]}\n{english}\n",
        "source/drawings/lookup.py": examples("writing.md", "python")[0],
        "locale/zh_CN/LC_MESSAGES/index.po": examples("translating.md", "po")[0],
        "locale/zh_CN/terms.toml": examples("translating.md", "toml")[0],
    }
    book = TestBook(tmp_path, files)
    assert "warning" not in book.html() + book.run("update")
    assert "no errors, no warnings" in book.run("check")
    assert re.search(r"A set answers in \d+\.\d\d µs, as Fig. 1 shows", text_of(book.page()))
    assert book.page(language="zh_CN").select_one("a[href*='/zh-cn/']")
    book.run("draw", "lookup_bars", "-l", "zh_CN")
    assert (tmp_path / "build/drawings/zh_CN/lookup_bars.png").read_bytes().startswith(b"\x89PNG")


def test_the_reference_has_every_command_option_and_setting():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    section = reference.partition("## Sphinx's options")[2].partition("\n## ")[0]
    sphinxs = set(re.findall(r"`(-[A-Za-z])\b", section))
    for name in COMMANDS:
        row = re.search(rf"^\| `{name}\b.*", reference, re.MULTILINE)[0]
        shown = (p for p in commands.get_command(None, name).params if not vars(p).get("hidden"))
        options = {each.opts[0] for each in shown if each.opts[0].startswith("-")}
        assert [each for each in options - sphinxs if each not in row] == []
    assert [name for name in SETTINGS if f"`{name}`" not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    tokens = MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))
    children = [child for token in tokens for child in token.children or ()]
    addresses = [child.attrs.get("href") or child.attrs.get("src") or "" for child in children]
    files = {address.partition("#")[0] for address in addresses if "://" not in address}
    assert [file for file in files if not (page.parent / file).exists()] == []
