"""Arithmetic is parsed, bounded, and never run as code."""

import re

import pytest
from books import TestBook
from hypothesis import given, settings
from hypothesis import strategies as st

from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.measuring.quoting import QuoteError, proof_names, quote

VALUES = {"x": 6, "y": 4.0, "fp-16": 2, "a b": 7, "aten": 1, "aten::add": 3, "cuda:0": 1234.5}
VALUES |= {"recall@10": 0.5, "xs": [1, 2, 6], "s": "1.5,2"}


@pytest.fixture(scope="module")
def proofs(tmp_path_factory):
    scripts = {f"proofs/{name}.py": f"measured = {VALUES}\n" for name in ("a", "my-b")}
    book = TestBook(tmp_path_factory.mktemp("values"), scripts)
    book.run("measure")
    return Book.open(book.root).proofs


@pytest.mark.parametrize(
    ("expression", "printed"),
    {
        "= a.x / a.y:.1f": "1.5",
        "=a.x-a.y": "2",
        "= my-b.fp-16 - -a.x ** 2": "38",
        '= a."a b" % 4': "3",
        "= a.x / 60 + 0.2": "0.3",
        "= 1e3 * a.x / 2:,d": "3,000",
        "= 1 - a.y / a.x:.0%": "33%",
        "= max(a.xs) - min(a.x, a.xs.0)": "5",
        "= a.aten::add * a.cuda:0 / 3:,.1f": "1,234.5",
        "a.aten::add": "3",
        "a.aten::add:03d": "003",
        "a.aten::>3": "::1",
        "a.cuda:0:.0f": "1234",
        "a.recall@10:.0%": "50%",
        "a.xs:±.1f": "3.0 ± 2.6",
    }.items(),
)
def test_what_is_printed(proofs, expression, printed):
    assert quote(proofs, expression) == printed


@pytest.mark.parametrize(
    ("expression", "problem"),
    {
        "= a.x ** 9 ** 9 ** 9": "too large",
        "= a.y * 1e308": "too large",
        "= round(a.x, -10 ** 9)": "too large",
        "= (-a.y) ** 0.5": "needs a number",
        "= a.s * 10 ** 9": "needs a number where it has text",
        "= __import__('os') + a.x": "no function '__import__'",
        "= a.x.__class__": "has no key",
        "= (a.x).real": "may hold only",
        "= [a.x] * 9": "may hold only",
        "= a.x ^ 2": "written **",
        "= a.x-1": "a minus needs spaces",
        "= a.x # + 1": "not well formed",
        "= a.x +": "not well formed",
        "= 2 * 3": "names no measured value",
        "= sqrt(-a.x)": "sqrt cannot take",
        "= " + "(" * 240 + "a.x" + ")" * 240: "not well formed",
        "= a.x" + " + 1" * 200: "the limit is 500",
        "a.aten::sub:d": "no key 'aten::sub'",
    }.items(),
    ids=lambda text: text[:24],
)
def test_what_is_refused(proofs, expression, problem):
    with pytest.raises(QuoteError, match=re.escape(problem)):
        quote(proofs, expression)


PIECES = [
    *"+-*/%(),<: ",
    "**",
    "a.x",
    "a.y",
    "a.xs",
    "a.s",
    "0",
    "9",
    "max(",
    "round(",
    "not ",
    "'s'",
]


@settings(derandomize=True, database=None, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_arithmetic_gives_text_or_a_reason(proofs, pieces):
    expression = "= " + "".join(pieces)
    try:
        assert quote(proofs, expression) and proof_names(expression) == ["a"]
    except QuoteError as error:
        assert "`" in str(error) or "format" in str(error) or "single value" in str(error)


@pytest.mark.parametrize(
    ("code", "printed"),
    {
        "es": "1.234,5",
        "fr": "1\u202f234,5",
        "zh_CN": "1,234.5",
        "ar": "1,234.5",
        "hi": "1,234.5",
    }.items(),
)
def test_marks_change_in_numbers_alone(proofs, code, printed):
    assert quote(proofs, "a.cuda:0:,", find_language(code)) == printed
    assert quote(proofs, "a.s", find_language(code)) == "1.5,2"
