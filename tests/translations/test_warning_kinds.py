"""How warnings are printed and switched off, and those that compare entries."""

import re

import pytest
from books import ROOT, TestBook

from proofbook.base.kinds import KINDS
from proofbook.book import Book
from proofbook.building.extraction import extract
from proofbook.translations import lookup
from proofbook.translations.report import report

STEPS = [f"Step {letter}" for letter in "ABCDEFGHIJKL"]
GLOSSARY = "```{glossary}\nview\n  A.\n\ncopy\n  B.\n\nop\noperator\n  C.\n\nstride\n  D.\n```\n"


def kinds(said):
    return re.findall(r": warning: .* \[proofbook\.([\w-]+)\]$", said, re.MULTILINE | re.IGNORECASE)


@pytest.fixture
def book(tmp_path):
    raw = "".join(f"<p>{step}</p>\n\n" for step in STEPS)
    pages = {"index": "\n\n".join(["# Book", *STEPS, "Use `f`."]), "raw": f"# Raw\n\n{raw}"}
    files = {f"source/{name}.md": f"{text}\n" for name, text in pages.items()}
    book = TestBook(tmp_path, files, conf='suppress_warnings = ["toc"]\n')
    for language in ("zh_CN", "ja"):
        entries = {"Book": "本", "Use `f`.": "用 `g`。"} | dict.fromkeys(STEPS, "手順,手順")
        book.translate("index", entries, language)
    return book


@pytest.mark.slow
def test_check_sums_up_a_repeated_warning_and_ends_with_the_errors(book):
    said = book.run("check", "-w", "all.txt", ok=False)
    assert kinds(said) == ["punctuation"] * 5 + ["untranslatable"] * 5
    assert re.search(r"index.po:\d+: warning: half-width .* 19 more like it: -v lists them", said)
    *lines, total = said.splitlines()
    assert total.endswith("errors, 36 warnings.")
    assert [": error: " in line for line in lines] == [False] * 10 + [True] * (len(lines) - 10)
    assert len(kinds(book.read("all.txt"))) == len(kinds(book.run("check", "-v", ok=False))) == 36


@pytest.mark.slow
def test_a_kind_is_switched_off_for_one_language_or_all_and_a_slip_is_said(book):
    names = ["proofbook.punctuation.zh-Hans", "proofbook.untranslatable", "myst.header"]
    names += ["proofbook.punctation", "proofbook.spacing.de", "numeral"]
    book.write({"conf.py": f"{book.read('conf.py')}suppress_warnings = {names}\n"})
    said = book.run("check", "-v", ok=False)
    assert kinds(said) == ["punctuation"] * 12 + ["setting"] * 3
    assert not re.search("zh_CN.*warning", said)
    assert re.search(r"conf.py:4: warning: .* did you mean 'punctuation'", said)
    assert "no edition in German" in said and "write 'proofbook.numeral'" in said
    assert kinds(book.html("-l", "en")) == ["setting"] * 3


@pytest.mark.slow
def test_builds_sum_up_too_and_never_hide_an_error_that_was_let_pass(tmp_path):
    drawing = "from matplotlib.figure import Figure\ndef blank(records, _):\n    return Figure()\n"
    figures = "".join(f"```{{drawing}} blank\n:name: f{n}\n```\n\n" for n in range(12))
    page = figures + "\n\n".join(f"{step} `f`" for step in STEPS)
    book = TestBook(tmp_path, {"source/index.md": page, "source/drawings/all.py": drawing})
    book.translate("index", {f"{step} `f`": "步" for step in STEPS})
    assert kinds(book.html("-l", "zh_CN", "--keep-going")) == ["alt"] * 5 + ["excused"] * 12
    said = book.sphinx("html", "out", "-D", "language=zh_CN", "-q", "--no-color", ok=False)
    assert kinds(said) == ["alt"] * 5 and ": error: " in said.splitlines()[-1]
    assert kinds(book.sphinx("html", "out", "-v", "--no-color")) == ["alt"] * 12
    assert not kinds(
        book.sphinx("html", "out", "--no-color", "-D", "suppress_warnings=proofbook.alt.en")
    )


@pytest.mark.slow
def test_entries_are_compared_across_catalogs_and_an_edit_judges_one(tmp_path, monkeypatch):
    head = "# Summary\n\n"
    pages = {"b": "A {term}`stride`.\n", "index": GLOSSARY}
    pages["a"] = "## Kernels\n\nIt has kernels.\n\n## Triton\n\nIt has Triton.\n"
    book = TestBook(tmp_path, {f"source/{name}.md": head + text for name, text in pages.items()})
    copies = {"Kernels": "Kernels", "Triton": "Triton", "It has Triton.": "它有 Triton。"}
    book.translate("a", {"Summary": "总结", "It has kernels.": "它有内核。", **copies})
    book.translate("b", {"Summary": "小结", "A {term}`stride`.": "{term}`算子 <stride>`。"})
    terms = {"view": "视图", "copy": "视图", "op": "算子", "operator": "算子", "stride": "步长"}
    book.translate(
        "index", {"Summary": "小结", **terms} | dict.fromkeys(["A.", "B.", "C.", "D."], "")
    )
    listed = (
        'strides = { write = ["步长"] }\nkernel = { write = ["核"] }\ncore = { write = "核" }\n'
    )
    book.write({"locale/zh_CN/terms.toml": listed})
    said = book.run("check")
    assert kinds(said) == ["heading", *["same-word"] * 3, "untranslated"]
    assert "a.po:4: warning: this heading is '总结' here, and '小结' at " in said
    assert "'视图' stands for both 'copy' and 'view' (index.po:7)" in said
    assert "terms.toml:3: warning: '核' stands for both 'core' and 'kernel' (terms.toml:2)" in said
    assert "'算子' stands for 'stride' here" in said
    assert "a.po:10: warning: the translation is a copy" in said

    book.edit("locale/zh_CN/LC_MESSAGES/a.po", "总结", "小结")
    judged, judge, opened = [], lookup.find_errors, Book.open(book.root)
    monkeypatch.setattr(lookup, "find_errors", lambda *its: judged.append(its[0]) or judge(*its))
    translations = lookup.Translations(opened, opened.language("zh_CN"), opened.cache)
    faults = report(translations, extract(opened)).faults
    assert [each.text for each in judged] == ["Summary"]
    assert len(faults) == 4 and "proofbook.heading" not in {each.kind for each in faults}


def test_every_kind_that_is_given_can_be_switched_off_and_is_in_the_manual():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "proofbook").rglob("*.py"))
    assert set(re.findall(r'type="proofbook",\s*subtype="(.*?)"', code)) <= set(KINDS)
    manual = (ROOT / "docs/reviewing.md").read_text("utf-8")
    assert [kind for kind in KINDS if f"`{kind}`" not in manual] == []
