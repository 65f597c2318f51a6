"""Warnings about the words of a message: typed numbers, and Chinese and Japanese typography."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofbook.base.languages import Language
from proofbook.base.writing_systems import HAN, HANGUL, KANA
from proofbook.translations.inline.spans import BLOCKS, GAP, Span, split_target
from proofbook.translations.rules.counting import DIGIT

VALUE = "\ue000"  # stands for a measured number
_UNSEEN = {"emphasis", "strong", "link", "reference", "target", "image", "other", "end", "title"}
_UNITS = (
    r"[nµμum]s|(?<=\s)s|(?<=\.\d)s|(?<=\.\d\d)s|secs?|(?:nano|micro|mill?i)?(?:seconds?|segundos?)"
    r"|[kKMGT]i?B|(?<=\s)B|(?:kilo|mega|giga)?bytes?|[kMG]Hz|[kMGT]?FLOP[sS]?|%|％|percent"
    r"|[×x](?!\s*[\d\ue000\ufffc])|fold|veces (?:más|menos|mayor|menor)"
    r"|times (?:as|more|less|the|[a-z]+er)"
    r"|(?:Nano|Mikro|Milli)[sS]ekunden?|Sekunden?|Prozent|Bytes?|fach|[mM]al (?:so|[a-zäöü]+er)"
    r"|(?:nano|micro|milli)?secondes?|[kMGT]o|octets?|fois (?:plus|moins)|vezes (?:mais|menos)"
    r"|(?:нс|мкс|мс|[КМГТ]и?Б|[кМГ]Гц)\b|(?:нано|микро|милли)?секунд|байт|процент"
    r"|(?:نانو|ميكرو|مل?لي|ميلي)? ?(?:ثانية|ثوان)|(?:كيلو|ميغا|غيغا)? ?بايت|٪"
)
_CJK_UNITS = "倍|배|(?:纳|奈|微|毫|ナノ|マイクロ|ミリ)?秒|个?[千兆吉]?字节|位元組|バイト|바이트|초"
_QUANTITY = re.compile(
    r"(?<![A-Za-z\d_.,])(?<![\d\ue000]×)(?<![\d\ue000] × )(?P<number>\d+(?:[.,]\d+)*)"
    rf"[\s-]?(?:(?:{_UNITS})(?![A-Za-zà-ÿ\d])|{_CJK_UNITS})"
)
_SAME_UNIT = {
    name: names[0]
    for names in map(
        str.split,
        (
            "ns 纳秒 奈秒 ナノ秒 нс",
            "µs μs us 微秒 マイクロ秒 мкс",
            "ms 毫秒 ミリ秒 мс",
            "s seconds 秒 Sekunden secondes segundos секунд",
            "bytes 字节 位元組 バイト 바이트 байт",
            "% ％ ٪",
            "× times 倍",
        ),
    )
    for name in names
}
_UNIT_AFTER = re.compile(rf"\s?([kKMGT]i?B|{'|'.join(_SAME_UNIT)})(?![A-Za-z])")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Patterns, not compiled ones: classes this large are dear, and most runs never need them.
_WORD = f"[{HAN}{KANA}]"
_HALF_WIDTH = {
    "half-width punctuation in {}; use the full-width mark": (
        rf"{_WORD}(?:[,;:?!]|\.(?!\.))(?: *{_WORD}| |$)|{_WORD}\({_WORD}"
    ),
}
_FULL_WIDTH = {"full-width punctuation is left from the source in {}": "[，。；：？！、（）]"}
_SPACING = {
    "no space between Chinese and Latin text or digits in {}": (
        rf"{_WORD}[A-Za-z0-9{VALUE}]|[A-Za-z0-9{VALUE}]{_WORD}"
    ),
    "a needless space in {}": rf"{_WORD} +{_WORD}|[，。；：？！、（] +\S|\S +[，。；：？！、）]",
}


def prose(spans: list[Span], kind: str) -> str:
    """What a reader sees as words. GAP stands for code, math, addresses and the like."""
    words = "" if kind in BLOCKS else "".join(map(_seen, spans))
    return re.sub("https?://[!-~]+", GAP, words) if "://" in words else words


def _seen(span: Span) -> str:
    if span.kind in {"text", "address", "escaped", "unclosed"}:
        return span.text
    if span.kind == "role" and span.name in {"measured", "term"}:
        return VALUE if span.name == "measured" else split_target(span.text)[0]
    if span.kind == "role" and span.name == "plural":
        return split_target(span.text)[0].partition("|")[0].strip()
    return "" if span.kind in _UNSEEN else GAP


def typed_numbers(words: str, kind: str, source_words: str = "") -> Iterator[str]:
    """For a translation, a number that its source also types, and with no unit, is let be."""
    if kind in {"plain", "comment", "printed"}:  # no role can stand in these
        return
    quantities = list(_QUANTITY.finditer(words)) if DIGIT.search(words) else []
    bare = set(_NUMBER.findall(_QUANTITY.sub("", source_words))) if quantities else ()
    for found in quantities:
        if source_words and found["number"] == "1":  # how many languages say "per" and "a"
            continue
        if found["number"] not in bare:
            yield (
                f"{found[0]!r} is typed in; quote a measurement with {{measured}}, "
                f"or mark a fixed quantity as {{constant}}`{found[0]}`"
            )


def changed_units(source: list[Span], translation: list[Span], kind: str) -> Iterator[str]:
    """Two values that have changed places leave each with the other's unit."""
    ours = _units(source, kind)
    for role, units in _units(translation, kind).items() if ours else ():
        if role in ours and not units & ours[role]:
            yield f"{{measured}}`{role}` is in {min(ours[role])} in the source, not {min(units)}"


def _units(spans: list[Span], kind: str) -> dict[str, set[str]]:
    units: dict[str, set[str]] = {}
    if roles := [span.text for span in spans if span.kind == "role" and span.name == "measured"]:
        for role, after in zip(roles, prose(spans, kind).split(VALUE)[1:], strict=False):
            if unit := _UNIT_AFTER.match(after):
                units.setdefault(role, set()).add(_SAME_UNIT.get(unit[1], unit[1]))
    return units


def half_width(words: str, language: Language) -> Iterator[str]:
    """The one rule for a source, where spacing is the author's choice."""
    return _breaches(words, _HALF_WIDTH if language.unspaced else {})


def spacing(words: str, language: Language) -> Iterator[str]:
    return _breaches(words, _SPACING if language.base == "zh" else {})


def left_from_cjk(words: str) -> Iterator[str]:
    """In a translation from Chinese, Japanese or Korean into another script."""
    if not re.search(f"[{HAN}{KANA}{HANGUL}]", words):
        yield from _breaches(words, _FULL_WIDTH)


def _breaches(words: str, rules: dict[str, str]) -> Iterator[str]:
    for message, pattern in rules.items():
        if found := re.search(pattern, words):
            around = words[max(found.start() - 4, 0) : found.end() + 4]
            yield message.format(repr(around.replace(GAP, "…").replace(VALUE, "{measured}")))
