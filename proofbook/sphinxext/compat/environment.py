"""Sphinx's settings, its environment and its registries."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

from docutils.parsers.rst import directives, roles
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.environment.adapters.indexentries import IndexEntries
from sphinx.environment.collectors.toctree import TocTreeCollector

from proofbook.sphinxext.compat.wrapping import wrap_method


def set_by_author(config: Config, name: str) -> bool:
    return name in config._raw_config or name in config._overrides


def language_in_conf(config: Config) -> object:
    """Whatever `-D language` says."""
    return config._raw_config.get("language")


def default(config: Config, name: str, value: Any) -> None:
    """Set what the author has left unset.

    Call it whatever the builder: formats share doctrees only while their settings are equal.
    """
    if not set_by_author(config, name):
        config[name] = value


def builder_of(env: BuildEnvironment) -> Builder:
    return env._app.builder


def parser_for(env: BuildEnvironment, file: str) -> type:
    """The class of the parser that Sphinx has for such a file, or `object`."""
    kinds = (kind for end, kind in env.config.source_suffix.items() if file.endswith(end))
    kind = next((kind or "restructuredtext" for kind in kinds), "")
    return env._registry.source_parsers.get(kind, object)


def registered_directive(name: str) -> type:
    return directives._directives[name]  # type: ignore[attr-defined,no-any-return]


def registered_roles() -> Iterator[tuple[str, object]]:
    """Each role's name, and its function or the one that a `role` directive derived it from."""
    for name, role in roles._roles.items():  # type: ignore[attr-defined]
        while isinstance(role, roles.CustomRole):
            role = role.base_role
        yield name, role


def has_translator(app: Sphinx, builder: str) -> bool:
    """Whether an extension has already given this builder a translator of its own."""
    return builder in app.registry.translators


def around_numbering(wrapper: Callable[..., list[str]]) -> None:
    """Sphinx numbers the figures from the sections at once, with no event between."""
    wrap_method(TocTreeCollector, "assign_section_numbers", wrapper)


def around_general_index(wrapper: Callable[..., Any]) -> None:
    wrap_method(IndexEntries, "create_index", wrapper)


def has_role(name: str) -> bool:
    return name in roles._roles or name in roles._role_registry  # type: ignore[attr-defined]


def around_notebook_runs(app: Sphinx, wrapper: Callable[..., None]) -> None:
    """`wrapper` gets the environment, MyST-NB's client, and the call that runs the notebook."""
    # No dependency of ours: the book has loaded it.
    sphinx_, execute = map(import_module, ("myst_nb.sphinx_", "myst_nb.core.execute"))

    def create_client(*arguments: Any, **options: Any) -> Any:
        client: Any = execute.create_client(*arguments, **options)
        is_ours = client.path and app.env.docname  # and not a later project's, in this process
        if is_ours and type(client) is not execute.NotebookClientBase:
            client.start_client = functools.partial(wrapper, app.env, client, client.start_client)
        return client

    vars(sphinx_)["create_client"] = create_client
