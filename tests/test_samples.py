"""Whole books that once went wrong. Each has an expect.json that says what is right."""

import json
import shutil

import pytest
from books import ROOT, TestBook, main_of

SAMPLES = sorted((ROOT / "tests" / "samples").iterdir())
KNOWN = {"about", "command", "exit", "says", "never_says", "files"}


def unspaced(text):
    return "".join(text.split())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_sample(sample, tmp_path):
    expected = json.loads((sample / "expect.json").read_bytes())
    assert expected.keys() <= KNOWN
    book = TestBook(tmp_path)
    shutil.copytree(sample, tmp_path, dirs_exist_ok=True)
    said = book.run(*expected["command"], ok=expected["exit"] == 0)
    assert [each for each in expected["says"] if each not in said] == []
    assert [each for each in expected["never_says"] if each in said] == []
    for name, wanted in expected["files"].items():
        text, source = unspaced(main_of(tmp_path / name).get_text()), book.read(name)
        assert [each for each in wanted.get("has", ()) if unspaced(each) not in text] == []
        assert [each for each in wanted.get("lacks", ()) if unspaced(each) in text] == []
        assert [each for each in wanted.get("raw_has", ()) if each not in source] == []
        assert [each for each in wanted.get("raw_lacks", ()) if each in source] == []
