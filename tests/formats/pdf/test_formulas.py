"""Formulas that the web shows are set in the PDF, or get a stand-in and a warning."""

import re

import pytest
from books import TestBook
from finished import TEX, pdftotext
from pypdf import PdfReader

pytestmark = pytest.mark.tools(*TEX)
CONF = r"""
myst_enable_extensions = ["dollarmath", "amsmath"]
mathjax3_config = {"tex": {"macros": {"RR": r"\mathbb{R}", "pair": [r"\langle #1;#2\rangle", 2]}}}
"""
ROWS = {
    "align": r"a &= 1 \\ b &= 2",
    "gather": r"a = 1 \\ b = 2",
    "equation": "a = 2",
    "eqnarray": r"a &=& 1 \\ b &=& 2",
    "multline": r"a + 1 \\ + 2",
    "alignat": r"{2} a &= 1 & c &= 3 \\ b &= 2",
    "cases": r"1 & a \\ 2 & b",
}
NAMES = [name + star for name in ROWS for star in ("", "*") if name + star != "cases*"]
GOOD = r"""# Rates $x^2$

## Choosing $\alpha_1 \in \R$ and $\frac{β}{2}$

Typed $α ≤ β × ℝ² → ∞, x₁ ≠ 𝐱 ⊕ é ∑ ⟂ ϵ ε 5° Ω$, words $\text{面粉 größe a_b 5%} + 水 + ж$.

Bold $\mathbf{\Sigma} \mathbf{Σx} \mathrm{\Omega} \boldsymbol{\theta} \bm{\mu}
\mathscr{L} \mathbb{1}$.

Web $\R \lt \gt \cancel{x} \color{red}{y} \color{#00f} z \textcolor{SteelBlue}{w} \argmax_x \RR$
$\pair{71}{72} \ket{0} \coloneqq \Alpha \llbracket x^\N \mathcal{l} {\bf x} {\rm d} \# 50%$.

$$\newcommand{\twice}[1]{#1#1} \DeclareMathOperator{\tr}{trace}$$

Later $\twice{83} \tr A$.

$$
a = 1 \\ b = 2 % a comment
$$

```{math}
a &= 1

b &= 2
```

$$a = b \tag{own}$$

$$\begin{aligned} a &= b \tag{inner} \end{aligned}$$

$$a = b \tag{both}$$ (both)

\begin{pmatrix} 1&2&3&4&5&6&7&8&9&10&11&12 \end{pmatrix}

```{math}
:nowrap:
\[ x = 97 \]
```

See {eq}`both`.
"""
BAD = [
    r"\nonsense",
    "a^b^c",
    r"\frac{1",
    r"\left( x",
    "a & b & c \\hline",
    r"\frac",
    r"\frac{a}",
    "x_",
]


def environments():
    for index, name in enumerate(NAMES):
        rows, end = rf"\begin{{{name}}}{ROWS[name.rstrip('*')]}", rf"\end{{{name}}}"
        yield f"$$\n{rows}\n{end}\n$$"
        yield f"$$\n{rows}\\\\\n{end}\n$$ (label{index})"
        yield f"```{{math}}\n{rows} \\tag{{T{index}}}\n\n{end}\n```"
        yield f"{rows}\n{end}" if name != "cases" else ""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    bad = [f"Before ${each}$ after{n}.\n\n$${each}$$" for n, each in enumerate(BAD)]
    long = "$$\n" + "\\\\\n".join(f"x &= {n}" for n in range(1000, 1070)) + "\n$$"
    pages = {
        "index": "# Test Book\n\n```{toctree}\ngood\nrows\nbad\n```\n",
        "good": GOOD,
        "rows": "\n\n".join(["# Rows", *environments(), long]),
        "bad": "\n\n".join([r"# Bad $\oops$", *bad, r"Fine $\gamma$."]),
    }
    files = {f"source/{name}.md": page + "\n" for name, page in pages.items()}
    book = TestBook(tmp_path_factory.mktemp("formulas"), files, CONF)
    said = book.run("build", "-f", "pdf")
    pdf = book.root / "build/pdf/test-book-en.pdf"
    return book, said, pdf, re.sub(r"\s", "", pdftotext(pdf, "-layout"))


def test_what_the_web_shows_is_set(built):
    _, said, _, text = built
    assert "good.md" not in said and "rows.md" not in said
    wanted = ["≤", "面粉größea_b5%", "水", "𝟙", "71;72", "8383trace", "(own)", "(inner)", "x=97"]
    wanted += ["(both)(1)", "See(1)", "x=1069", *(f"(T{n})" for n in range(len(NAMES)))]
    assert [each for each in wanted if each not in text] == []


def test_each_labelled_formula_has_one_number(built):
    rows = built[3].rpartition("Rows")[0].partition("See(1)")[2]
    numbers = [int(each) for each in re.findall(r"\((\d+)\)", rows)]
    assert numbers == list(range(1, len(NAMES) + 6 + 1))


def test_bookmarks_read_as_unicode(built):
    outline = str(PdfReader(built[2]).outline)
    assert "Rates x²" in outline and "Choosing α₁∈ℝ and β/2" in outline


def test_bad_formulas_get_stand_ins_also_from_the_cache(built):
    book, said, pdf, text = built
    lines = sorted(map(int, re.findall(r"bad.md:(\d+): warning: the formula", said)))
    assert lines == list(range(1, 4 * len(BAD) + 2, 2))
    assert all(f"Before{each}after{n}".replace(" ", "") in text for n, each in enumerate(BAD))
    assert "Fineγ" in text
    pdf.unlink()
    assert book.run("build", "-f", "pdf").count("the formula") == len(lines)
