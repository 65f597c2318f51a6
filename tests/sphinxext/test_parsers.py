"""A translation is read by the parser of its page, with that page's settings."""

import json
import re

import pytest
from books import TestBook, main_of, text_of

PROOF = "# /// script\n# [tool.proofbook]\n# timed = false\n# ///\nmeasured = {'n': 4711}\n"
LINK = "Read [the recipe][r] and `flour`."
CHINESE = {
    "Kitchen *now*": "*现在*的厨房",
    LINK: "**先：**读[食谱][r]和`flour`。",
    "A `tip`": "`tip`提示",
}
#: It makes markdown-it itself, and adds syntax of its own: ++key++.
OWN_PARSER = """
from docutils import nodes
from markdown_it import MarkdownIt
from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
from myst_parser.parsers.sphinx_ import MystParser

def key(state, silent):
    end = state.src.find("++", state.pos + 2)
    if not state.src.startswith("++", state.pos) or end < 0:
        return False
    if not silent:
        token = state.push("key", "", 0)
        token.content, token.markup = state.src[state.pos + 2 : end], "++"
    state.pos = end + 2
    return True

class Renderer(SphinxRenderer):
    def render_key(self, token):
        self.current_node += nodes.literal("", token.content, classes=["key"])

class Parser(MystParser):
    def parse(self, text, page):
        reader = MarkdownIt("commonmark", renderer_cls=Renderer)
        reader.inline.ruler.before("text", "key", key)
        reader.options.update({"document": page, "myst_config": page.settings.env.myst_config})
        reader.render(text)

def setup(app):
    app.add_source_parser(Parser, override=True)
"""
UNKNOWN_PARSER = """
from docutils import nodes
from sphinx.parsers import Parser

class Lines(Parser):
    supported = ("lines",)

    def parse(self, text, page):
        page += nodes.section("", ids=["top"])
        for number, line in enumerate(text.splitlines(), 1):
            node = (nodes.paragraph if number > 1 else nodes.title)(line, line)
            node.source, node.line = page["source"], number
            page[0] += node

def setup(app):
    app.add_source_suffix(".lines", "lines")
    app.add_source_parser(Lines)
"""


