"""The links, code, roles and other markup that a translation has lost, changed or left broken."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from proofbook.base.writing_systems import is_cjk
from proofbook.translations.inline.spans import GAP, TEXT_ROLES
from proofbook.translations.rules.pieces import INERT_TAGS, MEASURED, TERM, URL, Markup, Piece

#: What broken markup leaves in the text that a reader sees.
_LEFTOVERS = {
    "backtick": re.compile("[`｀]"),
    "emphasis mark": re.compile(r"[*＊]{2,}|(?<=[^\s\d(（“«])\*|\*(?![\s\d)）”»]|$)"),
    "underscore": re.compile(r"(?<![A-Za-z0-9_])_(?![A-Za-z0-9_)）”»])"),
    "link bracket": re.compile(r"[\]】］] ?[(（](?:\w+:|#|[\w./-]+\.\w+[#)）])|\]\[(?!\d)"),
    "footnote mark": re.compile(r"[\[【［]\^"),
    "entity": re.compile("&(?:[a-z]+|#[0-9]+)；"),
    "escape": re.compile(r"\\n(?![a-z])"),
    "role name": re.compile(rf"(?:[{{｛][^\s{{}}{GAP}]+[}}｝]|:[a-z]+:) ?{GAP}"),
}
#: Each of those has one of these.
_LEFTOVER_MARK = re.compile(r"[`｀*＊_\]】］^&\\{｛:]")
#: Not after a name, as in a[i] or vector<int>.
_PLACEHOLDER = re.compile(r"(?<![^\W_]|[\])])[\[<{](?=[^\W\d])[\w '’-]+(?:\.\.\.|…)?[\]>}]")
_WIDE_TARGET = re.compile("[＜〈《<][ -~]+[＞〉》]$|[＜〈《][ -~]+>$")
_IF_MEANT = '; if that is meant, put "# deliberate: <why>" above the entry'
_MAY_BE_ADDED = {"code", "formula", TERM} | {f"{{{name}}} role" for name in TEXT_ROLES}


def differences(ours: Markup, theirs: Markup, translation: str) -> Iterator[str]:
    pieces = () if ours.pieces == theirs.pieces else (*ours.pieces, *theirs.pieces)
    for kind in dict.fromkeys(piece.kind for piece in pieces):
        if kind == MEASURED:
            continue
        wanted, given = ([p for p in each.pieces if p.kind == kind] for each in (ours, theirs))
        lost, added = _unmatched(wanted, given), _unmatched(given, wanted)
        if kind == TERM:
            # These may be in the translated glossary, which `term_problems` consults.
            translated = [p for p in added if "<" not in p.text or not p.key.isascii()]
            lost = lost if len(lost) > len(translated) else []
        elif kind == "reference":
            # In `the map`_ the text is the name, and the build gives a translated one its target.
            renamed = [p for p in added if p.key and "<" not in p.shown][: len(lost)]
            lost, added = lost[len(renamed) :], [p for p in added if p not in renamed]
        elif kind == "link":  # an address may be made a link, or stand bare
            bare = set(URL.findall(ours.prose))
            added = [p for p in added if p.key not in bare]
        elif kind == "HTML tag":
            added = [p for p in added if p.key not in INERT_TAGS]
        elif kind == "footnote" and not lost and not added:
            ours_count, theirs_count = Counter(wanted), Counter(given)
            for piece, count in ours_count.items():
                if theirs_count[piece] != count:
                    yield miscounted(piece, count, theirs_count[piece])
        elif kind in {"code", "{file} role", "{samp} role"}:
            pairs = [(a, b) for a in lost for b in added if _only_placeholders_differ(a, b)]
            lost = [p for p in lost if all(p is not a for a, _ in pairs)]
            added = [p for p in added if all(p is not b for _, b in pairs)]
        if len(lost) == len(added) == 1:
            advice = _IF_MEANT if kind in {"link", "image", "code"} else ""
            yield f"the {kind} {_short(lost[0])} has become {_short(added[0])}{advice}"
            continue
        for piece in lost:
            yield f"the {kind} {_short(piece)} is missing or damaged{_hint(piece, theirs.prose)}"
        if kind not in _MAY_BE_ADDED:
            advice = "; to print a <, write &lt;" if kind == "HTML tag" else ""
            yield from (f"the {kind} {_short(p)} is not in the source{advice}" for p in added)
    yield from _broken(ours, theirs)
    linked = {piece.key for piece in ours.pieces}
    for address in dict.fromkeys(URL.findall(ours.prose)):
        if address not in translation and address not in linked:
            yield f"the address {address} is missing or damaged"


def unpaired_backtick(ours: Markup, theirs: Markup, original: str, translation: str) -> list[str]:
    """In the place of all the errors that one causes, since every later pair is read inside out.

    What is not in the text at all is still named.
    """
    if (original.count("`") - translation.count("`")) % 2 == 0:
        return []
    lost = _unmatched(ours.pieces, theirs.pieces)
    damaged = [p for p in lost if "`" in p.shown and p.shown not in translation]
    # A role whose words are translated is not found as it was typed, though nothing is wrong.
    likely = [p for p in damaged if p.key and p.key in translation and p.kind != TERM]
    sure = [p for p in likely if any(each in translation for each in _without_a_backtick(p.shown))]
    if piece := next(iter(sure or likely or damaged), None):
        slip = f"the {piece.kind} {_short(piece)} is missing or damaged; a backtick has no partner"
    else:
        at = max(theirs.prose.find("`"), 0)
        around = theirs.prose[max(at - 10, 0) : at + 11].replace(GAP, "…")
        slip = f"a stray backtick has no partner, and would be printed: {around!r}"
    absent = (
        p
        for p in lost
        if p is not piece and p.kind in {MEASURED, "code", "link"} and p.key in original
        if p.key not in translation
    )
    return [slip, *(f"the {p.kind} {_short(p)} is missing or damaged" for p in absent)]


def _without_a_backtick(typed: str) -> Iterator[str]:
    return (typed[:at] + typed[at + 1 :] for at, mark in enumerate(typed) if mark == "`")


def _only_placeholders_differ(ours: Piece, theirs: Piece) -> bool:
    """The words in `run [FILE] <dir>` only stand for something, and may be translated."""
    if _PLACEHOLDER.sub(GAP, ours.key) != _PLACEHOLDER.sub(GAP, theirs.key):
        return False
    pairs = zip(_PLACEHOLDER.finditer(ours.key), _PLACEHOLDER.findall(theirs.key), strict=False)
    return all(a[0] == b or _is_placeholder(a, ours.kind) or not b.isascii() for a, b in pairs)


def _is_placeholder(found: re.Match[str], kind: str) -> bool:
    """Brackets and braces that start the code are as often its syntax: `[project]`, `{ref}`."""
    is_argument = found.string[: found.start()].endswith((" ", "/", "_", "-", "=", "("))
    return found[0][0] == "<" or found[0].isupper() or is_argument or kind != "code"


def _broken(ours: Markup, theirs: Markup) -> Iterator[str]:
    for piece in theirs.pieces:
        if piece.kind == "formula" and piece not in ours.pieces and any(map(is_cjk, piece.key)):
            yield f"{_short(piece)} would be a formula; write \\$ for a $, or words in \\text{{…}}"
        if piece.kind == TERM and _WIDE_TARGET.search(piece.text):
            yield f"the target in {_short(piece)} must stand between half-width < and >"


def renamed_references(ours: Markup, theirs: Markup) -> Iterator[str]:
    """With two of them, nothing but their order says which leads where."""
    lost = [p for p in ours.pieces if p.kind == "reference" and p.key and p not in theirs.pieces]
    if len(set(lost)) > 1:
        yield (
            "the translated links get their targets in the order of the source; "
            f"to be sure of each, name it, as in `… <{lost[0].key}_>`_"
        )


def _unmatched(these: list[Piece], those: list[Piece]) -> list[Piece]:
    """Saying a name once where the source says it twice is normal, so only keyless ones count."""
    known = set(those)
    keyed = [piece for piece in dict.fromkeys(these) if piece.key and piece not in known]
    keyless = [piece for piece in these if not piece.key]
    spare = len(keyless) - sum(not piece.key for piece in those)
    kept = {piece.shown for piece in those}
    return keyed + sorted(keyless, key=lambda piece: piece.shown in kept)[: max(spare, 0)]


def _short(piece: Piece) -> str:
    shown = " ".join(piece.shown.replace("\t", "<tab>").split())
    return shown if len(shown) <= 120 else f"{shown[:119]}…"


def _hint(piece: Piece, prose: str) -> str:
    if piece.kind.endswith("role") and _LEFTOVERS["role name"].search(prose):
        return "; a role's name is kept as it is, in half-width braces that touch the backtick"
    if piece.kind in {"link", "image", "footnote"} and re.search("[】］]|\\][（ ]", prose):
        return "; its brackets must be half-width, with no space between them"
    if piece.kind == "code" and "`" in prose:
        return "; a backtick has no partner"
    if piece.kind == "code" and piece.key in prose:
        return "; put its backticks back"
    return ""


def leftovers(original: str, translation: str) -> Iterator[str]:
    for name, pattern in _LEFTOVERS.items() if _LEFTOVER_MARK.search(translation) else ():
        found = pattern.search(translation)
        if found and not pattern.search(original) and found[0].rstrip(f" {GAP}") not in original:
            around = translation[max(found.start() - 10, 0) : found.end() + 10]
            yield f"a stray {name} would be printed: {around.replace(GAP, '…')!r}"


def miscounted(piece: Piece, *counts: int) -> str:
    wanted, given = ({1: "once", 2: "twice"}.get(count, f"{count} times") for count in counts)
    return f"the source has {piece.shown} {wanted}, and the translation {given}"
