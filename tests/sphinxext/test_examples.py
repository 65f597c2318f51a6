"""Examples on a page are run once and checked, and so is a notebook."""

import re
import shutil
import sys

import pytest
from books import TestBook, text_of
from test_docs import examples

ON = "proofbook_run_examples = True\n"


def counting(log):
    return f"open({str(log)!r}, 'a').write('x')"


def test_the_manuals_examples(tmp_path):
    files = {
        "proofs/lookup.py": examples("proofs.md", "python")[0],
        "source/index.md": "# Book\n\n" + "\n".join(examples("examples.md", "md")),
    }
    book = TestBook(tmp_path, files, "".join(examples("examples.md", "python")))
    assert "warning" not in book.html()
    assert text_of(book.page().select_one(".proof-excerpt")).startswith("for kind in")
    assert re.search(r"json.JSONDecoder.decode \(json/decoder.py:\d+\)", text_of(book.page()))
    assert len(book.page().select("a[href*='/cpython/blob/v3.']")) == 3
    book.edit("source/index.md", "[1, 2, 3]", "[3, 2, 1]")
    assert "the page has '[3, 2, 1]'" in book.run("check", ok=False)


MARKDOWN = """\
# Book

```python
def half(x):
    '''
    >>> never run
    '''
    return x / 2
```

- In a list:

  ```pycon
  >>> half(4)
  2.0
  >>> 2 + 2
  5
  ```

```{code-block} python
:caption: Raises

x = 1
half("a")
```

```
>>> 1 / 0
Traceback (most recent call last):
ZeroDivisionError: division by zero
>>> object()
<object object at ...>
>>> nothing  # doctest: +SKIP
>>> True
1
```

% no-run
```{code-block} python
:caption: Skipped
nothing
```

```text
>>> nothing
```

```python
x = 1
def (
```

```python
>>>x
```

```python
import os
os._exit(0)
```
"""
REST = """\
:orphan:

Rest
====

>>> x = 1
>>> x
2

.. no-run

>>> nothing

.. code:: python

   y = x
   half(y)

A session::

   >>> input()
   'a'

.. no-run

A sketch::

   >>> nothing

.. literalinclude:: part.py
   :language: python

>>> while True: print("a" * 9999)
"""


@pytest.mark.slow
def test_each_failure_is_told_at_its_line(tmp_path):
    files = {"source/index.md": MARKDOWN, "source/rest.rst": REST, "source/part.py": "nothing\n"}
    book = TestBook(tmp_path, files, ON)
    wanted = {
        "index.md:16": "it prints '4', and the page has '5'",
        "index.md:24": "TypeError",
        "index.md:34": "it prints 'True'",
        "index.md:50": "SyntaxError",
        "index.md:54": "lacks blank after >>>",
        "index.md:58": "Python ended here",
        "rest.rst:7": "it prints '1'",
        "rest.rst:17": "NameError: name 'half'",
        "rest.rst:21": "EOFError",
        "rest.rst:33": "more than 1 MiB",
    }
    for said in book.html(ok=False), book.run("check", ok=False):
        found = dict(re.findall(r"source/(\S+): error: example: (.*)", said))
        assert found.keys() == wanted.keys(), said
        assert [place for place in wanted if wanted[place] not in found[place]] == [], said
    assert not (tmp_path / "proofs").exists()
    book.html("-D", "proofbook_run_examples=0")


@pytest.mark.slow
def test_only_the_source_runs_and_only_once(tmp_path):
    log, root = tmp_path / "log", tmp_path / "book"
    code = f"import own\n{counting(log)}\nassert own.N == 1  # one\n"
    files = {
        "source/index.md": f"# Book\n\nWords.\n\n```python\n{code}```\n",
        "lib/own.py": "N = 1",
    }
    book = TestBook(root, files, ON + 'gettext_additional_targets = ["literal-block"]\n')
    book.translate("index", {code: code.replace("'x'", "'y'")})
    book.translate("index", {}, "de")
    env = {"PYTHONPATH": ":".join([str(root / "lib"), *sys.path])}
    book.html("-l", "zh_CN", env=env)
    assert "'y'" in text_of(book.page(language="zh_CN"))
    shutil.rmtree(root / "build")
    book.edit("source/index.md", "Words.", "More\nwords.")
    book.run("check")
    book.html()
    assert book.html().count("up to date") == 3
    assert log.read_text() == "x"
    book.write({"lib/own.py": "N = 2"})
    assert "source/index.md:9: error: example: AssertionError" in book.html(env=env, ok=False)
    assert log.read_text() == "xx"


NOTEBOOK = """\
---
file_format: mystnb
kernelspec: {name: python3}
---
# Book

Words.

```{code-cell}
import random
print("drawn", random.random(), open("data.txt").read())
```
"""


@pytest.mark.slow
def test_a_notebook_runs_once_for_all_languages(tmp_path):
    files = {"source/index.md": NOTEBOOK, "source/data.txt": "first"}
    book = TestBook(tmp_path, files, 'extensions += ["myst_nb"]\n')
    book.translate("index", {"Words.": "文字。"})

    def drawn():
        book.html()
        pages = (book.page(language=each) for each in ("en", "zh_CN"))
        (only,) = {text_of(page.select_one(".cell_output")) for page in pages}
        return only

    first = drawn()
    assert re.fullmatch(r"drawn \S+ first", first)
    book.translate("index", {"Words.": "别的文字。"})
    assert drawn() == first
    assert "别的文字" in text_of(book.page(language="zh_CN"))
    book.run("audit", "-f", "html")
    book.write({"source/data.txt": "second"})
    assert drawn().endswith("second")
    said = book.run("check", "-D", "nb_execution_mode=inline")
    assert "source/index.md:1: warning: in the mode" in said
