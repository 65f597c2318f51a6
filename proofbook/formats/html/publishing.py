"""The files of one language's site that are not pages."""

from __future__ import annotations

import json
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config

from proofbook.base.faults import BookError, Fault, near_miss
from proofbook.base.files import mirror
from proofbook.formats.html.colours import accent_css
from proofbook.formats.html.markup import render
from proofbook.formats.html.site import ASSETS, CARD
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import Stop, edition_of

SCRIPTS = "_proofs"
REVIEW = "_review"
COVER = f"{ASSETS}/cover.svg"


def accent(config: Config) -> str:
    try:
        return accent_css(str(config.proofbook_accent))
    except ValueError as error:
        raise Stop(Fault(edition_of(config).book.conf_dir / "conf.py", 0, str(error))) from None


def check_identity(app: Sphinx, builder: Builder) -> None:
    """Before anything is written, so that a fault leaves the last edition whole."""
    accent(app.config)
    _cover(app.config)


def copy_assets(app: Sphinx, builder: Builder) -> None:
    config, edition = app.config, edition_of(app.config)
    shipped = Path(__file__).with_name("assets").iterdir()
    files: dict[str, str | bytes] = {path.name: path.read_bytes() for path in shipped}
    if cover := _cover(config):
        files["cover.svg"] = cover
    files["icon.svg"] = render("icon.svg", accent=config.proofbook_accent)
    _ = edition.words
    card = {
        "title": config.project,
        "subtitle": config.proofbook_subtitle,
        "accent": accent(config),
        "read": _("Read online"),
        "home": builder.get_target_uri(config.root_doc),
    }
    files[CARD] = json.dumps(card, ensure_ascii=False)
    mirror(Path(app.outdir, ASSETS), files)


def _cover(config: Config) -> bytes | None:
    name, edition = config.proofbook_cover, edition_of(config)
    if not name:
        return None
    drawings = edition.pictures.sources.drawings
    if name not in drawings:
        problem = f"proofbook_cover: no function in drawings/ is named {name!r}"
        raise Stop(Fault(edition.book.conf_dir / "conf.py", 0, problem + near_miss(name, drawings)))
    labels = {label: edition.words(label) for label in drawings[name].labels}
    try:
        return edition.pictures.draw(name, {k: v for k, v in labels.items() if k != v}, ".svg")
    except BookError as error:
        raise Stop(*error.faults) from None


def copy_scripts(app: Sphinx, builder: Builder) -> None:
    proofs, files = edition_of(app.config).book.proofs, {}
    for name in {use.target for page in pages_of(app.env).values() for use in page.proofs}:
        if proof := proofs.get(name):
            files[f"{name}.py"] = proof.path.read_bytes()
            if bundle := proofs.bundle(name):
                files[f"{name}.zip"] = bundle
    mirror(Path(app.outdir, SCRIPTS), files)


def write_review(app: Sphinx, error: Exception | None) -> None:
    edition = edition_of(app.config)
    if error is None and edition.translated:
        from proofbook.formats.html.review.pages import review_pages

        mirror(Path(app.outdir, REVIEW), review_pages(app.env))
