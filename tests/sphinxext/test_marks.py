"""An author's comments for translators: skip, context and note."""

import re

import pytest
from books import MYST, TestBook, text_of

from proofbook.translations.po.read import read_catalog

pytestmark = pytest.mark.slow

MARKDOWN = """---
orphan: true
---
# Doors

Open

% i18n:context: the state of a shop
% TRANSLATORS: A sign on a door,
% in one word.
Open

<!-- i18n:context: heading -->
(sign)=
## Open

% i18n:skip
## Latin

Under the heading, {{ shop }}.

<!-- i18n: skip -->
Open

% i18n:skip
- Lorem, {{ shop }}
- ![Ipsum](dot.svg)

- Dolor

Between.

% i18n:skip-start

| Sit |
|---|
| Open |

```{admonition} Amet
Open
```

```{eval-rst}
Consectetur
```

<div>Adipiscing</div>

% i18n:skip-end

<!-- i18n:comment: Keep it short. -->
````{note}
% i18n:context: inner
Open

% i18n:skip
Elit
````

% i18n:context: claim
```{proof} door
```

% i18n:skip
```{proof} door
```

% An ordinary comment, on translations: none.
The end.
"""
RST = """Gates
=====

Open

.. i18n:context: the state of a shop

.. TRANSLATORS: A sign on a door,
   in one word.

Open

.. i18n:skip

.. _latin:

Latin
-----

Under the heading.

.. i18n:skip

- Lorem
- Open

.. note::

   .. i18n:skip

   Ipsum

   Between.

.. i18n:skip-start

Dolor

.. include:: part.txt
   :parser: myst_parser.sphinx_

.. i18n:skip-end

.. glossary::

   .. i18n:comment: Of a door.
   hinge
      It turns.

   .. i18n:skip
   cardo
      Sit
"""
FILES = {
    "source/index.md": "# Book\n\n% i18n:skip\n```{toctree}\n:caption: Partes\n\ngates\n```\n",
    "source/doors.md": MARKDOWN,
    "source/gates.rst": RST,
    "source/part.txt": "Open\n",
    "source/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "proofs/door.py": 'assert 1 < 2, "Open"\n',
}
CONF = (
    MYST + 'myst_enable_extensions += ["substitution"]\nmyst_substitutions = {"shop": "a shop"}\n'
)
SHOP = "the state of a shop"


