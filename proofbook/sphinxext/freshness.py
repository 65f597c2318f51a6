"""Which pages to read and write again, so that an incremental build equals a clean one.

Sphinx goes by file times and knows nothing of records or catalogs. It also forgets that one
builder has read a page which another, sharing its doctrees, has not yet written.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.environment import BuildEnvironment

from proofbook.base.cache import Cache
from proofbook.base.files import digest, file_digest, write_atomically
from proofbook.measuring.setups import setups_of
from proofbook.sphinxext.pages import current_page, pages_of
from proofbook.sphinxext.state import EditionState, edition_of

EVERY_PROOF = "*"
_READING = "reading"  # this file is present while doctrees may be ahead of the environment


def notes(app: Sphinx) -> Cache:
    """For what a build has done, which no key vouches for. It goes when the doctrees do."""
    return Cache(Path(app.doctreedir, "notes"), must_keep=True)


def note_file(env: BuildEnvironment, path: Path) -> None:
    """The page being read depends on this file, or on its absence."""
    files = current_page(env).files
    if str(path) not in files:
        files[str(path)] = file_digest(path)


def note_record(env: BuildEnvironment, name: str) -> None:
    records = current_page(env).records
    if name not in records:
        records[name] = _record_digest(edition_of(env.config), name)


def _record_digest(edition: EditionState, name: str) -> str:
    proofs = edition.book.proofs
    if name == EVERY_PROOF:
        return digest(*(_record_digest(edition, each) for each in sorted(proofs.names())))
    script = proofs.script_path(name)
    record = None if edition.extracting or not script else proofs.record(name)
    setups = setups_of(proofs)
    runs = {} if edition.extracting else setups.runs(name)
    elsewhere = [(setup, run, setups.state(run)) for setup, run in runs.items()]
    return digest(name, file_digest(script) if script else "", repr(record), repr(elsewhere))


def note_source(app: Sphinx, docname: str, text: list[str]) -> None:
    note_file(app.env, Path(app.env.doc2path(docname)))


def note_dependencies(app: Sphinx, doctree: nodes.document) -> None:
    for path in app.env.dependencies.get(app.env.docname, ()):
        note_file(app.env, Path(app.srcdir, path))


def pages_to_read(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    if Path(app.doctreedir, _READING).exists():
        return list(env.found_docs)
    edition, pages = edition_of(app.config), pages_of(env)
    files = {path: file_digest(path) for path in {p for e in pages.values() for p in e.files}}
    names = {name for page in pages.values() for name in page.records}
    records = {name: _record_digest(edition, name) for name in names}
    return [
        docname
        for docname, page in pages.items()
        if page.faults
        or not page.files.items() <= files.items()
        or not page.records.items() <= records.items()
    ]


def start_reading(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    if docnames:
        write_atomically(Path(app.doctreedir, _READING), "")


def read_again(app: Sphinx, docnames: list[str]) -> None:
    start_reading(app, app.env, docnames)
    for docname in docnames:
        app.emit("env-purge-doc", app.env, docname)
        app.env.clear_doc(docname)
        app.builder.read_doc(docname)


def finish_reading(app: Sphinx, builder: Builder) -> None:
    Path(app.doctreedir, _READING).unlink(missing_ok=True)


def pages_to_write(app: Sphinx, env: BuildEnvironment) -> list[str]:
    # Taken now, because some builders change the environment as they write.
    shared = edition_of(app.config).shared_digest = _shared_digest(env)
    written = notes(app).get(_written(app), shared) or {}
    return [name for name, when in env.all_docs.items() if written.get(name) != when]


def start_writing(app: Sphinx, builder: Builder) -> None:
    cache = notes(app)
    cache.put(_written(app), "", None)
    shared, times = edition_of(app.config).shared_digest, dict(app.env.all_docs)

    def finish(app: Sphinx, error: Exception | None) -> None:
        if error is None:
            cache.put(_written(app), shared, times)

    app.connect("build-finished", finish, priority=900)


def _written(app: Sphinx) -> str:
    return f"written {app.builder.name} {app.outdir}"


def _shared_digest(env: BuildEnvironment) -> str:
    return digest(*map(repr, _shared_facts(env)))


def _shared_facts(env: BuildEnvironment) -> Iterator[object]:
    """All that one page can show of another."""
    yield [language.folder for language in edition_of(env.config).book.languages]
    yield sorted(env.domaindata["std"]["labels"].items())
    yield sorted(env.toctree_includes.items())
    yield any(env.domains.index_domain.entries.values())  # for the link to the index
    for domain in env.domains.sorted():
        yield sorted((*map(str, entry),) for entry in domain.get_objects())
    for docname, page in sorted(pages_of(env).items()):
        yield docname, _content(env.tocs[docname]), _content(env.titles[docname])
        yield env.metadata[docname].get("tocdepth")
        yield env.toc_fignumbers.get(docname), [use.name for use in page.proofs]
        slugs = env.metadata[docname].get("myst_slugs", {})
        yield [(slug, anchor, title) for slug, (_line, anchor, title) in slugs.items()]


def _content(root: nodes.Element) -> list[object]:
    """All that `str` would show, for less."""
    return [
        (each.tagname, len(each), sorted(item for item in each.attributes.items() if item[1] != []))
        if isinstance(each, nodes.Element)
        else each.astext()
        for each in root.findall()
    ]
