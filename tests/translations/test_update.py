import random
import subprocess

import pytest

from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.translations.message import Message
from proofbook.translations.po.matching import closest
from proofbook.translations.po.read import read_catalog
from proofbook.translations.update import plan_update

LAMP, KEEPER = "The lamp turns all night long.", "The keeper sleeps by day."
TYPED = f"""# A header comment
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nX-Generator: Poedit\\n"

# A note
#, no-wrap
msgid "{LAMP}"
msgstr "灯整夜旋转。"

msgid "{KEEPER}"
msgstr "看守人白天睡觉。"

# The last word
"""


class Folder:
    def __init__(self, root):
        self.book = Book.from_settings(root, root, {}.get)
        self.path = root / "locale" / "zh-hans" / "LC_MESSAGES" / "page.po"
        self.path.parent.mkdir(parents=True)
        self.path.write_bytes(TYPED.encode())

    def update(self, *texts, name="page"):
        page = self.book.root / f"{name}.md"
        english = {name: [Message(text, page, n, "markdown") for n, text in enumerate(texts)]}
        plan = plan_update(self.book, find_language("zh-hans"), english)
        for change in plan.changes:
            change.path.write_bytes(change.content)
        return plan

    def read(self, name="page"):
        catalog = read_catalog(self.path.with_stem(name))
        assert not catalog.faults
        return catalog


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_reworded_english_keeps_the_english_that_was_translated(folder):
    folder.update("Nothing like the others", "The lamp turns all winter long.")
    folder.update("Nothing like the others", "The big lamp turns all winter long.")
    other, lamp, keeper = folder.read().entries
    assert (lamp.msgstr, lamp.previous, lamp.comments) == ("灯整夜旋转。", LAMP, ("A note",))
    assert lamp.flags == ("fuzzy", "no-wrap")
    assert not other.msgstr and keeper.obsolete
    folder.update(KEEPER)
    assert folder.read().get(KEEPER).translated
    text = folder.path.read_text(encoding="utf-8")
    assert text.startswith(TYPED[: TYPED.index("# A note")]) and text.endswith("# The last word\n")


def test_a_renamed_page_takes_its_translations_along(folder):
    folder.update(LAMP, name="other")
    entry = folder.read("other").get(LAMP)
    assert entry.translated and entry.comments == ("A note",)
    assert folder.path.read_bytes() == TYPED.encode()


def test_a_broken_catalog_is_left_alone(folder):
    folder.path.write_bytes(TYPED.replace('。"\n', "。\n").encode())
    plan = folder.update("New")
    assert not plan.changes and [fault.line for fault in plan.faults] == [8, 11]


def test_comments_say_what_roles_stand_for(folder):
    folder.update("{measured}`cost.small_us:.2f` for a {term}`stride`, not `` {cite}`x` ``")
    measured, term = folder.read().entries[0].extracted
    assert '"small_us" that the proof cost measured' in measured and "<stride>" in term


@pytest.mark.parametrize(
    "save",
    [
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: text.rstrip().replace("é", "e\u0301").encode(),
        lambda text: text.replace("UTF-8", "GBK").encode("gbk"),
        lambda text: text.replace(" all ", ' "\n"all ').replace(" is a ", "\n#. is a ").encode(),
    ],
)
def test_however_a_catalog_was_saved_no_byte_changes_without_cause(folder, save):
    english = LAMP, KEEPER, "Café {term}`x`"
    folder.update(*english)
    folder.path.write_bytes(save(folder.path.read_text(encoding="utf-8")))
    assert not folder.update(*english).changes
    before = folder.read()
    folder.update(*english, "New")
    assert folder.read().saved == before.saved and folder.read().entries[:3] == before.entries
    folder.update(*english, "No old charset has 😀")
    assert folder.read().get(LAMP).msgstr == "灯整夜旋转。"


def test_duplicates_are_folded_into_one_entry(folder):
    extra = (
        f'\n# Twin\nmsgid "{LAMP}"\nmsgstr "灯整夜旋转。"\n\n#~ msgid "{LAMP}"\n#~ msgstr "旧"\n'
    )
    folder.path.write_bytes((TYPED + extra).encode())
    folder.update(LAMP, KEEPER)
    assert {"A note", "Twin", "Earlier translation: 旧"} <= set(folder.read().get(LAMP).comments)


@pytest.mark.tools("msgfmt")
def test_no_run_of_edits_loses_work_or_publishes_an_outdated_translation(folder):
    chance = random.Random(5)
    words = ["lamp", "keeper", '"sea"', "a\\b", "night", "é", "turns", "sleeps", "tide", "rock"]
    english, written = [LAMP, KEEPER], {"灯整夜旋转。": LAMP, "看守人白天睡觉。": KEEPER}
    for step in range(60):
        english = [
            f"{text} {chance.choice(words)}" if chance.random() < 0.2 else text
            for text in chance.sample(english, len(english))
            if chance.random() < 0.85
        ]
        english += [" ".join(chance.sample(words, 4)), chance.choice(list(written.values()))]
        folder.update(*english)
        assert not folder.update(*english).changes
        subprocess.run(["msgfmt", "-o", "-", folder.path], check=True, capture_output=True)
        entries = folder.read().entries
        assert sorted(each.msgid for each in entries if not each.obsolete) == sorted(set(english))
        assert {each.msgstr for each in entries} - {""} == set(written)
        assert all(written[each.msgstr] == each.msgid for each in entries if each.translated)
        assert all(written[each.msgstr] == each.previous for each in entries if each.fuzzy)
        if blank := next((each for each in entries if not each.msgstr), None):
            written[f"译{step}"] = blank.msgid
            typed = blank.source.replace('msgstr ""', f'msgstr "译{step}"')
            text = folder.path.read_text(encoding="utf-8")
            folder.path.write_bytes(text.replace(blank.source, typed).encode())


@pytest.mark.parametrize(("vocabulary", "count", "length"), [(20, 700, 20), (5000, 3, 6000)])
def test_reworded_messages_are_found_among_many_or_however_long(vocabulary, count, length):
    chance, words = random.Random(3), [f"{number}x" for number in range(vocabulary)]
    known = [chance.choices(words, k=length) for _ in range(count)]
    wanted = [["new" if n % 7 == 3 else word for n, word in enumerate(text[1:])] for text in known]
    texts = [list(map(" ".join, each)) for each in ([*wanted, words[:1] * length], known)]
    assert closest(*texts) == [*range(count), None]
