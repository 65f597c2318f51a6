"""The programs that a header's `build` and `run` call, and their versions."""

from __future__ import annotations

import re
import shlex
import subprocess
from pathlib import Path

_COMPILER = re.compile(r"(\w[\w.]*-)*(g?cc|[cg]\+\+|clang(\+\+)?|rustc|nvcc|icp?x)(-[\d.]+)?")
#: Others that answer `--version`. An unknown program might take that for something else.
_VERSIONED = {"bash", "zsh", "make", "cmake", "ninja", "cargo"}
_BEFORE_A_COMMAND = re.compile(r"\w+=.*|[!{]|if|then|elif|else|while|until|do|time|exec", re.DOTALL)
_BUILT_IN = re.compile(
    r"cd|set|unset|export|ulimit|umask|trap|exit|eval|read|wait|command|type|source|break|continue"
    r"|for|done|fi|esac"
)


def programs_of(command: str) -> list[str]:
    """Those to be found on PATH. Raises ValueError if a quotation is not closed."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    found, is_first, before = [], True, ""
    for word in lexer:
        if word in ("case", "#") or word.startswith("<<"):
            break  # what follows is not a plain list of commands
        if word and not word.strip("();|&\n"):
            is_first = not word.endswith((")", "(("))  # two open a sum
        elif not (is_first and _BEFORE_A_COMMAND.fullmatch(word)):
            is_program = is_first and re.fullmatch(r"\w[\w.+-]*", word)
            is_wrapped = before in ("ccache", "sccache", "env") or re.match(r"\w+=", before)
            is_compiler = is_wrapped and _COMPILER.fullmatch(word)
            if (is_program and not _BUILT_IN.fullmatch(word)) or is_compiler:
                found.append(word)
            is_first = False
        before = word
    return list(dict.fromkeys(found))


def toolchain(
    programs: list[str], needs: list[str], folder: Path, variables: dict[str, str]
) -> list[str]:
    """Each compiler as it names itself, or with none the first of the programs."""
    chosen = list(filter(_COMPILER.fullmatch, programs + needs)) or programs[:1]
    return list(dict.fromkeys(_version(program, folder, variables) for program in chosen))


def _version(program: str, folder: Path, variables: dict[str, str]) -> str:
    if program not in _VERSIONED and not _COMPILER.fullmatch(program):
        return program
    try:
        said = subprocess.check_output(
            [program, "--version"],
            cwd=folder,
            env={**variables, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=30,
            encoding="utf-8",
            errors="replace",
        )
    except (OSError, subprocess.SubprocessError):
        return program
    lines = (line for line in said.splitlines() if re.search(r"\d\.\d", line))
    return " ".join(next(lines, program).split())[:200]
