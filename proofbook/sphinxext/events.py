"""Joins the parts of proofbook to Sphinx. Read `register` for the order in which things happen."""

from __future__ import annotations

import glob
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import is_directive_registered
from sphinx.util.matching import Matcher

from proofbook.base.cache import Cache
from proofbook.base.faults import BookError, Fault
from proofbook.base.files import looping_links
from proofbook.base.kinds import switched_off
from proofbook.base.languages import find_language, no_language
from proofbook.book import Book
from proofbook.book.assets import COPIED, named_paths
from proofbook.book.settings import SETTINGS
from proofbook.measuring.wording import ROLES
from proofbook.sphinxext import (
    checks,
    examples,
    freshness,
    names,
    nesting,
    notebooks,
    numbering,
    outline,
    symbols,
    unshown,
)
from proofbook.sphinxext.compat import (
    around_general_index,
    default,
    has_role,
    language_in_conf,
    on_new_markdown_parser,
    remove_stock_translation,
    set_by_author,
    speed_up_long_input,
)
from proofbook.sphinxext.directives import (
    answer,
    colophon,
    drawing,
    expect,
    measured,
    nodes,
    proof,
    references,
    setups,
    table,
    toctree,
    wording,
)
from proofbook.sphinxext.extraction import MessageLister
from proofbook.sphinxext.pages import BookDomain
from proofbook.sphinxext.plots import MendPlots
from proofbook.sphinxext.state import EDITIONS, EditionState, Stop
from proofbook.sphinxext.templates import TemplateBuilder
from proofbook.sphinxext.translate import code, finishing, images, ordering, page, rst, source
from proofbook.sphinxext.translate.interface import book_messages, translate_interface
from proofbook.sphinxext.translate.markdown import prepare_parser
from proofbook.sphinxext.translate.marking import prepare_rst_marks
from proofbook.sphinxext.translate.transform import Translate


def register(app: Sphinx) -> None:
    if "myst_nb" not in app.config.extensions:  # which brings its own Markdown parser
        app.setup_extension("myst_parser")
    for name, value in SETTINGS.items():
        app.add_config_value(name, value, "env", (str, dict) if name == "proofbook_isbn" else ())
    app.add_config_value("proofbook_keep_going", False, "")
    app.add_domain(BookDomain)
    app.connect("config-inited", _open_edition, priority=100)
    _register_translating(app)
    _register_markup(app)
    names.register(app)
    for feature in (setups, unshown, symbols, examples, notebooks, outline, images):
        feature.register(app)
    nesting.limit_nesting(app)
    speed_up_long_input()

    app.connect("builder-inited", checks.run_proofs, priority=100)
    app.connect("builder-inited", numbering.take_over)
    app.connect("env-get-outdated", freshness.pages_to_read)
    app.connect("env-before-read-docs", checks.check_encodings)
    app.connect("env-before-read-docs", freshness.start_reading)
    app.connect("env-before-read-docs", page.learn_glossary)
    app.connect("source-read", freshness.note_source)
    app.connect("source-read", checks.compose_accents, priority=100)
    app.connect("include-read", checks.compose_included_accents, priority=100)
    app.connect("doctree-read", freshness.note_dependencies, priority=900)
    app.connect("env-updated", page.settle_pages, priority=100)  # before others use the pages
    app.connect("env-updated", measured.find_shown_proofs, priority=110)
    app.connect("env-get-updated", freshness.pages_to_write, priority=900)
    # Nothing touches the output until every fault has had its chance, at priority 100.
    app.connect("write-started", freshness.finish_reading, priority=10)
    app.connect("write-started", checks.stop_on_faults, priority=20)
    app.connect("write-started", drawing.draw_all, priority=30)
    app.connect("write-started", freshness.start_writing, priority=90)
    app.connect("write-started", drawing.copy_drawings)
    app.connect("build-finished", checks.release_machine, priority=900)


def _register_translating(app: Sphinx) -> None:
    remove_stock_translation(app)
    on_new_markdown_parser(prepare_parser)
    app.add_builder(MessageLister)
    app.add_builder(TemplateBuilder, override=True)
    prepare_rst_marks()
    app.add_directive("contents", rst.SourceAnchoredContents, override=True)
    app.add_directive("default-role", rst.NotedDefaultRole, override=True)
    app.add_transform(MendPlots)
    app.add_transform(code.FindListings)
    app.add_transform(Translate)
    app.add_transform(code.TranslateCode)
    app.add_transform(finishing.RefreshHeadingTitles)
    app.add_transform(finishing.FindUnextracted)
    app.add_transform(finishing.AddNotices)
    app.add_post_transform(finishing.CountReviews)
    app.connect("env-get-updated", finishing.notice_to_write)
    app.add_transform(source.JoinLines)
    app.add_transform(source.SourceQuotes)
    app.add_post_transform(source.UnmarkSkipped)
    app.add_transform(ordering.SortGlossaries)
    around_general_index(ordering.sorted_index)


