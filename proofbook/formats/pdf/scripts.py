"""The appendix of scripts, and the same scripts as attachments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import cast

from docutils import nodes
from sphinx import addnodes
from sphinx.util.nodes import clean_astext

from proofbook.base.files import mirror
from proofbook.formats.pdf import listing
from proofbook.formats.pdf.outline import OutlineTranslator
from proofbook.formats.pdf.text import breakable, pdf_name
from proofbook.formats.shared.titles import as_words
from proofbook.sphinxext.directives.nodes import as_printed, proof_script
from proofbook.sphinxext.state import edition_of

_FOLDER = "_scripts"


@dataclass
class Script:
    name: str
    source: str
    number: int
    page: nodes.Element | None  # the first that shows it, unless that is the front page
    proof: nodes.Element  # the first
    language: str
    output: str = ""  # as printed, if a page shows it translated

    @property
    def label(self) -> str:
        return f"proofbook:script:{self.number}"

    @property
    def proof_label(self) -> str:
        return f"proofbook:proof:{self.number}"

    @property
    def output_label(self) -> str:
        return f"proofbook:output:{self.number}"


def scripts_of(document: nodes.document) -> dict[str, Script]:
    scripts: dict[str, Script] = {}
    # A page's nodes do not name it as their parent, so it has to be found from above.
    pages: dict[int, nodes.Element] = {}
    for page in document.findall(addnodes.start_of_file):
        for node in page.findall(proof_script):
            pages.setdefault(id(node), page)
    for node in document.findall(proof_script):
        script = Script(
            node["name"],
            node[-1].astext(),
            len(scripts),
            pages.get(id(node)),
            node.parent,
            cast(nodes.Element, node[-1])["language"],
        )
        scripts.setdefault(script.name, script)
    for printed in document.findall(as_printed):
        scripts[printed["name"]].output = printed[-1].astext()
    return scripts


def appendix(scripts: list[Script], translator: OutlineTranslator) -> Iterator[str]:
    _, encode = edition_of(translator.config).words, translator.encode
    chapter, section = translator.sectionnames[max(translator.top_sectionlevel, 1) :][:2]
    yield "\n\n" + translator.numbered(chapter, "", "")
    yield f"\\{chapter}{{{encode(_('The Scripts'))}}}\n"
    advice = _(
        "Each script is also attached to this PDF, ready to save and run."
        " One that needs other files is attached with them, as a zip."
    )
    yield rf"\proofbookalone{{{encode(advice)}}}" + "\n\n"
    for page, group in groupby(scripts, lambda script: script.page):
        if page is not None and (top := page.next_node(nodes.section)):
            label = translator.chapter_label(translator.section_number(top, page["docname"]))
            parts = filter(None, [label, clean_astext(as_words(top[0]))])
            title = r"\proofbookapart{}".join(map(encode, parts))
            yield translator.numbered(section, "", "") + f"\\{section}{{{title}}}\n"
        for script in group:
            shown = with_page(encode(_("Its result is on page {page}")), script.proof_label)
            file = breakable(edition_of(translator.config).book.proofs.file_name(script.name))
            yield rf"\proofbookscripthead{{{script.label}}}{{{file}}}{{{shown}}}"
            yield listing.script(script.name, script.source, script.language)
            if script.output:
                anchor = rf"\phantomsection\label{{{script.output_label}}}"
                title = encode(_("The output as printed"))
                yield rf"\par\addvspace{{6pt}}\proofbooklabel{{{anchor}{title}}}"
                yield listing.output(script.name, script.output)


def with_page(text: str, label: str) -> str:
    """A link to the label. The text is LaTeX, with an escaped {page} in it."""
    filled = text.replace(r"\{page\}", rf"\proofbookpageof{{{label}}}")
    return rf"\hyperref[{label}]{{{filled}}}"


def attachments(scripts: list[Script], translator: OutlineTranslator) -> Iterator[str]:
    proofs, files = edition_of(translator.config).book.proofs, dict[str, bytes]()
    for script in scripts:
        if proof := proofs.get(script.name):
            files[proof.file_name] = proof.path.read_bytes().replace(b"\r\n", b"\n")
        if bundle := proofs.bundle(script.name):
            files[f"{script.name}.zip"] = bundle
    # TeX finds them under plain names, whatever their own.
    stored = {name: name.encode("utf-8").hex()[:200] for name in files}
    folder = f"{_FOLDER}/{translator.document['docname'].encode('utf-8').hex()[:200]}"
    mirror(Path(translator.builder.outdir, folder), {stored[name]: files[name] for name in files})
    for index, name in enumerate(sorted(files)):
        path, size = f"{folder}/{stored[name]}", len(files[name])
        yield rf"\proofbookattach{{{index}}}{{{path}}}{{{pdf_name(name)}}}{{{size}}}" + "%\n"
