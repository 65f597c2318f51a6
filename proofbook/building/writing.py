"""What a worker does to make an edition. A language's formats share one reading of its pages."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sphinx.application import Sphinx

from proofbook.base.faults import BookError, Fault, errors
from proofbook.base.files import is_installed, own_folders, remove, state_of
from proofbook.book import Book
from proofbook.book.assets import named_assets
from proofbook.building.sphinx_run import dependencies_of, sphinx_app
from proofbook.building.stamps import Edition, Stamp, asset_digest
from proofbook.formats.html.site import IN_SITE
from proofbook.sphinxext.compat import (
    on_failed_writes,
    remember_installed_themes,
    remembered_highlighting,
    spare_repeated_work,
    spare_the_log,
    speed_up_tree_walks,
    speed_up_writers,
)
from proofbook.sphinxext.state import Stop, edition_of


def write_with_sphinx(
    inputs: str, layout: str, setup: str, keep_going: bool, edition: Edition
) -> tuple[Stamp, list[Fault]]:
    """The digests are those of `Inputs`, taken before the build began."""
    book, format, warnings = edition.book, edition.format, list[Fault]()
    speed_up_tree_walks()
    speed_up_writers()
    spare_repeated_work()
    remember_installed_themes(book.cache)
    if not book.overrides.verbosity:
        spare_the_log()
    own_folders(edition.workshop)
    # Only a site is written in part, and only when no file could be left over or damaged.
    last, outdir = edition.stamp(), edition.outdir
    in_part = format.is_site and last.layout == layout and last.outdir == state_of(outdir)
    if not (in_part := in_part and last.assets_hold(book) and not book.overrides.write_all):
        remove(outdir)
    settings: dict[str, object] = {"language": edition.language.folder, IN_SITE: True}
    if keep_going:
        settings["proofbook_keep_going"] = True
    try:
        with (
            _doctrees(edition, setup) as doctrees,
            remembered_highlighting(book.cache, setup),
            on_failed_writes(partial(_stop, edition)),
            sphinx_app(book, format.builder, outdir, doctrees, warnings, **settings) as app,
        ):
            assets = _added_assets(book, app)
            app.build(force_all=not in_part)
            if format.finish:
                format.finish(book, app, edition.output)
            # What --keep-going let pass must stop the next build.
            let_pass = errors(edition_of(app.config).report.faults)
            stamp = Stamp("" if let_pass else inputs, layout, dependencies_of(app), assets)
            if edition_of(app.config).is_provisional:
                stamp.inputs = stamp.layout = ""
    except BookError as error:
        raise BookError(*warnings, *error.faults) from None
    finally:
        if warnings and book.overrides.fail_on_warning:  # a page warns only when it is read
            remove(edition.doctrees)
    stamp.outdir = state_of(outdir) if format.is_site else ""
    return stamp, warnings


@contextlib.contextmanager
def _doctrees(edition: Edition, setup: str) -> Iterator[Path]:
    """Emptied after damage or a change to an extension, neither of which Sphinx notices."""
    cache, folder = edition.book.cache, edition.doctrees
    name = f"doctrees {edition.language.folder}"
    if cache.get(name, setup) != state_of(folder):
        remove(folder)
    try:
        yield folder
    except BookError:  # mending a fault should not cost a reading of every page
        cache.put(name, setup, state_of(folder))
        raise
    cache.put(name, setup, state_of(folder))


def _stop(edition: Edition, message: str, error: Exception) -> None:
    raise Stop(Fault(edition.output, 0, message))


def _added_assets(book: Book, app: Sphinx) -> dict[str, str]:
    """The author's folders that code has added to the settings, and those of a theme."""
    assets = named_assets(book.conf_dir, lambda name: getattr(app.config, name, None))
    paths = {each.path for each in assets if each not in book.assets}
    if theme := getattr(app.builder, "theme", None):
        # A zipped theme is unpacked to a folder that does not last.
        paths.update(each for each in theme.get_theme_dirs() if book.root in each.parents)
    ours = (path for path in paths if not is_installed(path) and book.build not in path.parents)
    return {str(path): asset_digest(book, str(path)) for path in ours}
