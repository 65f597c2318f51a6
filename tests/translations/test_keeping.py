"""`update` keeps a catalog's style, its order, and the translations that still have a place."""

import io
import subprocess

import pytest
from babel.messages import pofile
from books import ROOT

from proofbook.base.languages import find_language
from proofbook.book import Book
from proofbook.translations.message import Message
from proofbook.translations.po.read import parse_catalog, read_catalog
from proofbook.translations.po.wrapping import typed_parts
from proofbook.translations.po.write import field_lines
from proofbook.translations.update import plan_update

TEXTS = [
    "The lighthouse",
    "The lamp turns all night long, and a well-oiled clockwork that the keeper winds every two"
    " hours is what keeps it turning.",
    "Ships far out at sea count the seconds between two flashes, and look them up in a printed list"
    " to learn which coast they are near.",
    "By day",
    "A keeper sleeps until noon, then polishes the brass, trims each wick and writes the weather in"
    " a book that nobody reads.",
    "Supplies come by boat.",
]
NEW = (
    "Gulls nest on the gallery in spring, and their half-grown young must be lifted off the stairs"
    ' before anyone can climb to the "lantern room".'
)
UNLIKE = "Each light has its own rhythm, by which sailors can tell one headland from another."


def sphinx_catalog(texts, place="../../source/page.md:{}"):
    head = (
        'msgid ""\nmsgstr ""\n"Language: zh_CN\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    )
    for number, text in enumerate(texts):
        words = (
            f"第{TEXTS.index(text)}条，" + "灯整夜旋转，看守人白天睡觉。" * 4
            if text in TEXTS
            else ""
        )
        head += "\n" + (f"#: {place.format(2 * number + 1)}\n" if place else "")
        head += 'msgid "{}"\nmsgstr "{}"\n'.format(text.replace('"', '\\"'), words)
    return head.encode()


def babel(width):
    def save(data):
        catalog = pofile.read_po(io.BytesIO(data))
        catalog.creation_date = catalog.creation_date.replace(2020, 1, 1, 0, 0)
        pofile.write_po(out := io.BytesIO(), catalog, width=width)
        return out.getvalue()

    return save


def msgcat(*options):
    def save(data):
        return subprocess.check_output(["msgcat", *options, "-"], input=data)

    return pytest.param(save, marks=pytest.mark.tools("msgcat"), id=f"msgcat {options}")


class Project:
    def __init__(self, root):
        self.book = Book.from_settings(root, root / "source", {}.get)
        self.path = root / "locale/zh_CN/LC_MESSAGES/page.po"
        self.path.parent.mkdir(parents=True)

    def update(self, texts, **others):
        source = {
            name: [
                Message(text, self.book.source / f"{name}.md", 2 * n + 1, "markdown", context=why)
                for n, each in enumerate(page)
                for text, why in [each if isinstance(each, tuple) else (each, None)]
            ]
            for name, page in {"page": texts, **others}.items()
        }
        changes = plan_update(self.book, find_language("zh_CN"), source).changes
        for change in changes:
            change.path.write_bytes(change.content)
        return changes

    def get(self, text, context=None):
        return read_catalog(self.path).get(text, context)


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    project.path.write_bytes(sphinx_catalog(TEXTS))
    return project


@pytest.mark.parametrize("place", ["../../source/page.md:{}", "../../page.md:{}", "page.md", ""])
@pytest.mark.parametrize(
    "save", [bytes, babel(76), babel(60), msgcat(), msgcat("-w", "60"), msgcat("--sort-output")]
)
def test_a_new_entry_is_written_as_the_catalogs_own_tool_would(project, save, place):
    project.path.write_bytes(save(sphinx_catalog(TEXTS, place)))
    assert not project.update(TEXTS) and not project.update(TEXTS[::-1])
    project.update([*TEXTS, NEW])
    assert project.path.read_bytes() == save(sphinx_catalog([*TEXTS, NEW], place))


def test_a_changed_entry_keeps_the_lines_that_did_not_change(project):
    typed = 'msgstr ""\n"第1条，灯整夜"\n"旋转，'
    project.path.write_text(project.path.read_text().replace('msgstr "第1条，灯整夜旋转，', typed))
    before = project.path.read_bytes()
    project.update([TEXTS[0], TEXTS[1].replace("two", "three"), *TEXTS[2:]])
    assert typed in project.path.read_text()
    project.path.write_bytes(before)
    project.update([TEXTS[0], *TEXTS[2:]])
    assert "#~ " + typed.replace("\n", "\n#~ ") in project.path.read_text()
    project.update(TEXTS)
    assert project.path.read_bytes() == before


def test_a_new_pages_catalog_follows_the_others(project):
    project.path.write_bytes(babel(76)(sphinx_catalog(TEXTS)))
    project.update(TEXTS, other=[NEW])
    expected = babel(76)(sphinx_catalog([NEW], "../../source/other.md:{}")).decode()
    assert expected[expected.index("#: ") :].strip() in project.path.with_stem("other").read_text()


def test_the_tools_own_catalog_follows_the_page_when_it_is_next_written(project):
    texts = [f"{text} {number}" for number in range(3) for text in TEXTS]
    project.path.unlink()
    project.update(texts)
    moved = texts[9:] + texts[:9]
    assert not project.update(moved)
    project.update([*moved, NEW])
    assert [each.msgid for each in read_catalog(project.path).entries] == [*moved, NEW]
    assert project.get(NEW).references == ("source/page.md",)


@pytest.mark.tools("msgcat")
def test_a_field_is_wrapped_as_gettext_wraps_this_book():
    for language in ("zh_CN", "ja", "es"):
        path = ROOT / "locale" / language / "LC_MESSAGES/00-map.po"
        catalog = parse_catalog(subprocess.check_output(["msgcat", path]), path)
        same = [
            field_lines(catalog, "msgstr", each.msgstr) == typed_parts(each)["msgstr"]
            for each in catalog.entries[:20]
        ]
        assert sum(same) >= 0.9 * len(same)  # ICU and gettext differ on a few breaks


@pytest.mark.parametrize("save", [bytes, msgcat("--sort-output")])
@pytest.mark.parametrize("beside", [[], ["Gulls"], [NEW * 4]])
def test_a_paragraph_that_is_reworded_in_its_place_is_outdated(project, save, beside):
    project.path.write_bytes(save(project.path.read_bytes()))
    project.update([*TEXTS[:2], *beside, UNLIKE, *TEXTS[3:]])
    entry = project.get(UNLIKE)
    assert entry.fuzzy and entry.previous == TEXTS[2] and entry.msgstr.startswith("第2条")
    assert not any(project.get(text).msgstr for text in beside)
    assert "#~" not in project.path.read_text()


@pytest.mark.parametrize(
    ("new", "page", "others"),
    [
        ("Gulls", [*TEXTS[:2], "Gulls", *TEXTS[3:]], {}),  # a heading for a paragraph
        (UNLIKE, [*TEXTS[:2], *TEXTS[3:], UNLIKE], {}),  # in another place
        (UNLIKE, [*TEXTS[:2], UNLIKE, *TEXTS[3:]], {"other": [TEXTS[2]]}),  # the old one has moved
    ],
)
def test_a_new_text_gets_no_strangers_translation(project, new, page, others):
    project.update(page, **others)
    assert not project.get(new).msgstr


def test_a_text_keeps_its_translation_when_its_context_comes_changes_or_goes(project):
    day, words = TEXTS[3], project.get(TEXTS[3]).msgstr
    for contexts in ([None, "heading"], ["heading"], ["title"], [None], ["title"]):
        project.update([*TEXTS[:3], *((day, each) for each in contexts), *TEXTS[4:]])
        found = [project.get(day, each) for each in contexts]
        assert all(each.translated and each.msgstr == words for each in found)
    project.update([*TEXTS[:3], (day, "title"), (day, "wages"), *TEXTS[4:]])
    assert project.get(day, "wages").fuzzy  # it was written for another meaning
