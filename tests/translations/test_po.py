"""The reader and the writer, with GNU msgfmt as the judge."""

import codecs
import gettext
import io
import random
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from proofbook.base.faults import errors
from proofbook.translations.po import Catalog, Entry
from proofbook.translations.po.read import parse_catalog, read_catalog
from proofbook.translations.po.write import catalog_bytes

PATH = Path("page.po")
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
SOUND = HEADER + 'msgid "Café"\nmsgstr "咖啡馆"\n\nmsgid "Tea"\nmsgstr "茶"\n'
BITS = [*'ab "\\\n\t#~|é灯\u2028\u3000😀', "msgid ", "\\n", "<<<<<<<", "\x85"]


def parse(text):
    return parse_catalog(text.encode() if isinstance(text, str) else text, PATH)


def published(catalog):
    current = [entry for entry in catalog.entries if not entry.obsolete and entry.context is None]
    return {entry.msgid: entry.msgstr for entry in current if entry.msgstr and not entry.fuzzy}


def msgfmt(data):
    """What gettext publishes, or None when it refuses."""
    done = subprocess.run(["msgfmt", "-o", "-", "-"], input=data, capture_output=True)
    if done.returncode:
        return None
    found = gettext.GNUTranslations(io.BytesIO(done.stdout))._catalog if done.stdout else {}
    return {msgid: text for msgid, text in found.items() if msgid and "\x04" not in msgid}


def random_catalog(chance):
    def text():
        return f"x{''.join(chance.choices(BITS, k=chance.randrange(8)))}x"

    entries = [
        Entry(
            f"{number}{text()}",
            chance.choice(["", text(), text()]),
            flags=chance.choice([(), (), ("fuzzy",), ("no-wrap",)]),
            comments=chance.choice([(), ("a note", "", "  indented")]),
            previous=chance.choice([None, text()]),
            context=chance.choice([None, None, None, text()]),
            obsolete=chance.random() < 0.2,
        )
        for number in range(5)
    ]
    return Catalog(PATH, parse(HEADER).header, entries)


@pytest.mark.tools("msgfmt", "msgcat")
def test_what_is_written_reads_back_the_same_here_and_in_gettext():
    chance = random.Random(1)
    for _ in range(60):
        catalog = random_catalog(chance)
        data = catalog_bytes(catalog)
        read = parse(data)
        assert (read.faults, read.entries) == ([], catalog.entries)
        assert catalog_bytes(read) == data
        assert msgfmt(data) == published(catalog)
        rewrapped = subprocess.check_output(["msgcat", "--force-po", "-w", "20", "-"], input=data)
        assert published(parse(rewrapped)) == published(catalog)


def _harmless(line, damaged, catalog):
    """What gettext refuses though no text is lost: a broken `#|` line, an odd line end."""
    texts = [text for entry in catalog.entries for text in (entry.msgid, entry.msgstr)]
    in_comment = any(each.startswith(("#|", "#~|")) for each in (line, damaged))
    return in_comment or any(text != text.strip("\n") for text in texts)


@pytest.mark.tools("msgfmt")
def test_a_damaged_catalog_is_refused_or_means_what_it_means_to_gettext():
    chance, refused = random.Random(2), 0
    for _ in range(400):
        body = catalog_bytes(replace(random_catalog(chance), header=None)).decode()
        lines = body.split("\n")
        index = chance.randrange(len(lines))
        line, cut = lines[index], chance.randrange(len(lines[index]) + 1)
        lines[index] = chance.choice(
            [
                "",
                f"{line}\n{line}",
                line[:cut],
                line[:cut] + line[cut + 1 :],
                line[:cut] + chance.choice('"\\#\n “') + line[cut:],
            ]
        )
        data = (HEADER + "\n".join(lines)).encode()
        ours = parse(data)
        if ours.faults:
            refused += 1
        elif not _harmless(line, lines[index], ours):
            assert published(ours) == msgfmt(data), data.decode()
    assert 100 < refused < 300


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + SOUND.encode(),
        SOUND.encode("utf-16"),
        SOUND.replace("\n", "\r\n"),
        SOUND.replace("\n", "\r"),
        SOUND.rstrip(),
        SOUND.replace("é", "e\u0301"),
        SOUND.replace("UTF-8", "CHARSET"),
        SOUND.replace("UTF-8", "GBK").encode("gbk"),
        SOUND.replace("UTF-8", "GBK"),
        SOUND.replace("UTF-8", "ISO-8859-1"),
        SOUND.replace("\n\n", "\n"),
        SOUND.replace("é", "\\303\\251"),
        SOUND.removeprefix(HEADER),
        SOUND + '\nmsgid "Tea"\nmsgstr "茶"\n',
    ],
)
def test_a_catalog_as_editors_save_it(data):
    catalog = parse(data)
    assert not errors(catalog.faults)
    assert (catalog.get("Café").msgstr, catalog.get("Tea").msgstr) == ("咖啡馆", "茶")


