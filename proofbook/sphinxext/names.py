"""From the name that a page gives to the file that it means."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import i18n

from proofbook.base.spelling import composed, on_disk, with_spaces
from proofbook.book.assets import named_paths
from proofbook.sphinxext.compat import around_file_names, image_name_in
from proofbook.sphinxext.freshness import note_file
from proofbook.sphinxext.state import EDITIONS, edition_of


def register(app: Sphinx) -> None:
    around_file_names(
        pages=_pages_on_disk, path=_path_on_disk, localized=_localized, latex_target=_latex_target
    )
    app.connect("doctree-read", _respell_images, priority=400)  # before Sphinx looks for them


def _pages_on_disk(
    find: Callable[..., Iterator[str]], folder: Path, *rest: object
) -> Iterator[str]:
    """Sphinx composes each name that it finds, and then cannot open the file."""
    for name in find(folder, *rest):
        yield name if name.isascii() else os.path.relpath(on_disk(Path(folder, name)), folder)


def _path_on_disk(
    resolve: Callable[..., tuple[str, str]],
    env: BuildEnvironment,
    filename: str | Path,
    docname: str | None = None,
) -> tuple[str, str]:
    """Also for a Markdown link, in which MyST leaves %23 and its kind as they are."""
    given = resolve(env, filename, docname)
    if not os.path.lexists(given[1]):
        for name in dict.fromkeys([str(filename), _unquoted(str(filename))]):
            if os.path.lexists(found := on_disk(Path(resolve(env, name, docname)[1]))):
                return Path(os.path.relpath(found, env.srcdir)).as_posix(), str(found)
    return given


def _unquoted(name: str) -> str:
    return name if "%00" in name else unquote(name)


def _latex_target(target: Callable[..., str], *arguments: object, **options: object) -> str:
    """Sphinx would take a # in a page's name for the start of an anchor. Its label has a _."""
    return target(*arguments, **options).replace("#", "_")


def _localized(name_of: Callable[..., str], filename: str, env: BuildEnvironment) -> str:
    """The first that exists: by the catalogs' folder, by Sphinx's code, or by another spelling."""
    if env.config not in EDITIONS:
        return name_of(filename, env)
    language = edition_of(env.config).language
    for code in dict.fromkeys([language.folder, language.code, language.sphinx, language.tag]):
        name = image_name_in(code, name_of, filename, env)
        path = Path(env.relfn2path(name)[1])
        if _exists(path):
            return name
        note_file(env, path)
    return name_of(filename, env)


def _exists(path: Path) -> bool:
    if path.suffix == ".*":
        return bool(glob.glob(glob.escape(str(path.with_suffix(""))) + ".*"))
    return os.path.isfile(path)


def is_address(uri: str) -> bool:
    return uri.startswith("data:") or "://" in uri


def _respell_images(app: Sphinx, doctree: nodes.document) -> None:
    for node in doctree.findall(nodes.image):
        uri = node["uri"] = image_name(app.env, node["uri"], app.env.docname)
        if uri.endswith(".*") and not is_address(uri):
            # Sphinx would let the kind of file count for more than its language.
            localized = i18n.get_image_filename_for_language(uri, app.env)
            if _exists(Path(app.env.relfn2path(localized)[1])):
                node["uri"] = localized


def image_name(env: BuildEnvironment, uri: str, docname: str) -> str:
    """Markdown makes an address of a file's name, where Sphinx wants the name."""
    if is_address(uri):
        return uri
    bare = uri.partition("#")[0].partition("?")[0]  # as in logo.png?raw=true
    names = list(dict.fromkeys([uri, _unquoted(uri), _unquoted(bare)]))
    for name in names:
        path = Path(env.relfn2path(name, docname)[1])
        if _exists(path):
            return name if composed(path.name) == composed(Path(name).name) else _unquoted(name)
    for name in names:
        for path in _other_places(env, Path(env.relfn2path(name, docname)[1])):
            if _exists(path):
                return "/" + os.path.relpath(path, env.srcdir)
    if uri.startswith("//"):
        return f"https:{uri}"
    return _unquoted(uri)


def _other_places(env: BuildEnvironment, path: Path) -> Iterator[Path]:
    """A page may also name a file by the place that it will have in the site."""
    yield with_spaces(path)
    conf_dir = edition_of(env.config).book.conf_dir
    for setting, place in (("html_static_path", "_static"), ("html_extra_path", "")):
        if path.is_relative_to(env.srcdir / place):
            for folder in named_paths(conf_dir, env.config[setting]):
                yield on_disk(folder / path.relative_to(env.srcdir / place))
