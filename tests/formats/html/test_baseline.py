"""Every stylesheet and script that a site publishes works in Chrome 86 and Safari 14."""

from pathlib import Path

import pytest
from baseline import too_new_in_css, too_new_in_js
from books import ROOT
from bs4 import BeautifulSoup

from proofbook.formats.html.lowering import lowered

PACKAGE = ROOT / "proofbook/formats/html"
CHECKS = {".css": too_new_in_css, ".js": too_new_in_js}
SOURCES = [
    *(path for path in sorted(PACKAGE.rglob("*")) if path.suffix in CHECKS),
    *sorted((ROOT / "source").glob("_static/*.css")),
    *sorted((ROOT / "source").glob("_ext/*.js")),
]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_a_source(path):
    """It names the file at fault, and reaches those that only some books get."""
    text = path.read_text("utf-8")
    is_lowered = path.suffix == ".css" and path.parent.name in {"reading", "assets", "styles"}
    assert CHECKS[path.suffix](lowered(text) if is_lowered else text) == []


def test_what_the_pages_hold_and_load(specimen):
    site, found = specimen.root / "build/html", {}
    loaded = {path for path in site.glob("zh_CN/_static/proofbook/*") if path.suffix in CHECKS}
    for path in [site / "index.html", *site.glob("zh_CN/**/*.html")]:
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        problems = [each.name for each in page.select("dialog, [popover], [popovertarget]")]
        problems += too_new_in_css("".join(each.text for each in page.select("style")))
        problems += too_new_in_js(";".join(e.text for e in page.select("script:not([type*=json])")))
        found[path] = problems
        for each in page.select("script[src], link[rel=stylesheet]"):
            loaded.add((path.parent / (each.get("src") or each["href"]).split("?")[0]).resolve())
    found |= {path: CHECKS[path.suffix](path.read_text("utf-8")) for path in loaded}
    assert {"theme.css", "theme.js", "content.css", "reading.js"} <= {path.name for path in found}
    assert {Path(path).name: problems for path, problems in found.items() if problems} == {}


@pytest.mark.parametrize(
    ("check", "text", "is_fit"),
    [
        (too_new_in_css, "a { color: light-dark(red, blue) }", False),
        (too_new_in_css, "a { color: red; color: light-dark(red, blue) }", True),
        (too_new_in_css, "a { --c: red; --c: light-dark(red, blue) }", False),
        (too_new_in_css, "@media print { a:has(b) { top: 0 } }", False),
        (too_new_in_css, "@supports selector(:has(b)) { a:has(b) { top: 0 } }", True),
        (too_new_in_css, "@supports not (top: 1lh) { a { top: 1lh } }", False),
        (too_new_in_css, "a { & b { top: 0 } }", False),
        (too_new_in_css, "a:hover, a:focus-visible { top: 0 }", False),
        (too_new_in_css, "@import url(a.css) layer(a);", False),
        (too_new_in_js, "all.at(-1)", False),
        (too_new_in_js, "const at = place.at; // all.at(-1)", True),
        (too_new_in_js, "if (a) new Highlight()", False),
        (too_new_in_js, "if (CSS.highlights) new Highlight()", True),
        (too_new_in_js, "CSS.highlights?.set('a', new Highlight())", True),
        (too_new_in_js, "/(?<!a)b/.test(c)", False),
        (too_new_in_js, "a.closest(`${b}:has(c)`)", False),
    ],
)
def test_the_check_itself(check, text, is_fit):
    assert (check(text) == []) == is_fit


@pytest.mark.parametrize(
    ("css", "spelled"),
    [
        (":is(a, b) > i:is(.c, .d) {}", "a > i.c, a > i.d, b > i.c, b > i.d { }"),
        (":is(a, .b) {}", "a, .b { } @supports selector(:is(a)) { :is(a, .b) { } }"),
        ("a :is(b i) {}", "a :is(b i) { }"),
        (".a:is(b, i) {}", ".a:is(b, i) { }"),
        ("a { inset: 1px 2px 3px }", "a { top:1px; right:2px; bottom:3px; left:2px; }"),
        (
            "a { margin-inline: max(1px, 2em) 0 !important }",
            "a { margin-inline-start:max(1px, 2em) !important; margin-inline-end:0 !important; }",
        ),
        ("a { --off: ; }", "a { --off: ; }"),
    ],
)
def test_lowering(css, spelled):
    assert " ".join(lowered(css).split()) == spelled


LOOK = """[
    ...["body", "main a", ".k", ".admonition.warning", ".proof"].flatMap((each) =>
        ["color", "background-color"].map((name) => style(each, name))),
    ...["h1", ".proof-output", ".drawing img", ".table-frame", ".book-title"].flatMap((each) =>
        [box(each).x, box(each).width, style(each, "font-family")]),
]"""


def test_a_page_is_the_same_without_what_is_new(read):
    looks = []
    for old in (False, True):
        tab = read("zh_CN/first.html", 360, old=old)
        light = tab.value(LOOK)
        tab.click("button.scheme")
        looks.append([light, tab.value(LOOK)])
    assert looks[0] == looks[1] and looks[0][0] != looks[0][1]
    # With no MathML, a fraction still has its parts above each other, and a power is raised.
    assert tab.value("box('mfrac > :first-child').bottom <= box('mfrac > :last-child').top + 1")
    assert tab.value("box('msup > :last-child').bottom < box('msup > :first-child').bottom - 4")
    # In a list that is partly translated, an item stays beside its bullet.
    item = "<ul dir=rtl><li><p dir=ltr id=item><span>a</span></ul>"
    tab.do(f"$('main').insertAdjacentHTML('beforeend', '{item}')")
    assert tab.value("box('#item').right - box('#item span').right < 1")
    tab.click(".open-contents")
    tab.until("box('#book-contents').x === 0 && focused('#book-contents')")