@pytest.mark.parametrize(
    ("typed", "line", "said"),
    [
        ('msgstr "咖啡馆', 5, "closing"),
        ('msgstr "咖"啡"馆"', 5, "follows the closing quote"),
        ('msgstr "咖"#啡"馆"', 5, "follows the closing quote"),
        ("msgstr “咖啡馆”", 5, "straight"),
        ('msgtsr "咖啡馆"', 5, "did you mean 'msgstr'"),
        ('msgstr "$\\sum$"', 5, "\\s is no escape"),
        ('msgstr "咖"\n啡馆', 6, "expected"),
        ('msgstr "咖"\n# note\n"啡馆"', 7, "belongs to no"),
        ('msgstr "咖"\nmsgstr "啡"', 6, "cannot follow"),
        ('msgstr "咖"\n#~ "啡"', 6, "#~"),
        ("msgstr", 5, "needs a string"),
        ("", 4, "no msgstr"),
        ('<<<<<<< a\nmsgstr "咖"\n=======\nmsgstr "啡"\n>>>>>>> b', 5, "conflict"),
        ('msgstr "咖"\nmsgid "Café"\nmsgstr "啡"', 6, "also at line 4"),
    ],
)
def test_a_fault_is_told_once_and_costs_only_its_entry(typed, line, said):
    catalog = parse(SOUND.replace('msgstr "咖啡馆"', typed))
    [fault] = catalog.faults
    assert fault.line == line and said in fault.message and not fault.warning
    assert published(catalog) == {"Tea": "茶"}


def test_a_conflict_over_a_flag_or_whole_entries_publishes_neither_side():
    text = SOUND.replace('msgid "Tea"', '<<<<<<< a\n#, fuzzy\n=======\n>>>>>>> b\nmsgid "Tea"')
    assert "Tea" not in published(parse(text))


def test_nothing_from_a_file_in_another_encoding_is_used():
    catalog = parse((SOUND + 'msgid "Night"\nmsgstr "夜转"\n').encode("gbk"))
    assert [fault.line for fault in catalog.faults] == [4]
    assert not catalog.entries


@pytest.mark.parametrize(
    "flags", ["#, no-wrap fuzzy", "#= fuzzy", "#! fuzzy", "#,\tfuzzy ,c-format"]
)
def test_flags_are_read_as_gettext_reads_them(flags):
    assert published(parse(SOUND.replace('msgid "Tea"', f'{flags}\nmsgid "Tea"'))) == {
        "Café": "咖啡馆"
    }


def test_a_catalog_of_garbage_is_given_up_on():
    catalog = parse(SOUND + "garbage\n" * 100_000)
    assert len(catalog.faults) == 101 and "too many faults" in catalog.faults[-1].message
    assert not catalog.entries


def test_a_link_to_another_kind_of_file_is_not_quoted(tmp_path):
    (tmp_path / "private.txt").write_text("PRIVATE")
    (tmp_path / "page.po").symlink_to("private.txt")
    [fault] = read_catalog(tmp_path / "page.po").faults
    assert "PRIVATE" not in fault.message and "no catalog" in fault.message


def test_reading_never_raises(tmp_path):
    assert read_catalog(tmp_path).faults
    assert read_catalog(tmp_path / "absent.po").entries == []
    for charset in ("rot13", "UTF-16", "idna", "nonsense", "undefined", "punycode", "UTF-7"):
        assert errors(parse(SOUND.replace("UTF-8", charset)).faults)
    chance = random.Random(3)
    for _ in range(200):
        assert parse(SOUND.encode() + b"x" + chance.randbytes(30)).faults
