"""Saving one entry leaves every other byte of its catalog alone."""

import codecs
from dataclasses import replace
from pathlib import Path

import pytest

from proofbook.base.faults import BookError
from proofbook.translations.po import Entry
from proofbook.translations.po.edit import replace_if_unchanged, with_entry
from proofbook.translations.po.read import parse_catalog

PATH = Path("page.po")
CATALOG = r"""#  A header   as it was typed
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"


#no space
#. a note
#: page.md:1
#: page.md:9
#, fuzzy, no-wrap
#| msgid ""
#| "Old"
msgid ""
"One "
  "two"
msgstr ""
"一"

"二"
msgctxt "menu"
msgid "One two"
msgstr   "菜单"

msgid "Apple"
msgid_plural "Apples"
msgstr[0] "苹果"
msgstr[1] "多个"

#~ msgid "Gone"
#~ msgstr "没了"

msgid "Last"
msgstr "最后"
"""
SAVINGS = {
    "plain": lambda text: text.encode(),
    "windows": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace('"菜单"\n', '"菜单"\r\n').encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "gbk": lambda text: text.replace("UTF-8", "GBK").encode("gbk"),
    "utf-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


def edited(data, msgid, context=None, **changes):
    return with_entry(data, PATH, replace(parse_catalog(data, PATH).get(msgid, context), **changes))


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_only_the_entry_changes(saved):
    data = saved(CATALOG)
    finished = CATALOG.replace('fuzzy, no-wrap\n#| msgid ""\n#| "Old"', "no-wrap")
    done = {"flags": ("no-wrap",), "previous": None}
    assert edited(data, "One two", **done) == saved(finished)
    retyped = finished.replace('msgstr ""\n"一"\n\n"二"', r'msgstr "\"三\\"')
    assert edited(data, "One two", **done, msgstr='"三\\') == saved(retyped)
    assert edited(data, "Apple", msgstr="梨") == saved(CATALOG.replace("苹果", "梨"))
    assert edited(data, "Last", msgstr="末") == saved(CATALOG.replace("最后", "末"))
    assert edited(data, "One two", "menu") == data


def test_flags_and_comments_come_and_go_in_gettexts_order():
    data = CATALOG.encode()
    marked = edited(data, "Last", flags=("fuzzy",), comments=("why",))
    assert marked.decode() == CATALOG.replace('msgid "Last"', '# why\n#, fuzzy\nmsgid "Last"')
    assert edited(marked, "Last", flags=(), comments=()) == data
    noted = edited(data, "One two", comments=("no space", "more"))
    assert noted.decode() == CATALOG.replace("#. a note", "# more\n#. a note")


def test_a_missing_entry_is_added_in_its_place_and_its_obsolete_twin_goes():
    added = with_entry(CATALOG.encode(), PATH, Entry("Gone", "回来"), Entry("Last")).decode()
    kept = CATALOG.replace('\n#~ msgid "Gone"\n#~ msgstr "没了"\n', "")
    assert added == kept + '\nmsgid "Gone"\nmsgstr "回来"\n'
    first = with_entry(CATALOG.encode(), PATH, Entry("New", "新")).decode()
    assert first == CATALOG.replace('8\\n"\n', '8\\n"\n\nmsgid "New"\nmsgstr "新"\n')


def test_a_character_with_two_codes_keeps_the_one_that_it_had():
    data = b'msgid ""\nmsgstr "Content-Type: x; charset=CP932\\n"\n\n'
    data += b'# \x87\x90\nmsgid "a"\nmsgstr ""\n'
    assert edited(data, "a", msgstr="表") == data[:-2] + "表".encode("cp932") + b'"\n'


def test_what_cannot_be_written_is_refused():
    with pytest.raises(BookError, match=r"page.po:32: error: GBK has no '😀'"):
        edited(SAVINGS["gbk"](CATALOG), "Last", msgstr="😀")
    with pytest.raises(BookError, match="keep one"):
        edited(f'{CATALOG}\nmsgid "Last"\nmsgstr "最后"\n'.encode(), "Last", msgstr="末")
    damaged = CATALOG.replace('"最后"', '"最后').encode()
    with pytest.raises(BookError, match='closing " is missing'):
        with_entry(damaged, PATH, Entry("Last", "末"))
    assert edited(damaged, "Apple", msgstr="梨") == damaged.replace("苹果".encode(), "梨".encode())


def test_a_file_that_changed_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "page.po"
    path.write_bytes(b"theirs")
    path.chmod(0o640)
    assert not replace_if_unchanged(path, b"read", b"mine")
    assert not replace_if_unchanged(path, None, b"mine")
    assert path.read_bytes() == b"theirs"
    assert replace_if_unchanged(path, b"theirs", b"mine")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"mine", 0o640)
    assert list(tmp_path.iterdir()) == [path]
