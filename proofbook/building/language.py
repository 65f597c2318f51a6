"""Reads one language once, and writes it in each format that is wanted."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from sphinx.application import Sphinx

from proofbook.base.faults import BookError, Fault, errors
from proofbook.base.files import keep_only, write_atomically
from proofbook.building.jobs import Job, Report
from proofbook.building.sphinx_run import dependencies_of, fresh_doctrees, sphinx_app
from proofbook.building.stamps import Edition, Stamp
from proofbook.sphinxext.compat import remembered_highlighting, speed_up_tree_walks
from proofbook.sphinxext.state import edition_of

_BUILDERS = {"html": "html", "pdf": "latex", "epub": "epub"}


def write_formats(job: Job, tell: Callable[[Report], None]) -> None:
    speed_up_tree_walks()
    logging.disable(logging.INFO)  # nobody reads Sphinx's chatter here, and making it takes time
    for target in job.targets:
        warnings: list[Fault] = []
        try:
            with remembered_highlighting(target.book.cache, job.setup):
                stamp = _write(job, target, warnings)
        except BookError as error:
            tell(Report(target.format, [*warnings, *error.faults]))
        else:
            tell(Report(target.format, warnings, stamp))


def _write(job: Job, target: Edition, warnings: list[Fault]) -> Stamp:
    doctrees = fresh_doctrees(target.workshop / "doctrees", job.setup)
    is_site = target.format == "html"
    outdir = target.output if is_site else target.workshop / _BUILDERS[target.format]
    # Only a site is written in part, and only when no file could be left over.
    from_nothing = not is_site or target.stamp().layout != job.layout
    settings = {"language": target.language.folder, "proofbook_keep_going": job.keep_going}
    builder = _BUILDERS[target.format]
    with sphinx_app(target.book, builder, outdir, doctrees, warnings, **settings) as app:
        if from_nothing:
            app.connect("write-started", _empty_output, priority=100)
        app.build(force_all=from_nothing)
        if is_site:
            _remove_unused_files(app)
        elif target.format == "epub":
            write_atomically(target.output, next(outdir.glob("*.epub")).read_bytes())
        # What --keep-going let pass must stop the next build.
        inputs = "" if errors(edition_of(app.config).report.faults) else job.inputs
        return Stamp(inputs, job.layout, dependencies=dependencies_of(app))


def _empty_output(app: Sphinx, builder: object) -> None:
    shutil.rmtree(app.outdir, ignore_errors=True)
    Path(app.outdir).mkdir(parents=True, exist_ok=True)


def _remove_unused_files(app: Sphinx) -> None:
    for folder, files in (("_images", app.env.images), ("_downloads", app.env.dlfiles)):
        names = (name for _pages, name in files.values())
        keep_only(Path(app.outdir, folder), {Path(app.outdir, folder, name) for name in names})