def entries(book, name):
    return read_catalog(book.root / f"locale/zh_CN/LC_MESSAGES/{name}.po").entries


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Each translation is its text and its context, in brackets."""
    book = TestBook(tmp_path_factory.mktemp("marks"), FILES, CONF)
    book.run("update", "-l", "zh_CN")
    for name in ("index", "doors", "gates"):
        for entry in entries(book, name):
            text = f"【{entry.msgid}{'/' + entry.context if entry.context else ''}】"
            done = entry.source.replace('msgstr ""', f'msgstr "{text}"')
            book.edit(f"locale/zh_CN/LC_MESSAGES/{name}.po", f"\n\n{entry.source}", f"\n\n{done}")
    book.run("build", "-f", "html", "-f", "epub")
    return book


def test_skipped_text_is_no_message_and_a_context_makes_another(book):
    assert [(each.context, each.msgid) for each in entries(book, "doors")] == [
        (None, "Doors"),
        (None, "Open"),
        (SHOP, "Open"),
        ("heading", "Open"),
        (None, "Under the heading, {{ shop }}."),
        (None, "a shop"),
        (None, "Between."),
        ("inner", "Open"),
        ("claim", "Open"),
        (None, "The end."),
    ]
    texts = "Gates|Open|Open|Under the heading.|Between.|hinge|It turns."
    assert [each.msgid for each in entries(book, "gates")] == texts.split("|")
    assert [each.msgid for each in entries(book, "index")] == ["Book"]


def test_a_note_is_a_comment_of_its_entry(book):
    notes = {
        (name, each.context or each.msgid): each.extracted[-1]
        for name in ("doors", "gates")
        for each in entries(book, name)
        if "TRANSLATORS" in str(each.extracted)
    }
    assert notes == {
        ("doors", SHOP): "TRANSLATORS: A sign on a door, in one word.",
        ("doors", "inner"): "TRANSLATORS: Keep it short.",
        ("gates", SHOP): "TRANSLATORS: A sign on a door, in one word.",
        ("gates", "hinge"): "TRANSLATORS: Of a door.",
        ("gates", "It turns."): "TRANSLATORS: Of a door.",
    }


def test_each_use_shows_its_own_translation_or_the_source(book):
    def uses(name):
        return re.findall(r"【Open[^】]*】|Open", text_of(book.page(name, "zh_CN")))

    shop = ["【Open】", f"【Open/{SHOP}】"]
    assert uses("gates") == [*shop, "Open", "Open"]
    assert uses("doors") == [
        *shop,
        "【Open/heading】",
        *["Open"] * 3,
        "【Open/inner】",
        "【Open/claim】",
        *["Open"] * 3,  # the script, the skipped claim and its script
    ]
    assert "Lorem, a shop" in text_of(book.page("doors", "zh_CN"))


def test_readers_see_no_mark_and_no_notice(book):
    for name in ("index", "doors", "gates"):
        for language in ("en", "zh_CN"):
            page = book.page(name, language)
            assert not re.search("i18n|TRANSLATORS|in one word", str(page))
            assert name == "index" or not page.select(".notice, .untranslated")
    assert book.page("gates", "zh_CN").find(string="Lorem").parent["lang"] == "en"
    assert not re.search("mark|HTML block|lacks", book.run("check"))
    assert "100%" in book.run("status")
    book.run("audit", "-f", "html", "-f", "epub")


def test_a_misplaced_or_misspelt_mark_is_said(tmp_path):
    wrong = {
        "% i18n:skp": "did you mean 'skip'",
        "<!-- il8n:skip -->": "did you mean 'i18n:skip'",
        "% i18n skip": "did you mean 'i18n:skip'",
        "% TRANSLATOR: hello": "did you mean 'TRANSLATORS:'",
        "% i18n:skip start": "did you mean 'skip-start'",
        "% i18n:context:": "needs a context",
        "% i18n:skip-end": "has no `i18n:skip-start`",
        "Some <!-- i18n:skip --> text": "does nothing here",
        "<!-- i18n:skip --> Text": "does nothing here",
        "> % i18n:skip": "no text follows",
        "% i18n:skip-start": "has no `i18n:skip-end`",
        "% TRANSLATORS: too late": "no text follows",
    }
    files = {
        "source/index.md": "# Book\n\n" + "\n\n".join(wrong) + "\n",
        "source/other.rst": ":orphan:\n\nA\n=\n\n.. i18n:skp\n\n- B\n\n  .. i18n:skip\n\nC\n\n"
        ".. i18n:skip\n\n   Lost\n\nD\n",
    }
    said = TestBook(tmp_path, files).run("check", "-v")
    for number, problem in enumerate(wrong.values()):
        assert re.search(rf"index.md:{3 + 2 * number}: .*{re.escape(problem)}", said), said
    assert re.search("other.rst:6: .*did you mean 'skip'", said), said
    assert re.search("other.rst:10: .*no text follows", said), said
    assert re.search("other.rst:14: .*is not shown", said), said


def test_entries_with_another_tools_contexts_are_said_and_taken_over(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "---\nhide: true\n---\n# Book\n\nOpen\n"})
    path = "locale/zh_CN/LC_MESSAGES/index.po"
    book.translate("index", {"Book": "书", "Open": "开"})
    book.write({path: re.sub(r'msgid "(\w+)"', r'msgctxt "id-\1"\n\g<0>', book.read(path))})
    assert re.search("index.po:5: .*nor are 1 more.*msgctxt", book.run("check"))
    book.run("update")
    assert [(e.key, e.translated) for e in entries(book, "index")] == [("Book", 1), ("Open", 1)]
    # Earlier releases gave these an entry.
    book.write({path: book.read(path) + '\nmsgid "hide"\nmsgstr ""\n\nmsgid "True"\nmsgstr ""\n'})
    book.run("update", "--check")
