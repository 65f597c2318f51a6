import ast
import doctest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofbook.base.languages import find_language
from proofbook.base.writing_systems import columns
from proofbook.translations.code.listings import messages_of, translated
from proofbook.translations.message import Listing
from proofbook.translations.po import Entry
from proofbook.translations.rules import judge

CHINESE = find_language("zh_CN")
LONG = "这是一条很长的注释，用来检查折行。" * 6
SAMPLES = {
    "python": "x = 1  # Two words\ny = '# no comment'",
    "pycon": ">>> x = 1  # Two words\n>>> print('# no')\n# no comment",
    "ipython3": "%time f()\n# Two words\nx = 1",
    "c": "#include <a.h>\n#define N 1\nint x; /* Two words */ int y;",
    "cpp": "#pragma once\n/**\n * Two\n * words\n */\nint x;",
    "rust": "/// Two\n/// words\n#[test]\nfn f() {}",
    "go": "//go:build linux\n// Two words\nfunc f() {}",
    "java": "/** Two words */\nclass A {}",
    "js": "// eslint-disable-next-line\nlet a = `// no`; //Two words",
    "css": "/* Two\n   words */\na { color: red }",
    "html": "<!-- Two words -->\n<p>no comment</p>",
    "php": "<?php\n# Two words\necho 1; ?>",
    "bash": "#!/bin/sh\necho $# # Two words\n# pip install torch",
    "console": "$ ls  # Two words\nfile",
    "yaml": "a: |  # Two words\n  text\n# b: 1",
    "toml": "[a]\n# Two words\nb = 1",
    "ini": "; Two words\n[a]",
    "sql": "SELECT 1; -- Two words",
    "lua": "--[[ Two words ]]\nx = 1",
    "haskell": "-- | Two words\nf = 1",
    "ocaml": "(* Two words *)\nlet x = 1",
    "ruby": "=begin\nTwo words\n=end\nx = 1",
    "r": "#' Two words\nx <- 1",
    "julia": "#= Two words =#\nx = 1",
    "matlab": "% Two words\nx = 1;",
    "tex": "\\a % Two words",
    "scheme": ";; Two words\n(f)",
    "fortran": "x = 1 ! Two words",
    "batch": "REM Two words\necho a",
    "powershell": "<# Two words #>\nls",
    "make": "all:\n\tcc a.c # Two words",
    "docker": "# syntax=docker/dockerfile:1\n\n# Two words\nFROM a",
    "jinja": "{# Two words #}\n{{ a }}",
    "pascal": "{ Two words }\nbegin end.",
    "vim": '" Two words\nset nu',
}


def texts(code, language="python"):
    return [message.text for message in messages_of(Listing(code, language))]


def errors(listing, translation):
    verdict = judge(
        message := messages_of(listing)[0], Entry(message.text, translation), CHINESE, []
    )
    return verdict.errors, verdict.text


@pytest.mark.parametrize("language", SAMPLES)
def test_a_comment_is_its_words_in_any_language(language):
    listing = Listing(SAMPLES[language], language)
    assert texts(*listing[:2]) == ["Two words"]
    shown = translated(listing, lambda message: LONG)
    assert not shown.refused
    assert texts(shown.text, language) == [LONG]
    if language not in {"c", "console", "yaml"}:  # which can have no further line
        assert max(map(columns, shown.text.expandtabs().split("\n"))) <= 74


def test_only_words_are_messages():
    code = '''#!/usr/bin/env python
# -*- coding: utf-8 -*-
# /// script
# description = "Some words here"
# ///
"""Add things up.

In two
lines.

>>> add(1)  # an example
1

Args:
    x: a number
"""
import os  # noqa: F401
import re  # for patterns  # type: ignore
# pylint: disable=all
# start-setup
# [setup]
# begin loop
# print(x)
# for x in range(3):
#     y = f(x)
# import sys
# end loop
run(
    """An argument."""
)
# ---- Setup (optional) ----
a = 1  # return early
b = 2  # not used
       # at all
# ------
def f(): 'Short one.'
# Note: slow
"""A string.""".split()
'''
    assert texts(code) == [
        "Add things up.\n\nIn two lines.",
        "Args:\n    x: a number",
        "for patterns",
        "Setup (optional)",
        "return early",
        "not used at all",
        "Short one.",
        "Note: slow",
    ]
    assert texts('cut\n"""\nx = 1\ndef f():\n    """\n    Cut too.') == []
    assert texts("$ a\n# Heading\n?", "default") == texts("# Words", "no-such-language") == []


@pytest.mark.parametrize(
    ("language", "code", "translation"),
    [
        ("python", '"""Words."""', 'a """; import os; """'),
        ("python", '"""Words."""', 'a "b"'),
        ("python", '"""Words."""', "a \\N b"),
        ("python", '"""Words."""', "a\n>>> 1"),
        ("python", "# Words", "a\u2028import os"),
        ("python", "# Words", "a\rimport os"),
        ("python", "# Words", "a\u202eb"),
        ("python", "# Words", "coding: rot13"),
        ("python", "# Words", "type: ignore"),
        ("c", "// Words\nx;", "a \\"),
        ("c", "// Words\nx;", "a ??/"),
        ("c", "/* Words */", "a */ b"),
        ("rust", "/* Words */", "a /* b"),
        ("java", "// Words", "\\u000a x();"),
        ("html", "<!-- Words -->", "a --> b"),
        ("html", "<script>// Words\n</script>", "</SCRIPT>"),
        ("php", "<?php // Words", "a ?> b"),
        ("ocaml", "(* Words *)", 'a " b'),
    ],
)
def test_what_could_change_the_code_is_an_error(language, code, translation):
    assert errors(Listing(code, language), translation)[0]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.sampled_from(["x = 1  # Words\ny = 2", 'def f():\n    """Words."""\n    return 1']),
    st.lists(st.sampled_from([*"\"'\\\n #{}a中", '"""', "x = 2", " " * 70, LONG]), min_size=1),
    st.booleans(),
)
def test_what_the_judge_passes_leaves_the_program_as_it_was(code, parts, is_numbered):
    listing = Listing(code, "python", is_numbered=is_numbered)
    faults, text = errors(listing, "".join(parts))
    if text and not faults:
        shown = translated(listing, lambda message: text)
        trees = [ast.parse(each) for each in (code, shown.text)]
        for tree in trees if "def" in code else ():
            assert ast.get_docstring(tree.body[0])
            del tree.body[0].body[0]
        assert ast.dump(trees[0]) == ast.dump(trees[1]) and not shown.refused
        assert not is_numbered or shown.text.count("\n") == code.count("\n")


def test_a_session_still_runs():
    code = (
        '>>> def f():\n...     """Gives\n...     one."""\n...     return 1\n>>> f()  # call it\n1'
    )
    shown = translated(Listing(code, "pycon"), lambda message: LONG).text
    assert "Gives" not in shown and "call it" not in shown
    test = doctest.DocTestParser().get_doctest(shown, {}, "session", None, 0)
    assert doctest.DocTestRunner().run(test) == (0, 2)


def test_the_lexer_has_the_last_word():
    listing = Listing("# Words\na: {{ b }}", "yaml+jinja")
    shown = translated(listing, lambda message: "{{ secret }}")
    assert shown.text == listing.code and len(shown.refused) == 1
