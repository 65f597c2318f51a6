"""The files of one language's site that are not pages."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.config import Config

from proofbook.base.files import mirror
from proofbook.formats.html import addresses, theme
from proofbook.formats.html.shipped import shipped_files
from proofbook.formats.html.site import ASSETS, CARD
from proofbook.formats.shared.hypertext import SCRIPTS
from proofbook.formats.shared.identity import Colour, accent, cover_drawing
from proofbook.formats.shared.templating import render
from proofbook.sphinxext.pages import pages_of
from proofbook.sphinxext.state import edition_of

COVER = f"{ASSETS}/cover.svg"
#: The grounds that are hardest to read on, in the light scheme and the dark.
_PALE, _DARK = Colour(0xEE, 0xEA, 0xE2), Colour(0x2C, 0x2C, 0x30)


def accent_shades(config: Config) -> dict[str, str]:
    shade = accent(config).readable_on
    return {"light": str(shade(_PALE, 4.6, steps=50)), "dark": str(shade(_DARK, 5.5, steps=50))}


def accent_css(config: Config) -> str:
    """Declarations from which base.css makes `--pb-accent` and `--pb-mark`."""
    shades = accent_shades(config).items()
    return " ".join(f"--pb-accent-{s}: {c}; --pb-mark-{s}: {c}38;" for s, c in shades)


def copy_assets(app: Sphinx, builder: Builder, more: Mapping[str, str]) -> None:
    config, edition = app.config, edition_of(app.config)
    shipped = shipped_files(edition, config.html_theme == theme.NAME)
    files: dict[str, str | bytes] = {**shipped, **more}
    if cover := cover_drawing(config):
        files["cover.svg"] = cover
    files["icon.svg"] = render("icon.svg", accent=accent(config))
    _ = edition.words
    card: dict[str, object] = {
        "title": config.project,
        "subtitle": config.proofbook_subtitle,
        "accent": accent_shades(config)["light"],
        "dark_accent": accent_shades(config)["dark"],
        "read": _("Read online"),
        "home": builder.get_target_uri(config.root_doc),
    }
    if addresses.is_public(config):
        from proofbook.formats.html import social

        files[social.IMAGE] = social.image(config)
        card |= addresses.for_site(app) | {"social": social.for_site(app)}
    files[CARD] = json.dumps(card, ensure_ascii=False)
    mirror(Path(app.outdir, ASSETS), files)


def copy_scripts(app: Sphinx, builder: Builder) -> None:
    proofs, files = edition_of(app.config).book.proofs, {}
    for name in {use.name for page in pages_of(app.env).values() for use in page.proofs}:
        if script := proofs.script_path(name):
            files[proofs.file_name(name)] = script.read_bytes()
            if bundle := proofs.bundle(name):
                files[f"{name}.zip"] = bundle
    mirror(Path(app.outdir, SCRIPTS), files)