def test_an_ipynb_notebook_with_a_link_defined_in_a_later_cell(tmp_path):
    cells = [
        f"# Kitchen *now*\n\n{LINK}",
        "~~~{admonition} A `tip`\n`x`\n~~~\n\n[r]: https://e.org",
    ]
    notebook = {
        "cells": [{"cell_type": "markdown", "metadata": {}, "source": each} for each in cells],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    conf = 'extensions += ["myst_nb"]\nnb_execution_mode = "off"\n'
    book = TestBook(tmp_path, {"source/index.ipynb": json.dumps(notebook)}, conf)
    book.translate("index", CHINESE)
    assert "warning" not in book.html("-l", "zh_CN")
    page = book.page(language="zh_CN")
    shown = [text_of(page.select_one(each)) for each in ("h1 em", "strong", ".admonition-title")]
    assert shown == ["现在", "先：", "tip提示"]
    assert text_of(page.select_one("a[href='https://e.org']")) == "食谱"
    book.edit("locale/zh_CN/LC_MESSAGES/index.po", "[食谱][r]", "[食谱][方]")
    assert "the link […][r] is missing" in book.run("check", ok=False)


def test_syntax_that_a_projects_parser_adds_is_known_to_the_build_and_to_check(tmp_path):
    pages = {f"source/p{n}.md": f"# P{n}\n\nPress ++F1++.\n" for n in range(6)}
    pages["source/index.md"] = "# Hit ++F2++\n\n```{toctree}\n:glob:\n*\n```\n"
    book = TestBook(tmp_path, pages, OWN_PARSER)
    book.translate("index", {"Hit ++F2++": "按++F2++"})
    book.translate("p1", {"Press ++F1++.": "请按++F1++。"})
    book.html("-l", "zh_CN")
    assert text_of(book.page(language="zh_CN").select_one("h1 .key")) == "F2"
    book.sphinx("html", "out", "-D", "language=zh_CN", "-j", "2")
    assert text_of(main_of(tmp_path / "out/p1.html").select_one("p:has(.key)")) == "请按F1。"
    book.run("check")
    book.translate("p1", {"Press ++F1++.": "请按++F3++。"})
    for said in (book.run("check", ok=False), book.html("-l", "zh_CN", ok=False)):
        assert "p1.po:4: error: the {key} role ++F1++ has become ++F3++" in said


def test_a_page_with_no_known_parser_is_an_error_once_it_is_translated(tmp_path):
    book = TestBook(tmp_path, {"source/index.lines": "Title\nSome *words*\n"}, UNKNOWN_PARSER)
    book.translate("index", {"Some *words*": ""})
    book.html()
    book.translate("index", {"Some *words*": "一些*词*"})
    for said in (book.run("check", ok=False), book.html(ok=False)):
        assert "index.po:4: error: no parser is known for index.lines" in said


def test_markdown_and_rst_inside_each_other(tmp_path):
    files = {
        "source/index.rst": "A\n=\n\nUse ``a``.\n\n.. include:: part.txt\n"
        "   :parser: myst_parser.sphinx_\n\n.. toctree::\n\n   b\n",
        "source/part.txt": "Use `a`.\n\n~~~{admonition} On `a`\nx\n~~~\n",
        "source/b.md": "# B\n\nUse `a`.\n\n```{eval-rst}\nUse `a`.\n```\n",
    }
    book = TestBook(tmp_path, files)
    book.translate("index", {"Use ``a``.": "用``a``。", "Use `a`.": "用`a`。", "On `a`": "论`a`"})
    book.translate("b", {"Use `a`.": "用`a`。"})
    assert "warning" not in book.html("-l", "zh_CN")
    page = book.page(language="zh_CN")
    assert [text_of(each) for each in page.select("p:has(code)")] == ["用a。", "用a。", "论a"]
    kinds = [each.name for each in book.page("b", "zh_CN").select("p > code, p > cite")]
    assert kinds == ["code", "cite"]


@pytest.mark.parametrize(
    ("page", "conf"),
    [
        ("{}", 'default_role = "measured"\n'),
        (".. default-role:: measured\n\n{}\n\n.. default-role::\n\nA `book`.", ""),
        (".. role:: m(measured)\n\n{}", ""),
    ],
)
def test_a_value_under_another_name_cannot_be_typed_over(tmp_path, page, conf):
    role = ":m:`count.n`" if ":: m(" in page else "`count.n`"
    source = "Jars\n====\n\n" + page.format(f"Some {role} jars.") + "\n"
    book = TestBook(tmp_path, {"source/index.rst": source, "proofs/count.py": PROOF}, conf)
    book.translate("index", {f"Some {role} jars.": f"有{role}个。", "A `book`.": "一本`书`。"})
    book.html("-l", "zh_CN")
    assert "有4711个。" in text_of(book.page(language="zh_CN"))
    book.translate("index", {f"Some {role} jars.": "有 42 个。 #noqa"})
    assert f"index.po:4: error: {role} is missing" in book.run("check", ok=False)


def test_a_name_is_looked_up_in_the_module_of_its_place(tmp_path):
    modules = (f".. module:: {m}\n\n.. function:: f()\n\nIn {m}: :func:`f`.\n\n" for m in "ab")
    book = TestBook(tmp_path, {"source/index.rst": "A\n=\n\n" + "".join(modules)})
    book.translate("index", {f"In {m}: :func:`f`.": f"在 {m}：:func:`f`。" for m in "ab"})
    book.html("-l", "zh_CN")
    assert [link["href"] for link in book.page(language="zh_CN").select("p a")] == ["#a.f", "#b.f"]


def nested(mark, depth):
    indent = mark if mark == "> " else " " * len(mark)
    lines = (f"{indent * n}{mark}level {n}\n" for n in range(depth))
    return f"# A\n\n{''.join(lines)}\nThe end.\n"


@pytest.mark.parametrize("mark", ["- ", "1. ", "> "])
def test_deep_nesting_loses_nothing(tmp_path, mark):
    book = TestBook(tmp_path, {"source/index.md": nested(mark, 49)})
    book.translate("index", {"level 48": "最深", "The end.": "完。"})
    book.run("build", "-l", "zh_CN", "-f", "html", "-f", "epub")
    assert text_of(book.page(language="zh_CN")).endswith("level 47 最深 完。")


def test_nesting_past_the_limit_is_refused_at_its_line(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": nested("- ", 400)})
    for said in (book.run("check", ok=False), book.html(ok=False)):
        assert re.search(r"index\.md:52: error: this is nested too deeply", said)
