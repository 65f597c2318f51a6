"""Tells a comment's words from what is written there for a tool, and from code that is off."""

from __future__ import annotations

import ast
import re
import warnings

from proofbook.translations.inline.spans import Span, has_words

#: The start of a comment that a tool obeys.
PRAGMA = re.compile(
    r"""(?x) (?i:noqa|nosec|nolint\w*|nosonar|nopep8)\b | -\*- | (?:en)?coding[:=]
    | (?:type|pragma|pylint|pyright|mypy|ruff|flake8|fmt|isort|yapf|pytype|ty|doctest|cython|numba
        |distutils|vim?|rubocop|swiftlint|codespell|cspell|cSpell|frozen_string_literal|shellcheck
        |yaml-language-server|go|lint|phpcs|checkov|tflint-ignore|renovate|cmake-format):
    | (?:eslint|prettier|stylelint|markdownlint|biome|deno-lint|pyre|tslint|cppcheck)[-:]\w
    | (?:shellcheck|hadolint|yamllint|clang-format|istanbul|c8|eslint|jshint)\s
        (?:\S+[=:]|disable|enable|ignore|o(?:n|ff)\b)
    | noinspection\s | IWYU\s | LCOV_ | SPDX- | @(?:ts-|flow|jsx|format|generated|__PURE__)
    | (?:syntax|escape|sourceMappingURL)= | \+build\s | (?:SBATCH|PBS|BSUB|[Rr]equires)\s+-
    | sphinx_gallery_ | ///(?:\s+[\w-]+)?$ | (?:\$OMP|\$omp|\$acc|DIR\$)\s | !\s*(?:/|TE?e?X\s)
    """
)
_MARKER = re.compile(
    r"""(?x) \[[^\]]*\]$ | </?[\w:-]+/?>$ | -*8<- | ANCHOR(?:_END)?: | (?:tag|end):: | %%(?:\s|$)
    | \#?(?:end)?region(?:$|\s+\S+$) | In\s?\[[\d ]*\]: | (?:START|BEGIN|END)\b(?:\W+[\w-]+){0,3}$
    | (?i: (?:start|begin|end)[-_:][\w:-]+$ | [\w:-]+[-_:](?:start|begin|end)(?:[-_:][\w-]+)?$
        | snip(?:pet)?$ | (?:snippet|excerpt|docs?)\W+(?:start|begin|end)\b )
    """
)
_PAIRED = re.compile(r"(?i)(start|begin|end)(?::? +([\w-]+))?|([\w-]+):? +(start|begin|end)")
_CODE = re.compile(
    r"""(?x) (?:\$|>>>|\#include|\#define)\s | [\w.\[\]$-]+\s?(?:[-+*/|:]?=|<-)(?!=)\s?\S
    | [)\]}]+[,;]?$ | </?[a-zA-Z][^<>]*>(?:.*>)?$ | .*[=(\[].*[;{(\[]$ | [\w.:!$]+\(.*\)[;,]?$
    | (?:return|break|continue|use|using|import|package|int|let|var)\b(?:\s\S+)?;$
    | (?:let|var|const|export|local)\s+(?:mut\s+)?\w+\s?= | .*\{$ | [\w-]+:\s.*;$
    | (?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|FROM|WHERE|RUN|COPY|ENV|CMD|EXPOSE)\s
    | (?:sudo|pip3?|conda|npm|npx|apt|apt-get|brew|git|docker|cargo|cd|rm|ls|mkdir|echo|curl|wget)\s
    | [a-z./][\w./-]*(?:\s[\w./-]+)?\s--?[a-z] | "[^"]*"\s?[:=]\s
    """
)
_SETTING = re.compile(r"(?:- )?[a-z_][\w.-]*:(?: +(?:\S+|[\"'\[{].*))?|- \S+")  # of YAML
_SENTENCE = re.compile(r"(?<![\w.$-])(?:[^\W\d_]{2,},? ){3}[^\W\d_]{2}|[^\0-\u2e7f]{2}")
_STRINGS = re.compile(r"\"[^\"]*\"|(?<!\w)'[^']*'|\s(?:#|//).*")
_NO_MODULE = re.compile("import (?:libraries|modules|packages|dependencies|data|everything)")
_ONE_WORD = re.compile(r"\W*[^\W\d_]+(?:[-'’/][^\W\d_]+)*\W*")


def is_instruction(words: str, others: set[str]) -> bool:
    """`others` are the comments of the same code, in lower case: "start x" needs an "end x"."""
    if PRAGMA.match(words) or _MARKER.match(words):
        return True
    if not (paired := _PAIRED.fullmatch(words.lower())):
        return False
    own, name = paired[1] or paired[4], paired[2] or paired[3] or ""
    partners = ("start", "begin") if own == "end" else ("end",)
    forms = "{0}", "{0} {1}", "{0}: {1}", "{1} {0}", "{1}: {0}"
    return any(form.format(each, name) in others for each in partners for form in forms)


def is_wordy(words: str) -> bool:
    """A lone name, path or address is not."""
    is_lone = words.isascii() and " " not in words and not _ONE_WORD.fullmatch(words)
    return not is_lone and has_words([Span("text", words)])


def is_code(words: str, language: str) -> bool:
    if language == "yaml" and _SETTING.fullmatch(words):
        return True
    if _is_python(words):
        return True
    return bool(_CODE.match(words)) and not _SENTENCE.search(_STRINGS.sub("", words))


def _is_python(words: str) -> bool:
    """Much prose is Python too: "not used", "return early", "Note: slow", "setup (optional)"."""
    if words in {"else:", "try:", "finally:", "pass", "break", "continue"}:
        return True
    code = re.sub(r"^el(?=if )|^@(?=[\w.]+(?:\(|$))", "", words)
    code = "try: pass\n" * code.startswith("except") + code + " pass" * code.endswith(":")
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    match body:
        case [] | [ast.AnnAssign(value=None)]:
            return False
        case [ast.Expr() | ast.Return() | ast.Raise() | ast.Assert() | ast.Global(), *_]:
            return bool(re.search(r"\w[(\[_]|\w\.[a-z]|==", words)) and words.isascii()
    return not _NO_MODULE.fullmatch(words)
