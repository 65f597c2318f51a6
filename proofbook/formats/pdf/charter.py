"""Bitstream Charter, the text face, as OpenType.

TeX Live has it as Type 1, whose accented letters xdvipdfmx refuses to embed.
"""

from __future__ import annotations

import io
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

from proofbook.base.cache import Cache
from proofbook.base.files import digest, file_digest

_FACES = {"Regular": "bchr8a", "Italic": "bchri8a", "Bold": "bchb8a", "BoldItalic": "bchbi8a"}
# Charter's µ leans even in roman type, so another font's is borrowed.
_LEFT_OUT = {".notdef", "mu"}


def charter_files(cache: Cache) -> dict[str, bytes]:
    """The four faces by file name, or nothing on a machine without them."""
    if not shutil.which("kpsewhich"):
        return {}
    names = [f"{stem}{suffix}" for stem in _FACES.values() for suffix in (".pfb", ".afm")]
    found = subprocess.run(["kpsewhich", *names], capture_output=True, check=False).stdout
    paths = {Path(line).name: line for line in found.decode("utf-8", "replace").splitlines()}
    if paths.keys() != set(names):
        return {}
    files = {}
    for face, stem in _FACES.items():
        sources = paths[f"{stem}.pfb"], paths[f"{stem}.afm"]
        name, key = f"proofbook-charter-{face}.otf", digest(*map(file_digest, sources))
        files[name] = cache.remember(name, key, partial(_convert, face, *sources))
    return files


def _convert(face: str, outlines: str, metrics: str) -> bytes:
    from fontTools.afmLib import AFM
    from fontTools.agl import toUnicode
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.t2CharStringPen import T2CharStringPen
    from fontTools.t1Lib import T1Font

    source, afm = T1Font(outlines, encoding="latin-1"), AFM(metrics)
    glyphs = source.getGlyphSet()
    names = [name for name in afm.chars() if name in glyphs and name not in _LEFT_OUT]
    shapes = {".notdef": T2CharStringPen(500, None).getCharString()}
    sizes = {".notdef": (500, 0)}
    for name in names:
        _code, width, (left, *_box) = afm[name]
        pen = T2CharStringPen(width, glyphs)
        glyphs[name].draw(pen)
        shapes[name], sizes[name] = pen.getCharString(), (width, left)
    font, own_name = FontBuilder(1000, isTTF=False), f"Charter-{face}"
    font.setupGlyphOrder(list(shapes))
    font.setupCharacterMap({ord(text): n for n in names if len(text := toUnicode(n)) == 1})
    font.setupCFF(own_name, {"Notice": source["FontInfo"]["Notice"]}, shapes, {})
    font.setupHorizontalMetrics(sizes)
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Charter", "styleName": face, "psName": own_name})
    font.setupOS2(fsType=0, sxHeight=afm.XHeight, sCapHeight=afm.CapHeight)
    font.setupPost(italicAngle=source["FontInfo"]["ItalicAngle"])
    font.font["kern"] = _kerning({p: afm[p] for p in afm.kernpairs() if set(p) <= shapes.keys()})
    font.updateHead(created=0, modified=0)
    font.font.recalcTimestamp = False
    stream = io.BytesIO()
    font.save(stream)
    return stream.getvalue()


def _kerning(pairs: dict[tuple[str, str], int]) -> Any:
    from fontTools.ttLib import newTable
    from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

    table, horizontal = newTable("kern"), KernTable_format_0()
    horizontal.coverage, horizontal.kernTable = 1, pairs
    table.version, table.kernTables = 0, [horizontal]
    return table
