"""Patches that change no output, only its cost."""

from __future__ import annotations

import contextlib
import copy
import logging
import re
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

from docutils import nodes
from docutils.utils import DependencyList
from jinja2 import BytecodeCache, Environment, FunctionLoader, Template
from markdown_it.common import normalize_url
from mdit_py_plugins.myst_role import index as myst_role
from myst_parser.mdit_to_docutils import base as myst_renderer
from sphinx import events, theming
from sphinx.builders import Builder, html
from sphinx.highlighting import PygmentsBridge
from sphinx.highlighting import logger as highlighting_logger
from sphinx.jinja2glue import BuiltinTemplateLoader
from sphinx.transforms import SphinxSmartQuotes
from sphinx.util import docutils as sphinx_docutils
from sphinx.util import nodes as sphinx_nodes
from sphinx.util.docutils import ReferenceRole

from proofbook.base.cache import Cache
from proofbook.base.files import digest
from proofbook.base.plugins import entry_points
from proofbook.sphinxext.compat.wrapping import wrap_method

_MANY_CHILDREN = 64
_SETTINGS: dict[tuple[object, ...], Any] = {}
_TYPOGRAPHY = re.compile(r"""['"\\\0]|&#|--|\. ?\. ?\.""")


def spare_repeated_work() -> None:
    """For our own workers, in which nobody else counts on these being done anew."""
    wrap_method(SphinxSmartQuotes, "get_tokens", _tokens_with_marks)
    wrap_method(PygmentsBridge, "get_formatter", _kept_formatter)
    for module in (sphinx_docutils, html):
        wrap_method(module, "_get_settings", _kept_settings)
    wrap_method(myst_renderer, "get_default_settings", _kept_settings)
    if not hasattr(normalize_url.normalizeLink, "cache_info"):
        # The judge and the page both meet each address, in the source and in its translation.
        normalize_url.normalizeLink = lru_cache(maxsize=1024)(normalize_url.normalizeLink)


def spare_the_log() -> None:
    """Making Sphinx's chatter takes time: XML of many a node, and each event's arguments."""
    logging.disable(logging.INFO)
    vars(sphinx_nodes)["repr_domxml"] = vars(events)["repr"] = lambda *unread: ""


def _kept_settings(get_settings: Callable[..., Any], *components: Any, **how: Any) -> Any:
    """Each page would make a parser for docutils' command line twice, to learn its defaults."""
    given = dict(how.get("defaults", {}))
    own = {name: given.pop(name) for name in given.keys() & {"env"}}  # which each build has anew
    kinds = [each if isinstance(each, type) else type(each) for each in components]
    how |= {"defaults": given} if own else {}
    if (key := (*kinds, repr(how))) not in _SETTINGS:
        _SETTINGS[key] = get_settings(*components, **how)
    settings = copy.copy(_SETTINGS[key])
    vars(settings).update(own, record_dependencies=DependencyList())
    return settings


def _tokens_with_marks(
    get_tokens: Callable[..., Iterator[Any]], transform: SphinxSmartQuotes, texts: list[nodes.Text]
) -> Iterator[Any]:
    """With no tokens, a paragraph that has nothing to curl keeps its nodes."""
    is_usual = type(transform) is SphinxSmartQuotes and transform.smartquotes_action == "qDe"
    has_marks = not is_usual or any(map(_TYPOGRAPHY.search, texts))
    return get_tokens(transform, texts) if has_marks else iter(())


def _kept_formatter(get_formatter: Callable[..., Any], bridge: PygmentsBridge, **how: Any) -> Any:
    """Making one works out the whole style again."""
    kept = vars(bridge).setdefault("proofbook_formatters", {})
    if (key := repr([how, bridge.formatter, bridge.formatter_args])) not in kept:
        kept[key] = get_formatter(bridge, **how)
    return kept[key]


def speed_up_long_input() -> None:
    """Mends the places where the libraries take the square of a text's length."""
    nodes.Element.index = child_index  # type: ignore[method-assign,assignment]
    nodes.Element.remove = _remove_child  # type: ignore[method-assign]
    # The same matches, without trying a run of spaces from each of its places.
    titled = ReferenceRole.explicit_title_re
    pattern = titled.pattern.replace(r"^(.+?)\s*", r"^(\s|.+?(?<!\s))\s*")
    ReferenceRole.explicit_title_re = re.compile(pattern, titled.flags)
    wrap_method(myst_role, "myst_role", _role_at_brace)


def _role_at_brace(rule: Callable[..., bool], state: Any, silent: bool) -> bool:
    """The rule copies the rest of the paragraph wherever it is tried."""
    return state.src[state.pos] == "{" and rule(state, silent)


def child_index(
    self: nodes.Element, node: nodes.Node, start: int = 0, stop: int = sys.maxsize
) -> int:
    """Transforms and writers go through children in order, so look first after the last found."""
    children = self.children
    if len(children) < _MANY_CHILDREN or start or stop != sys.maxsize:
        return children.index(node, start, stop)
    last = vars(self).get("_last_index", 0)
    # By identity, as two texts may be equal.
    near = range(max(last - 2, 0), min(last + _MANY_CHILDREN, len(children)))
    found = next((place for place in near if children[place] is node), None)
    vars(self)["_last_index"] = found = children.index(node) if found is None else found
    return found


def _remove_child(self: nodes.Element, item: nodes.Node) -> None:
    del self.children[self.index(item)]


@contextlib.contextmanager
def remembered_highlighting(cache: Cache, setup: str) -> Iterator[None]:
    """Highlights each piece of code once, for every language, format and later build.

    `setup` stands for the lexers and styles, which an extension or a setting may change.
    """
    highlight_block = PygmentsBridge.highlight_block
    warnings: list[logging.LogRecord] = []

    def note(record: logging.LogRecord) -> bool:
        warnings.append(record)
        return True

    def remembered(bridge: PygmentsBridge, source: str, *arguments: Any, **options: Any) -> str:
        how = bridge.formatter, bridge.formatter_args, bridge.latex_engine, arguments[:3]
        name = repr([source, how, {k: v for k, v in options.items() if k != "location"}])
        text: str | None = cache.get(name, setup)
        if text is None:
            warnings.clear()
            text = highlight_block(bridge, source, *arguments, **options)
            if not warnings:  # or the warning would be given only once
                cache.put(name, setup, text)
        return text

    highlighting_logger.logger.addFilter(note)
    PygmentsBridge.highlight_block = remembered  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        PygmentsBridge.highlight_block = highlight_block  # type: ignore[method-assign]
        highlighting_logger.logger.removeFilter(note)


def cache_theme_templates(builder: Builder, cache: BytecodeCache) -> None:
    if isinstance(builder.templates, BuiltinTemplateLoader):
        environment = builder.templates.environment
        environment.bytecode_cache = cache
        vars(environment)["from_string"] = partial(_static_template, environment)


def _static_template(environment: Environment, source: str, *more: Any, **options: Any) -> Template:
    """Jinja caches only what a loader gives it, and Sphinx renders static files from strings."""
    if more or options or not isinstance(source, str):
        return Environment.from_string(environment, source, *more, **options)
    return FunctionLoader(lambda name: source).load(
        environment, digest(source), environment.globals
    )


def remember_installed_themes(cache: Cache) -> None:
    vars(theming)["entry_points"] = partial(entry_points, cache)
