"""Gathers a page's Python examples before it is translated, and has them run."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.nodes import traverse_parent

from proofbook.base.faults import BookError
from proofbook.base.files import file_digest
from proofbook.measuring.errands.examples import Example, run_examples, watched_files
from proofbook.sphinxext.pages import current_page, pages_of, use_at
from proofbook.sphinxext.state import Stop, edition_of

_SKIP = "no-run"
_CODE = {"python", "python3", "py", "py3"}
_SESSIONS = {"pycon", "pycon3", "python-console", "doctest"}
_UNNAMED = {"", "default"}
logger = logging.getLogger(__name__)


def register(app: Sphinx) -> None:
    app.add_transform(GatherExamples)
    app.connect("env-updated", _run, priority=107)  # after the last page is read again


class GatherExamples(SphinxTransform):
    default_priority = 15  # before translating, which may replace a block's code

    def apply(self, **kwargs: Any) -> None:
        if not self.config.proofbook_run_examples:
            return
        lines_of = cache(lambda path: path.read_text("utf-8", "replace").split("\n"))
        for node in self.document.findall(nodes.FixedTextElement):
            if not isinstance(node, nodes.literal_block | nodes.doctest_block):
                continue
            code, language = node.astext(), str(node.get("language", "")).lower()
            has_prompt = any(line.lstrip().startswith(">>>") for line in code.split("\n"))
            is_session = language in _SESSIONS or (has_prompt and not _is_code(code, language))
            is_python = language in _CODE | _SESSIONS or (has_prompt and language in _UNNAMED)
            _, path, line = use_at(node, "")
            if (
                is_python
                and _is_typed_here(node)
                and os.path.isfile(path)
                and not _is_skipped(node)
            ):
                line = _first_line(code, lines_of(path), line)
                current_page(self.env).examples.append(Example(code, is_session, path, line))


def _is_code(code: str, language: str) -> bool:
    """Its prompts are then in a docstring."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            return language in _CODE and bool(ast.parse(code))
    except (SyntaxError, ValueError):
        return False


def _is_typed_here(node: nodes.Element) -> bool:
    """Not a file's listing, nor a block that a notebook or sphinx.ext.doctest runs.

    Nor one inside a paragraph, which a translation may already have taken the place of.
    """
    above = list(traverse_parent(node))[1:]
    is_inside = any(isinstance(each, nodes.TextElement) or "nb_element" in each for each in above)
    is_parsed = any(isinstance(child, nodes.Element) for child in node.children)
    return not (is_inside or "source" in node or "testnodetype" in node) and (
        not is_parsed or "code" in node["classes"]
    )


def _is_skipped(node: nodes.Element) -> bool:
    block = node.parent if node.parent.get("literal_block") else node  # with its caption
    before = block.previous_sibling()
    # In reST, `::` ends a paragraph, and the comment stands before that.
    if isinstance(before, nodes.paragraph) and "language" not in node:
        before = before.previous_sibling() if isinstance(node, nodes.literal_block) else None
    while isinstance(before, nodes.target):
        before = before.previous_sibling()
    return isinstance(before, nodes.comment) and before.astext().split()[:1] == [_SKIP]


def _first_line(code: str, lines: list[str], near: int) -> int:
    """A block's own line may be its fence, its directive or its last."""
    wanted = ["".join(line.split()) for line in code.split("\n")]
    for start in range(max(near - len(wanted), 0), min(near + 20, len(lines) - len(wanted) + 1)):
        if all("".join(lines[start + at].split()).endswith(w) for at, w in enumerate(wanted)):
            return start + 1
    return near


def _run(app: Sphinx, env: BuildEnvironment) -> None:
    edition = edition_of(app.config)
    pages = {name: page for name, page in pages_of(env).items() if page.examples}
    if edition.extracting or not pages:
        return
    proofs, examples = edition.book.proofs, {name: page.examples for name, page in pages.items()}
    try:
        faults = run_examples(proofs, examples, edition.cache, logger.info)
    except BookError as error:
        raise Stop(*error.faults) from None
    digest_of = cache(file_digest)
    for name, page in pages.items():
        page.faults += faults.get(name, [])
        watched: list[Path] = watched_files(proofs, name, page.examples)
        page.files.update({str(path): digest_of(path) for path in watched})
