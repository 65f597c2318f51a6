"""Small books in temporary folders, built by the real command or by plain Sphinx."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup
from forking import can_fork, run_forked
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parent.parent
CONF = 'project = "Test Book"\nextensions = ["proofbook"]\n'
MYST = 'myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]\n'


def catalog(translations, fuzzy=()):
    text = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    for english, translation in translations.items():
        text += "\n#, fuzzy\n" if english in fuzzy else "\n"
        text += f"msgid {json.dumps(english, ensure_ascii=False)}\n"
        text += f"msgstr {json.dumps(translation, ensure_ascii=False)}\n"
    return text


def examples(page, language):
    tokens = MarkdownIt().parse((ROOT / "docs" / page).read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == language]


class TestBook:
    __test__ = False

    def __init__(self, root, files=None, conf=MYST):
        self.root = Path(root)
        self.write({"conf.py": CONF + conf, **(files or {})})

    @classmethod
    def sample(cls, name, root):
        book = cls(root)
        shutil.copytree(ROOT / "tests" / "samples" / name, root, dirs_exist_ok=True)
        return book

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write({name: self.read(name).replace(old, new)})

    def translate(self, name, translations, language="zh_CN", fuzzy=()):
        self.write({f"locale/{language}/LC_MESSAGES/{name}.po": catalog(translations, fuzzy)})

    def start(self, module, *arguments, env=None):
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *map(str, arguments)],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *arguments, ok=True, env=None, module="proofbook"):
        """Returns all that was printed, having checked the exit status unless `ok` is None."""
        if can_fork(environment := {**os.environ, **(env or {})}):
            status, said = run_forked(module, [*map(str, arguments)], self.root, environment)
        else:
            process = self.start(module, *arguments, env=env)
            said, status = process.communicate()[0], process.returncode
        assert "Traceback" not in said, said
        assert ok is None or (status == 0) == ok, said
        return said

    def html(self, *arguments, **options):
        return self.run("build", "-f", "html", *arguments, **options)

    def sphinx(self, builder, out, *arguments, **options):
        arguments = "-c", ".", "-b", builder, *arguments, "source", out
        return self.run(*arguments, module="sphinx", **options)

    def page(self, name="index", language="en"):
        return main_of(self.root / "build" / "html" / language / f"{name}.html")


def main_of(path):
    page = BeautifulSoup(Path(path).read_text(encoding="utf-8"), "html.parser")
    return page.select_one("[role=main]") or page.select_one("main")


def text_of(element):
    return " ".join(element.get_text().split())
