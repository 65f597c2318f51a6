"""Canonical links, sitemaps and social cards."""

from collections import Counter
from xml.etree import ElementTree

import pytest
from books import TestBook
from bs4 import BeautifulSoup
from PIL import Image

BASE = "https://example.org/a&b/"
PAGE = "bread/%E9%9D%A2%20x.html"
FILES = {
    "index.md": "# Home\n\nWelcome.\n\n```{toctree}\nbread/面 x\n```\n",
    "bread/面 x.md": "# Dough\n\n```{note}\nNot this.\n```\n\nKnead 15<br>30 times.\n",
}


def make_book(root, conf="", folder="source"):
    files = {f"{folder}/{name}": text for name, text in FILES.items()}
    book = TestBook(root, files, f"html_baseurl = {BASE[:-1]!r}\n{conf}")
    words = {"Dough": '面团 "&"', "Knead 15<br>30 times.": "揉 15<br>30 次。"}
    book.translate("bread/面 x", words, "zh_Hans")
    book.translate("proofbook", {"Test Book": "样书"}, "zh_Hans")
    return book


def head_of(book, name):
    page = BeautifulSoup(book.read(name), "html.parser")
    tags = [(t.get("property") or t.get("name"), t.get("content")) for t in page.select("meta")]
    tags += [("canonical", link["href"]) for link in page.select("link[rel=canonical]")]
    tags += [(link["hreflang"], link["href"]) for link in page.select("link[hreflang]")]
    counts = Counter(key for key, _ in tags if key not in {None, "viewport"})
    assert max(counts.values()) == 1, counts
    return dict(tags)


def listed(book, name):
    return [loc.text for loc in ElementTree.parse(book.root / name).iterfind(".//{*}loc")]


def test_every_address_is_one_of_the_site(tmp_path):
    book = make_book(tmp_path)
    assert "warning" not in book.html()
    tags = head_of(book, "build/html/zh_Hans/bread/面 x.html")
    assert tags["canonical"] == tags["og:url"] == tags["zh-Hans"] == f"{BASE}zh_Hans/{PAGE}"
    assert tags["en"] == f"{BASE}en/{PAGE}"
    assert tags["og:site_name"] == "样书" and tags["twitter:title"][:2] == "面团"
    assert tags["og:description"] == "揉 15 30 次。"
    with Image.open(tmp_path / "build/html" / tags["og:image"].removeprefix(BASE)) as image:
        assert (image.format, image.size) == ("PNG", (1200, 630))
        assert len(image.getcolors(10**6)) > 200  # made small by blending, and not by picking
    root = head_of(book, "build/html/index.html")
    assert (root["canonical"], root["og:description"]) == (BASE, "Welcome.")
    pages = [f"{BASE}{each}/{page}" for each in ("en", "zh_Hans") for page in (PAGE, "index.html")]
    assert listed(book, "build/html/sitemap.xml") == pages

    book.html("-D", "html_baseurl=")
    assert not [*tmp_path.glob("build/html/**/s*.[xp][mn][lg]")]


@pytest.mark.slow
def test_plain_sphinx_takes_the_address_as_given(tmp_path):
    book = make_book(tmp_path)
    book.sphinx("html", "out", "-D", "language=zh_CN")
    tags = head_of(book, "out/bread/面 x.html")
    assert tags["canonical"] == BASE + PAGE and "en" not in tags
    assert listed(book, "out/sitemap.xml") == [BASE + PAGE, f"{BASE}index.html"]


@pytest.mark.slow
def test_conf_may_be_in_docs(tmp_path):
    make_book(tmp_path / "docs", folder=".")
    book = TestBook(tmp_path)
    (tmp_path / "conf.py").unlink()
    book.html("-l", "en")
    assert head_of(book, "build/html/en/index.html")["canonical"] == f"{BASE}en/index.html"


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["furo", "alabaster", "pydata_sphinx_theme"])
def test_nothing_is_doubled_beside_the_usual_extensions(tmp_path, theme):
    conf = f"html_theme = {theme!r}\nogp_social_cards = {{'enable': False}}\nversion = '2'\n"
    book = make_book(tmp_path, conf + "extensions += ['sphinxext.opengraph', 'sphinx_sitemap']")
    book.html("-l", "zh_CN")
    book.edit("source/index.md", "Welcome", "Hello")
    book.html("-l", "zh_CN")
    tags = head_of(book, "build/html/zh_Hans/bread/面 x.html")
    assert tags["canonical"] == tags["og:url"] == f"{BASE}zh_Hans/{PAGE}"
    assert tags["twitter:image"] == f"{BASE}zh_Hans/_static/proofbook/social.png"
    assert listed(book, "build/html/sitemap.xml") == [f"{BASE}zh_Hans/sitemap.xml"]
    theirs = listed(book, "build/html/zh_Hans/sitemap.xml")
    assert {f"{BASE}zh_Hans/index.html", f"{BASE}zh_Hans/bread/面 x.html"} <= set(theirs)
