"""Whatever befalls a build, each edition is the old one or the new, and the next build is right."""

import os
import shutil
import signal
import subprocess
import sys
from itertools import permutations

import pytest
from books import TestBook
from mishaps import DAMAGES, MISHAPS, damage, outputs, picture

EPOCH = {"SOURCE_DATE_EPOCH": "1700000000"}
BOTH = "build", "-f", "html", "-f", "epub"
PAGES = {
    "source/index.md": "# Book\n\nFirst.\n\n```{toctree}\none\n```\n",
    "source/one.md": "# One\n\n```python\nprint(1)\n```\n",
}
BIG = bytes(600_000)
LONG_PAGE = """
def setup(app):
    app.connect("html-page-context", lambda *given: given[3].update(body="x " * 300_000))
"""


def hidden(book):
    return [path for path in (book.root / "build").rglob(".*") if path.suffix]


def test_a_typo_in_a_template_leaves_the_site(tmp_path):
    book = TestBook(tmp_path, PAGES, 'templates_path = ["_templates"]\n')
    book.html()
    before = outputs(book)
    book.write({"_templates/page.html": "{% if %}"})
    book.html(ok=False)
    assert outputs(book) == before


KILLS_THE_BUILD = """
import multiprocessing, os, pathlib, signal, sys
def kill(app):
    sys.setswitchinterval(60)  # as on a busy machine, no other thread gets its turn
    os.kill(build := multiprocessing.parent_process().pid, signal.SIGKILL)
    for _ in range(2_000_000):
        pass
    while os.getppid() == build:
        pass
    pathlib.Path("late").touch()
def setup(app):
    app.connect("builder-inited", kill)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a thread watches")
def test_a_worker_does_nothing_more_once_its_build_is_killed(tmp_path):
    book = TestBook(tmp_path, {"source/index.md": "# A\n"}, KILLS_THE_BUILD)
    process = book.start("proofbook", "build", "-f", "html")
    process.communicate()  # which waits for every process that has its output
    assert process.returncode == -signal.SIGKILL and not (tmp_path / "late").exists()


@pytest.mark.parametrize("kind", ["kill", pytest.param("interrupt", marks=pytest.mark.slow)])
@pytest.mark.parametrize("moment", ["1 one.html", "5 proofbook-new"])
def test_a_stopped_build_leaves_the_site_and_the_next_clears_up(tmp_path, kind, moment):
    book = TestBook(tmp_path, PAGES, MISHAPS)
    book.html()
    before = outputs(book)
    book.edit("source/one.md", "One", "Uno")
    book.html(env={"MISHAP": f"{kind} {moment}"}, ok=False)
    assert outputs(book) == before
    book.edit("source/one.md", "Uno", "One")
    assert "up to date" in book.html()
    assert outputs(book) == before and not hidden(book)


@pytest.mark.parametrize(
    ("format", "conf", "page"),
    [
        ("html", "", "{download}`big.png`"),
        ("html", "html_static_path = ['source/big.png']", ""),
        pytest.param("html", "html_extra_path = ['source/big.png']", "", marks=pytest.mark.slow),
        pytest.param("html", "", "![Big](big.png)", marks=pytest.mark.slow),
        pytest.param("html", LONG_PAGE, "", marks=pytest.mark.slow, id="page"),
        pytest.param("epub", "", "![Big](big.png)", marks=pytest.mark.slow),
        pytest.param("pdf", "", "![Big](big.png)", marks=pytest.mark.tools("xelatex", "cjk-fonts")),
    ],
)
def test_a_file_that_cannot_be_written_is_an_error(tmp_path, format, conf, page):
    files = {"source/index.md": f"# A\n\n{page}\n", "source/big.png": picture(0) + BIG}
    book = TestBook(tmp_path, files, MISHAPS + conf)
    said = book.run("build", "-f", format, env={"MISHAP": "full 500000"}, ok=False)
    assert "error: " in said and "File too large" in said
    assert not outputs(book)
    assert "up to date" not in book.run("build", "-f", format)


def test_no_temporary_file_stays_among_the_catalogs(tmp_path):
    book = TestBook(tmp_path, PAGES)
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        book.write({f"locale/de/LC_MESSAGES/.one.po.{ended.pid}.tmp": "half"})
    die = "import os\nif os.environ.get('DIE'):\n    os.fsync = lambda file: os._exit(9)\n"
    book.write({"conf.py": book.read("conf.py") + die})
    book.run("update", env={"DIE": "1"}, ok=False)
    assert not list((tmp_path / "locale").rglob("*.tmp"))
    book.run("update")
    assert not list(tmp_path.rglob("*.tmp"))


@pytest.mark.parametrize(
    "how", [DAMAGES[0], *(pytest.param(how, marks=pytest.mark.slow) for how in DAMAGES[1:])]
)
def test_damage_to_the_cache_costs_only_time(tmp_path, how):
    book = TestBook(tmp_path / "book", PAGES)
    cache = book.root / "build/cache"
    book.run(*BOTH, env=EPOCH)
    good, old = outputs(book), shutil.copytree(cache, tmp_path / "old")
    for part in ("en/doctrees/*.doctree", "en/html/**/*", "values/*", "en/*", "*"):
        book.edit("source/index.md", "First", "Second")
        book.run(*BOTH, env=EPOCH)
        for path in list(cache.glob(part)):
            damage(path, how, old / path.relative_to(cache))
        book.edit("source/index.md", "Second", "First")
        assert "warning" not in book.run(*BOTH, env=EPOCH)
        assert outputs(book) == good, part
        if how == DAMAGES[0] and part.startswith("en/html"):
            break
    assert book.run(*BOTH, env=EPOCH).count("up to date") == 2


@pytest.mark.slow
def test_check_outlives_files_in_the_place_of_its_folders(tmp_path):
    book = TestBook(tmp_path, PAGES | {"build/cache": ""})
    book.run("check")
    for path in list((tmp_path / "build/cache").glob("*/*")):
        damage(path, "other kind")
    book.run("check")


def test_a_removed_language_goes_after_the_cache_and_the_authors_files_stay(tmp_path):
    book = TestBook(tmp_path, PAGES)
    book.translate("one", {"One": "Eins"}, "de")
    book.write({"build/pdf/test-book-de.pdf": "built elsewhere", "build/pdf/test-book-en.pdf": "!"})
    book.run(*BOTH)
    own = ["html/CNAME", "html/fr/index.html", "pdf/notes-de.pdf", "epub/test-book-draft.epub"]
    book.write({f"build/{name}": "mine" for name in own})
    shutil.copytree(tmp_path / "build/html/de", tmp_path / "build/html/v1")
    kept = {path for path in outputs(book) if path.parts[2] != "de" and "book-de" not in path.name}
    shutil.rmtree(tmp_path / "build/cache")
    shutil.rmtree(tmp_path / "locale")
    (tmp_path / "build/.editions").unlink()
    book.run("build", "-f", "epub")
    assert set(outputs(book)) == kept
    assert "de" not in book.read("build/html/editions.js")


@pytest.mark.slow
def test_the_root_page_goes_with_the_last_site(tmp_path):
    book = TestBook(tmp_path, PAGES)
    book.translate("one", {"One": "Eins"}, "de")
    book.run(*BOTH, "-l", "de")
    shutil.rmtree(tmp_path / "locale")
    book.run("build", "-f", "epub")
    assert [path.name for path in outputs(book)] == ["test-book-en.epub"]


@pytest.mark.slow
def test_the_file_of_a_former_title_stays_until_another_is_built(tmp_path):
    book = TestBook(tmp_path, PAGES)
    book.run("build", "-f", "epub")
    book.edit("conf.py", "Test Book", "New Book")
    book.edit("source/index.md", "First.", "{measured}`no.such`")
    book.run("build", "-f", "epub", ok=False)
    assert [path.name for path in outputs(book)] == ["test-book-en.epub"]
    book.edit("source/index.md", "{measured}`no.such`", "First.")
    shutil.rmtree(tmp_path / "build/cache")
    book.run("build", "-f", "epub")
    assert [path.name for path in outputs(book)] == ["new-book-en.epub"]


def test_what_an_extension_writes_at_the_end_is_published(tmp_path):
    conf = "def setup(app):\n"
    conf += "    app.connect('build-finished', lambda app, _: (app.outdir / 'feed.xml').touch())\n"
    book = TestBook(tmp_path, PAGES, conf)
    book.html()
    assert (tmp_path / "build/html/en/feed.xml").is_file()
    assert "editions.js" in book.read("build/html/en/index.html")


@pytest.mark.slow
def test_the_files_that_macos_adds_are_ignored(tmp_path):
    book = TestBook(tmp_path, PAGES | {"extra/robots.txt": ""}, "html_extra_path = ['extra']\n")
    book.translate("one", {"One": "Eins"}, "de")
    names = ["source/._one.md", "source/part/._two.rst", "source/drawings/._a.py", "extra/._x"]
    names += ["locale/de/LC_MESSAGES/._one.po", "proofs/._a.py", "proofs/records/._a.json"]
    book.write(dict.fromkeys(names, b"\0\5\26\7\xff\xfe"))
    assert "._" not in book.html("-l", "de") + book.run("check")
    assert not list(tmp_path.glob("build/html/**/._*"))
    book.write(dict.fromkeys(names, b"\xff"))
    assert "up to date" in book.html("-l", "de")


def test_links_that_loop_are_not_followed(tmp_path):
    book = TestBook(tmp_path, PAGES | {"styles/a.css": ""}, "html_static_path = ['styles']\n")
    for name, target in {"here": ".", "again[1]": ".", "up": ".."}.items():
        os.symlink(target, tmp_path / "source" / name)
    assert "warning" not in book.html()
    assert "up to date" in book.html()
    os.symlink(".", tmp_path / "styles/loop")
    book.edit("source/one.md", "One", "Uno")
    assert "styles/loop: error: this link leads back" in book.html(ok=False)
    for one, other in permutations("abcdefghijkl", 2):
        (tmp_path / "source" / one).mkdir(exist_ok=True)
        os.symlink(f"../{other}", tmp_path / "source" / one / other)
    assert "too many that loop" in book.html(ok=False)
