"""Finding the inline markup of reStructuredText, without docutils."""

from __future__ import annotations

import re

from proofbook.translations.rules.pieces import GAP, Markup, Piece, code, role, split_target

_MARKUP = re.compile(
    r"""
      (?P<escape>\\.)
    | (?<![A-Za-z0-9]) (?:
        ``(?P<code>\S(?:.*?\S)??)``(?!`)
      | _`(?P<target>[^`]+)`
      | (?::(?P<role>[\w.+-]+(?::[\w.+-]+)*):)?
        `(?P<text>[^\s`](?:(?:\\.|[^`\\])*?[^\s`])?)`(?P<link>__?)?(?(role)|(?![A-Za-z0-9]))
      | \[(?P<note>[0-9]+|\#[\w.-]*|\*|[A-Za-z][\w.-]*)\]_
      | \|(?P<substitution>[^\s|](?:[^|]*[^\s|])?)\|_{0,2}(?![A-Za-z0-9])
      | \*\*(?P<strong>[^\s*](?:[^*]*[^\s*])?)\*\*
      | \*(?P<emphasis>[^\s*](?:[^*]*[^\s*])?)\*(?![A-Za-z0-9]|\*[A-Za-z])
      | (?P<address>https?://[\w.~:/?\#@!$&+,;=%-]*[A-Za-z0-9/=\#])
      | (?P<name>[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*)__?(?=[\s.,:;!?)\\，。、；：！？）]|$)
    )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_MAY_PRECEDE, _MAY_FOLLOW = "([\"'-/<", ".,:;!?)]\"'-/>\\"


def separate_markup(text: str) -> str:
    """Put an escaped space, which prints as nothing, where text touches markup."""

    def separated(found: re.Match[str]) -> str:
        markup = found[0]
        if found["escape"]:
            return markup
        if found["link"]:
            markup = re.sub(r"(?<=[^\s`\\])(<[^<>]+>`__?)$", r" \1", markup)
        before = text[found.start() - 1 : found.start()].strip()
        after = text[found.end() : found.end() + 1].strip()
        if found["address"]:  # which may go on with characters that the pattern leaves out
            after = "" if after.isascii() else after
        return "\\ " * (before not in _MAY_PRECEDE) + markup + "\\ " * (after not in _MAY_FOLLOW)

    return _MARKUP.sub(separated, text)


def separate_names(english: str, translation: str) -> str:
    """In Python_很好 the name is a link only because the English says so: add_和mul_ has none."""
    for name in {found[0] for found in _MARKUP.finditer(english) if found["name"]}:
        touching = rf"(?<![A-Za-z0-9_`<]){re.escape(name)}(?=[^\x00-\x7f])"
        translation = re.sub(touching, lambda found: f"\\ {found[0]}\\ ", translation)
    return translation


def rst_markup(text: str) -> Markup:
    pieces: list[Piece] = []

    def take(found: re.Match[str]) -> str:
        shown = found[0]
        if found["code"]:
            pieces.append(code(found["code"], shown))
        elif found["role"]:
            pieces.extend(role(found["role"], found["text"], shown))
        elif found["link"] or found["name"]:
            title, target = split_target(found["text"] or found["name"])
            if target is None or target.endswith("_"):
                name = " ".join((target or title).removesuffix("_").lower().split())
                anonymous = target is None and shown.endswith("__")
                pieces.append(Piece("reference", "" if anonymous else name, shown))
            else:
                pieces.append(Piece("link", "".join(target.split()), shown))
        elif found["note"]:
            key = "" if found["note"] in "#*" else found["note"]
            pieces.append(Piece("footnote", key, shown))
        elif found["substitution"]:
            pieces.append(Piece("substitution", found["substitution"], shown))
        elif found["target"]:
            pieces.append(Piece("target", "", shown))
        elif not found["escape"]:
            return found["strong"] or found["emphasis"] or found["text"] or shown
        return "" if shown == "\\ " else GAP

    return Markup(pieces, _MARKUP.sub(take, text))