def _register_markup(app: Sphinx) -> None:
    # A heading may hold these, and the table of contents copies only nodes that it knows.
    app.add_node(nodes.measured)
    app.add_node(nodes.cite)
    app.add_role("measured", measured.MeasuredRole())
    app.add_role("constant", measured.ConstantRole())
    if "sphinxcontrib.bibtex" not in app.config.extensions:
        app.add_role("cite", references.CiteRole())
    app.add_directive("proof", proof.ProofDirective)
    app.add_directive("drawing", drawing.DrawingDirective)
    app.add_directive("answer", answer.AnswerDirective)
    app.add_directive("reference", references.ReferenceDirective)
    app.add_directive("colophon", colophon.ColophonDirective)
    app.connect("config-inited", toctree.add_options)
    app.add_transform(toctree.FindParts)
    app.connect("config-inited", _add_free_names)
    app.add_transform(table.FillTables)
    app.add_transform(wording.FillWords)
    app.add_transform(expect.CheckExpectations)
    app.add_transform(measured.FillValues)
    app.add_transform(proof.FillProofs)
    app.add_transform(drawing.CollectLabels)
    app.add_transform(references.NumberReferences)
    app.add_transform(colophon.FillColophon)
    app.add_post_transform(measured.LinkValues)
    app.add_post_transform(drawing.PointAtFiles)


def _add_free_names(app: Sphinx, config: Config) -> None:
    """These came after the first release, so a book that has its own of that name keeps it."""
    for name in (name for name in ROLES if not has_role(name)):
        app.add_role(name, wording.WordingRole())
    for name, kind in {
        "expect": expect.ExpectDirective,
        "measured-table": table.TableDirective,
    }.items():
        if not is_directive_registered(name):
            app.add_directive(name, kind)


def _open_edition(app: Sphinx, config: Config) -> None:
    def setting(name: str) -> object:
        if name == "language":
            return language_in_conf(config)
        return config[name] if set_by_author(config, name) else None

    try:
        book = Book.from_settings(Path(app.confdir), Path(app.srcdir), setting)
    except BookError as error:
        raise Stop(*error.faults) from None
    config.proofbook_source_language = book.source_language.folder
    default(config, "language", book.source_language.folder)
    language = book.language(config.language) or find_language(config.language)
    if language is None:
        raise Stop(Fault(book.conf_dir / "conf.py", 0, no_language(repr(config.language))))
    config.language = language.sphinx
    if off := switched_off(book.suppress_warnings, language):  # Sphinx knows of no languages there
        config.suppress_warnings = sorted({*book.suppress_warnings, *off})
    # Plain sphinx-build writes only to the folders that it was given.
    is_ours = Path(app.doctreedir).is_relative_to(book.workshop)
    cache = book.cache if is_ours else Cache(Path(app.doctreedir, "values"))
    edition = EditionState(book, language, cache)
    EDITIONS[config] = edition
    edition.settings_messages = book_messages(config, edition)
    translate_interface(app, edition)

    default(config, "locale_dirs", [str(path) for path in book.locale_dirs])
    default(config, "gettext_compact", _has_compact_catalogs(book))
    default(config, "numfig", bool(config.numfig or edition.pictures.sources.drawings))
    config.exclude_patterns = [*config.exclude_patterns, *_not_pages(book)]
    try:
        config.exclude_patterns += _loops(book, config)
    except BookError as error:
        raise Stop(*error.faults) from None


def _has_compact_catalogs(book: Book) -> bool:
    """A project that relied on Sphinx's default has one catalog for each folder of pages."""
    catalogs = (path for each in book.locale_dirs for path in each.glob("*/LC_MESSAGES/[!.]*.po"))
    return any(
        (book.source / path.stem).is_dir()
        and not path.with_suffix("").is_dir()
        and not any(book.source.glob(f"{path.stem}.*"))
        for path in catalogs
        if path.stem not in {"proofbook", "sphinx"}
    )


def _not_pages(book: Book) -> list[str]:
    """Folders that lie among the pages when conf.py does, and the files that macOS adds."""
    folders = [book.build, book.root / ".venv", book.proofs_dir / "records"]
    folders.append(book.proofs_dir / "setups")
    inside = [path for path in folders if path.is_relative_to(book.source)]
    return ["._*", "**/._*", *(path.relative_to(book.source).as_posix() for path in inside)]


def _loops(book: Book, config: Config) -> list[str]:
    """Links that Sphinx would follow for ever. No pattern can name one in a copied folder alone."""
    is_excluded = Matcher([*config.exclude_patterns, "**/.*"])
    for folder in (path for name in COPIED for path in named_paths(book.conf_dir, config[name])):
        for link in looping_links(folder):
            name = link.relative_to(folder)
            if not any(is_excluded(each.as_posix()) for each in (name, *name.parents[:-1])):
                raise Stop(Fault(link, 0, "this link leads back to a folder above it; remove it"))
    links = looping_links(book.source, [book.build])
    return [glob.escape(link.relative_to(book.source).as_posix()) for link in links]
