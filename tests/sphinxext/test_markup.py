import pytest
from books import MYST, TestBook, text_of

PROOF = """\
measured = {"t": 0.5381, "deep": {"aten.add": [7, 8]}, "html": "<b>`&`</b> {{ x }}"}
print("<script>alert(1)</script>")
assert measured["t"] < 1, "It is *under* <one>."
if measured["t"] > 1:
    assert False, "This never runs."
"""
GPU = '# /// script\n# [tool.proofbook]\n# needs = ["no-such-program"]\n# ///\nassert 1, "Fast."\n'
DRAWING = """\
from matplotlib.figure import Figure


def bars(records, _):
    figure = Figure()
    figure.text(0.5, 0.5, _("It took {n} s").format(n=records["cost"]["t"]) + " $1 <&> $2")
    figure.text(0.1, 0.1, _("two\\nlines"))
    return figure
"""
PAGE = """\
# Costs

## It takes {measured}`cost.t:.2f`

See [](#it-takes-), {numref}`bars` and {cite}`b`: {measured}`cost.deep.aten.add.1`,
{measured}`cost.html`, [a {measured}`cost.t` link](https://example.org), {constant}`64 bytes`.

```{proof} cost
A *caption*.
```

```{proof} gpu
```

```{drawing} bars
:alt: A bar of {measured}`cost.t:.1f`.

Bars.
```

```{answer}
Forty-two.
```

```{reference} a
First source.
```

```{reference} b
Second source.
```
"""
INDEX = """\
# Book

{measured}`cost.t`

```{toctree}
:numbered:

page
```

```{colophon}
```
"""
FILES = {
    "source/index.md": INDEX,
    "source/page.md": PAGE,
    "source/drawings/bars.py": DRAWING,
    "proofs/cost.py": PROOF,
    "proofs/gpu.py": GPU,
}
CONF = MYST + "myst_heading_anchors = 2\nproofbook_first_chapter = 0\n"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    book = TestBook(tmp_path_factory.mktemp("markup"), FILES, CONF)
    chinese = {
        "two\nlines": "两\n行",
        "It took {n} s": "耗时 {n} 秒",
        "It is *under* <one>.": "它*小于* <一>。",
    }
    book.translate(
        "page", chinese | {"A bar of {measured}`cost.t:.1f`.": "长 {measured}`cost.t:.1f`。"}
    )
    book.said = book.html()
    return book


def test_values_are_text_wherever_they_stand(book):
    values = [value.get_text() for value in book.page("page").select("p .measured")]
    assert values == ["8", "<b>`&`</b> {{ x }}", "0.5381"]
    assert "It takes 0.54" in text_of(book.page("page").select_one("h2"))
    assert book.page("page").select_one("img")["alt"] == "A bar of 0.5."
    assert book.page("page", "zh_CN").select_one("img")["alt"] == "长 0.5。"


def test_an_anchor_holds_no_value_and_a_link_to_it_does(book):
    assert book.page("page").select_one("section#it-takes-cost-t")
    assert "See It takes 0.54," in text_of(book.page("page"))


def test_a_value_leads_to_its_proof_but_not_from_inside_a_link(book):
    assert book.page().select_one("a.measured-link")["href"] == "page.html#proof-cost"
    assert book.page("page").select_one("#proof-cost")
    assert not book.page("page").select("a a")


def test_a_proof_shows_the_claims_that_ran_as_text(book):
    proof = book.page("page", "zh_CN").select_one("#proof-cost")
    assert [text_of(claim) for claim in proof.select(".proof-claims li")] == ["它*小于* <一>。"]
    assert "<script>alert(1)</script>" in text_of(proof.select_one(".proof-output"))
    assert "cost.py:5: warning" in book.said


def test_a_proof_that_cannot_run_says_so(book):
    assert "not measured for this edition" in text_of(book.page("page").select_one("#proof-gpu"))
    assert text_of(book.page().select(".colophon dd")[-1]) == "gpu"


def test_a_drawing_has_its_languages_labels_and_its_number(book):
    for language, label in (("en", "It took 0.5381 s"), ("zh_CN", "耗时 0.5381 秒")):
        source = book.page("page", language).select_one("img")["src"]
        assert f"{label} $1 &lt;&amp;&gt; $2" in book.read(f"build/html/{language}/{source}")
    assert ">行</text>" in book.read(f"build/html/zh_CN/{source}")
    assert "0.1" in text_of(book.page("page").select_one("figcaption"))
    assert "It took" not in text_of(book.page("page"))


def test_a_citation_has_its_sources_number(book):
    link = book.page("page").select_one("a.citation-link")
    assert link.get_text() == "2"
    assert text_of(book.page("page").select_one(link["href"]).parent) == "Second source."


def test_every_fault_of_a_page_is_listed_with_its_line(tmp_path):
    lines = [
        ("{measured}`cots.t`", "did you mean 'cost'?"),
        ("{measured}`cost.deeep`", "did you mean 'deep'?"),
        ("{measured}`cost.t:.2q`", "cannot format"),
        ("{measured}`cost.deep`", "not a single value"),
        ("{measured}`gpu.t`", "not measured for this edition"),
        ("{cite}`nobody`", "no reference named 'nobody'"),
        (":::{proof} cosst\n:::", "did you mean 'cost'?"),
    ]
    page = "# Faults\n\n" + "\n\n".join(text for text, _ in lines) + "\n\n:::{drawing} bar\n:::\n"
    book = TestBook(tmp_path, FILES | {"source/page.md": page})
    for said in (book.html(ok=False), book.html(ok=False), book.run("check", ok=False)):
        for index, (_, message) in enumerate(lines):
            place = f"source/page.md:{3 + 2 * index}: error: "
            assert any(line.startswith(place) and message in line for line in said.splitlines())
        assert "page.md:18: error: no function in drawings/ is named 'bar'; did you" in said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('["t"]', '["u"]', "bars.py:6: error: drawing bars: KeyError: 'u'"),
        ('_("It took {n} s")', '_(f"It {1}")', "bars.py:6: error: drawing bars: no catalog"),
        ("return figure", "return", "bars.py:4: error: drawing bars: it must return"),
        ("Figure()", "Figure(", "bars.py:5: error: syntax error"),
    ],
)
def test_a_faulty_drawing_is_named_with_its_line(tmp_path, old, new, message):
    book = TestBook(tmp_path, FILES | {"source/drawings/bars.py": DRAWING.replace(old, new)})
    assert message in book.html(ok=False)


def test_a_glyph_that_no_font_has_stops_an_epub_but_not_the_site(tmp_path):
    drawing = DRAWING.replace("$1", "\\U0010fffd")
    book = TestBook(tmp_path, FILES | {"source/drawings/bars.py": drawing}, CONF)
    book.html()
    assert "no installed font has" in book.run("build", "-f", "epub", ok=False)
