"""Runs the blocks of one page in one namespace, and writes down what fails.

Usage: run_examples.py FOLDER. It reads job.json, and adds lines to notes.jsonl, the last one `{}`.
"""

from __future__ import annotations

import doctest
import json
import linecache
import os
import re
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

FLAGS = doctest.ELLIPSIS | doctest.DONT_ACCEPT_TRUE_FOR_1
Note = Callable[..., None]


def short(text: str) -> str:
    text = text.rstrip("\n")
    return repr(text if len(text) < 400 else f"{text[:300]} … {text[-90:]}") if text else "nothing"


def described(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error).strip()
    words = type(error).__name__ + (f": {text.splitlines()[0][:300]}" if text else "")
    if isinstance(error, ModuleNotFoundError):
        return f"{words}; pin its package in the proofs' requirements.txt, and install it"
    return words


class Session(doctest.DocTestRunner):
    def __init__(self, block: int, note: Note) -> None:
        super().__init__(verbose=False, optionflags=FLAGS)
        self.block, self.note = block, note

    def report_start(self, out: Any, test: Any, example: doctest.Example) -> None:
        self.note(at=(self.block, example.lineno))
        captured: Any = sys.stdout

        def write(text: str) -> int:
            out(text)  # so that it counts against the limit on output
            return int(type(captured).write(captured, text))

        captured.write = write

    def report_success(self, *arguments: Any) -> None:
        pass

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        if got.startswith("Traceback (most recent call last):"):
            problem = f"it raises {short(got.splitlines()[-1])}"
            wanted = example.exc_msg or example.want
        else:
            problem, wanted = f"it prints {short(got)}", example.want
        problem += f", and the page has {short(wanted)}"
        self.note(at=(self.block, example.lineno), problem=problem)

    def report_unexpected_exception(
        self, out: Any, test: Any, example: doctest.Example, exc_info: Any
    ) -> None:
        self.note(at=(self.block, example.lineno), problem=described(exc_info[1]))


def run_session(block: int, code: str, names: dict[str, Any], note: Note) -> None:
    try:
        test = doctest.DocTestParser().get_doctest(code + "\n", {}, "this block", None, 0)
    except ValueError as error:
        line = re.match(r"line (\d+) of the doc\w+ for ", str(error))
        problem = str(error)[line.end() if line else 0 :]
        note(at=(block, int(line[1]) - 1 if line else 0), problem=problem)
        return
    test.globs = names  # doctest would work on a copy
    Session(block, note).run(test, clear_globs=False)


def run_code(block: int, code: str, names: dict[str, Any], note: Note) -> None:
    file = f"<example {block + 1}>"
    linecache.cache[file] = len(code), None, code.splitlines(True), file  # for inspect.getsource
    try:
        exec(compile(code, file, "exec", dont_inherit=True), names)
    except BaseException as error:
        if isinstance(error, SystemExit) and error.code in (None, 0):
            return
        frames = traceback.walk_tb(error.__traceback__)
        lines = [1, *(line for frame, line in frames if frame.f_code.co_filename == file)]
        if isinstance(error, SyntaxError) and error.filename == file:
            lines.append(error.lineno or 1)
        note(at=(block, lines[-1] - 1), problem=described(error))


def main() -> None:
    folder, pid = sys.argv.pop(), os.getpid()
    if not os.read(0, 1):
        return  # the build died before it could watch over this process
    with open(os.path.join(folder, "job.json"), encoding="utf-8") as stream:
        blocks = json.load(stream)

    def note(**facts: Any) -> None:
        if os.getpid() != pid:
            os._exit(0)  # a fork has come to the end of its block
        with open(os.path.join(folder, "notes.jsonl"), "a", encoding="utf-8") as stream:
            stream.write(json.dumps(facts) + "\n")

    module = sys.modules["__main__"] = types.ModuleType("__main__")
    sys.path.insert(0, os.getcwd())  # as at a prompt
    for block, (code, is_session) in enumerate(blocks):
        note(at=(block, 0))
        (run_session if is_session else run_code)(block, code, vars(module), note)
    files = {name: file_of(each) for name, each in list(sys.modules.items())}
    note(modules={name: file for name, file in files.items() if isinstance(file, str)})
    note()


def file_of(module: object) -> object:
    try:  # not getattr, which would wake a lazy module
        return object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return None


if __name__ == "__main__":
    main()
