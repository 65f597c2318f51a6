"""Whatever is edited, building again gives what a clean build gives, byte for byte."""

import random
import shutil
import signal

import pytest
from books import TestBook
from mishaps import DAMAGES, damage, outputs
from revisions import EDITS, EPOCH, UNNAMED, differing, new_book


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.slow
def test_random_edits(seed, tmp_path):
    chance, book = random.Random(seed), new_book(tmp_path / "book")
    formats = "-f", "html", "-f", "epub"
    book.run("build", *formats, env=EPOCH)
    # Every kind of edit comes up, and what is added is taken away again.
    names = [*EDITS, "another page", "another language"]
    chance.shuffle(names)
    while names:
        batch = [names.pop() for _ in range(min(len(names), chance.randint(2, 4)))]
        for name in batch:
            EDITS[name](book)
            # One format reads an edit first, and the other must not miss it for that.
            book.run("build", "-f", "html" if name == "output deleted" else "epub", env=EPOCH)
        assert differing(book, formats, tmp_path / "clean") == [], batch


@pytest.mark.slow
def test_a_book_with_no_code_of_its_own_writes_less_and_lacks_nothing(tmp_path):
    book, formats = new_book(tmp_path / "book"), ("-f", "html", "-l", "zh_CN")
    book.edit("conf.py", 'extensions += ["own"]', "")
    book.write({"styles/title.txt.jinja": "{{ project }}"})
    book.edit("source/sums.md", "no more.", "no more.\n\n## Below\n")
    book.run("build", *formats, env=EPOCH)
    front = book.root / "build/cache/zh_CN/html/index.html"
    written = front.stat().st_mtime_ns
    EDITS["catalog"](book)
    book.run("build", *formats, env=EPOCH)
    assert front.stat().st_mtime_ns == written
    for edit in (
        *(EDITS[name] for name in ("page", "title", "label", "definition", "quote")),
        UNNAMED["static file"],
        lambda book: book.translate("proofbook", {"Test Book": "书"}),
        lambda book: book.edit("source/sums.md", "# Sums", "---\ntocdepth: 1\n---\n# Sums"),
    ):
        edit(book)
        assert differing(book, formats, tmp_path / "clean") == []
    assert book.read("build/html/zh_CN/_static/title.txt") == "书"


@pytest.mark.slow
def test_whatever_a_build_reads_makes_it_stale(tmp_path):
    book = new_book(tmp_path)
    book.html("-l", "en")
    for name, edit in UNNAMED.items():
        before = outputs(book)
        edit(book)
        assert "up to date" not in book.html("-l", "en"), name
        assert outputs(book) != before or name == "style file", name
    assert "up to date" in book.html("-l", "en")


def fail(book, formats, chance):
    """One build goes wrong, and each edition is then as it was or as it will be."""
    before = outputs(book)
    kind = chance.choice(["typo", "full", "kill", "interrupt"])
    if kind == "typo":
        book.edit("layouts/page.html", "super()", "super(")
        book.run("build", *formats, env=EPOCH, ok=False)
        book.edit("layouts/page.html", "super(", "super()")
    else:
        amount = chance.randrange(2_000, 60_000) if kind == "full" else chance.randrange(1, 150)
        build = book.start(
            "proofbook", "build", *formats, env=EPOCH | {"MISHAP": f"{kind} {amount}"}
        )
        assert "Traceback" not in build.communicate()[0]  # it ends when every worker has cleared up
    return kind, before, outputs(book)


def by_edition(files):
    found = {}
    for path, content in files.items():
        is_site = path.parts[1] == "html" and path.parts[2] != "downloads"
        found.setdefault(path.parts[:3] if is_site else path.parts, {})[path] = content
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "formats", "at_once"),
    [
        (3, ("-f", "html", "-f", "epub"), 4),
        pytest.param(4, ("-l", "en"), 7, marks=pytest.mark.tools("xelatex", "cjk-fonts")),
    ],
)
def test_random_edits_faults_and_damage(seed, formats, at_once, tmp_path):
    chance, book = random.Random(seed), new_book(tmp_path / "book")
    book.run("build", *formats, env=EPOCH)
    edits = {name: edit for name, edit in (EDITS | UNNAMED).items() if name != "output deleted"}
    names, damages = [*edits, "another language"], [*DAMAGES]
    chance.shuffle(names)
    chance.shuffle(damages)
    old = shutil.copytree(book.root / "build/cache", tmp_path / "old cache")
    while names:
        batch = [names.pop() for _ in range(min(len(names), at_once))]
        for name in batch:
            edits[name](book)
        kind, before, between = fail(book, formats, chance)
        damages.append(how := damages.pop(0))
        paths = sorted((book.root / "build/cache").rglob("*"))
        for path in chance.sample(paths, len(paths) // 10):
            damage(path, how, old / path.relative_to(book.root / "build/cache"))
        assert differing(book, formats, tmp_path / "clean") == [], (batch, kind, how)
        before, between, after = map(by_edition, (before, between, outputs(book)))
        for name in before | between:
            if name[-1] not in {"index.html", "editions.js"}:  # they list what there is
                assert between.get(name) in (before.get(name), after.get(name)), (name, kind)


@pytest.mark.tools("xelatex", "cjk-fonts")
def test_all_three_formats_are_the_same_each_time(tmp_path):
    book = new_book(tmp_path / "book")
    book.run("build", env=EPOCH)
    EDITS["title"](book)
    assert differing(book, (), tmp_path / "clean") == []


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_the_build_after_an_interrupted_one_is_right(tmp_path, blow):
    book = new_book(tmp_path / "book")
    book.html(env=EPOCH)
    record = book.read("proofs/records/cost.json")
    # It stops the build when it is half written, which no timing could promise.
    halt = "def setup(app):\n    app.connect('html-page-context', halt)\n"
    halt += "def halt(app, name, *rest):\n    import os, time\n"
    halt += "    if name == 'two' and os.environ.get('HALT'):\n"
    halt += "        print('half', flush=True)\n        time.sleep(60)\n"
    book.write({"conf.py": book.read("conf.py") + halt})
    book.html(env=EPOCH)
    EDITS["title"](book)
    build = book.start("proofbook", "build", "-f", "html", env=EPOCH | {"HALT": "1"})
    assert any("half" in line for line in build.stdout)
    build.send_signal(blow)
    assert "Traceback" not in build.communicate(timeout=30)[0]  # it ends when every worker has
    assert differing(book, ("-f", "html"), tmp_path / "clean") == []
    assert book.read("proofs/records/cost.json") == record


def test_an_edition_of_an_old_title_goes_even_when_the_cache_has(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"})
    book.run("build", "-f", "epub")
    shutil.rmtree(tmp_path / "build/cache/values")  # as good as gone, once proofbook has changed
    book.edit("conf.py", "Test Book", "New Book")
    book.run("build", "-f", "epub")
    assert [path.name for path in (tmp_path / "build/epub").iterdir()] == ["new-book-en.epub"]


def test_a_build_with_nothing_to_do_imports_nothing_dear(tmp_path):
    book = new_book(tmp_path)
    book.run("build", "-f", "html", "-f", "epub")
    said = book.run("build", "-f", "html", "-f", "epub", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "proofbook.formats" in imported and said.count("up to date") == 4
    assert not imported & {"sphinx", "jinja2", "docutils", "matplotlib", "pypdf"}
