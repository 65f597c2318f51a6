"""The one Jinja environment, for the package's own templates, which no theme may change."""

from __future__ import annotations

from pathlib import Path

from jinja2 import BytecodeCache, Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from proofbook.base.cache import Cache

_FORMATS = Path(__file__).parent.parent
_TEMPLATES = Environment(
    loader=FileSystemLoader([_FORMATS / f / "templates" for f in ("html", "html/review", "epub")]),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)


class CompiledTemplates(BytecodeCache):
    """Compiling them takes longer than writing the one page that an edit changes."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._cache.get(f"template {bucket.key}") or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._cache.put(f"template {bucket.key}", "", bucket.bytecode_to_string())


def keep_compiled(cache: Cache) -> None:
    _TEMPLATES.bytecode_cache = CompiledTemplates(cache)


def compile_templates(cache: Cache, *suffixes: str) -> None:
    keep_compiled(cache)
    for name in _TEMPLATES.list_templates(filter_func=lambda name: name.endswith(suffixes)):
        if not name.startswith("."):
            _TEMPLATES.get_template(name)


def render(template: str, /, **context: object) -> str:
    """`template` is a file's name in any format's templates/. Values are escaped, bar Markup."""
    return _TEMPLATES.get_template(template).render(context)
