"""What projects that were written as a site do, and books seldom."""

import re

import pytest
from books import MYST, TestBook
from finished import TEX, pdftotext

pytestmark = pytest.mark.tools(*TEX)

CONF = MYST + 'import sys\nsys.path.insert(0, ".")\nextensions.append("films")\n'
VIDEO = """
from docutils import nodes
from docutils.parsers.rst import Directive

class video_node(nodes.General, nodes.Element): pass

class Video(Directive):
    def run(self):
        return [video_node(sources=[("a.webm", "", False)], alt="A film", caption="Its caption")]

def setup(app):
    app.add_directive("video", Video)
"""
INDEX = """# Manual

## Community

### Chat

```{toctree}
:caption: Guides

guide
```

```{toctree}
:caption: Details

api
```
"""
GUIDE = r"""# Guide

```{toctree}
:hidden:

step
```

The guide's own words.

```{video}
```

<py-script>unseen = 1</py-script>

```{raw} latex
\clearpage\null\vskip200pt
\begin{figure}[t]\rule{1pt}{400pt}\end{figure}
Above.\par\vskip210pt Low on the page.
```

## Too low to stay

WORDS
""".replace("WORDS", "\n\n".join(f"Line {number}." for number in range(30)))
API = """# Interface

```{py:function} a_package.with_a_long_name.and_a_module.and_its_function(first_argument, second)
```
"""


def test_a_site_as_a_book(tmp_path):
    pages = {"index": INDEX, "guide": GUIDE, "step": "# Step\n\nA step's words.\n", "api": API}
    files = {f"source/{name}.md": text for name, text in pages.items()}
    book = TestBook(tmp_path, files | {"films.py": VIDEO}, CONF)
    said = book.run("build", "-f", "pdf")
    text = pdftotext(tmp_path / "build/pdf/test-book-en.pdf", "-layout")
    firsts = [page.strip().split("\n")[0] for page in text.split("\f")]
    assert {"Guides", "Guide", "Details", "Interface"} <= set(firsts)
    assert text.index("own words") < text.index("step’s words")
    assert "[A film] Its caption" in text and "unseen" not in text
    assert all(f"Line {number}." in text for number in range(30))
    assert re.findall(r"(\w+\.md):\d+: warning: (.*>)?", said) == [
        ("guide.md", "a PDF cannot show the <video>")
    ]
