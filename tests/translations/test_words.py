import ast

import pytest
from books import ROOT

from proofbook.base.languages import find_language
from proofbook.formats.html.reading import phrases_in
from proofbook.translations.po.read import read_catalog
from proofbook.translations.words import interface_messages, shipped

PACKAGE = ROOT / "proofbook"
LANGUAGES = sorted(folder.name for folder in (PACKAGE / "translations" / "locale").iterdir())


def marked_phrases():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())) if "template" not in path.parts else ():
            match node:
                case ast.Call(ast.Name("_"), [ast.Constant(str(phrase))]):
                    yield phrase
    for path in PACKAGE.rglob("*.js"):
        yield from phrases_in(path.read_text("utf-8"))


def test_every_phrase_of_the_tool_is_offered_to_translators():
    phrases = set(marked_phrases())
    assert "Answer" in phrases
    assert phrases - {message.text for message in interface_messages()} == set()


@pytest.mark.parametrize("code", LANGUAGES)
def test_each_shipped_language_is_whole(code):
    words = shipped(find_language(code))
    assert [each.text for each in interface_messages() if not words.get(each.text)] == []
    assert [
        f
        for p in (PACKAGE / "translations" / "locale" / code).iterdir()
        for f in read_catalog(p).faults
    ] == []
