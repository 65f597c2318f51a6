"""One table of language codes: catalog folder, Sphinx, BCP 47 and native name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

# Sphinx names Chinese by territory, where Weblate and BCP 47 also name it by script.
_CHINESE = {"Hans": ("zh_CN", "简体中文"), "Hant": ("zh_TW", "繁體中文")}
_TRADITIONAL_TERRITORIES = {"TW", "HK", "MO"}
_SPHINX_CODES = {"nb": "nb_NO", "no": "nb_NO", "pt": "pt_PT", "uk": "uk_UA"}
#: gettext names a script after an @, as in sr@latin.
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva", "arabic": "Arab"}


@dataclass(frozen=True)
class Language:
    folder: str  # as in locale/, and in the names of the built files
    code: str  # its identity: the same for every spelling of the folder
    sphinx: str  # the nearest language that Sphinx and the tool have words for
    tag: str  # zh-CN
    name: str  # 简体中文
    english_name: str
    right_to_left: bool = False
    #: False for sr_Latn: what others have under "sr" is in the wrong script for it.
    is_usual_script: bool = True

    def __hash__(self) -> int:
        return hash(self.folder)  # it is the key of many a cache

    @property
    def base(self) -> str:
        return self.tag.partition("-")[0]

    @property
    def direction(self) -> str:
        return "rtl" if self.right_to_left else "ltr"

    @property
    def unspaced(self) -> bool:
        """Whether words follow each other without spaces."""
        return self.base in {"zh", "ja"}

    @property
    def cjk(self) -> bool:
        return self.base in {"zh", "ja", "ko"}


ENGLISH = Language("en", "en", "en", "en", "English", "English")


@cache
def find_language(folder: str) -> Language | None:
    """The language that a catalog folder names, in any usual spelling, or None."""
    if folder == "en":
        return ENGLISH
    from babel import Locale, UnknownLocaleError

    try:
        base, territory, script, variant = _parts(folder)
        known = "nb" if base == "no" and territory else base  # CLDR has no no_NO
        locale = Locale.parse("_".join(filter(None, (known, script, territory))))
    except (ValueError, UnknownLocaleError):
        return None
    if "." in folder or base in {"root", "und"}:  # zh_CN.bak parses as a charset
        return None
    tag = "-".join(filter(None, (base, script, territory)))
    english_name = locale.english_name or tag
    if base == "zh":
        script = script or ("Hant" if territory in _TRADITIONAL_TERRITORIES else "Hans")
        sphinx, name = _CHINESE.get(script, _CHINESE["Hans"])
        if territory and sphinx != f"zh_{territory}":
            is_usual = (script == "Hant") == (territory in _TRADITIONAL_TERRITORIES)
            code = f"zh_{territory}" if is_usual else f"zh_{script}_{territory}"
            name = f"{name}（{locale.territory_name}）"
            return Language(folder, code, sphinx, tag, name, english_name)
        return Language(folder, sphinx, sphinx, tag, name, english_name)
    name, right_to_left = locale.display_name or english_name, locale.text_direction == "rtl"
    nearest = _SPHINX_CODES.get(base, base)
    code = f"{base}_{territory}" if territory else nearest
    sphinx = nearest if base in _SPHINX_CODES and code != "pt_BR" else code
    local = _likely_script(f"{base}_{territory}") or _likely_script(base)
    if script and script != local:
        code = tag.replace("-", "_")
    if not (is_usual := (script or local) == _likely_script(base)):
        sphinx = f"{base}_{script or local}"
    if (base, variant) == ("ca", "valencia"):
        code = sphinx = "ca@valencia"
        tag, name, english_name = f"{tag}-valencia", "valencià", "Valencian"
    name = name[0].upper() + name[1:]
    return Language(folder, code, sphinx, tag, name, english_name, right_to_left, is_usual)


def no_language(what: str) -> str:
    return f"{what} names no language; use a code such as zh_CN, ja or pt_BR"


def _parts(folder: str) -> tuple[str, str | None, str | None, str]:
    """Language, territory, script and variant, with today's code for an old one such as iw."""
    from babel.core import get_global, parse_locale

    name, _, modifier = folder.replace("-", "_").partition("@")
    base, territory, script, variant = parse_locale(name)[:4]
    variant = (modifier or variant or "").lower()
    script = script or next((s for end, s in _MODIFIERS.items() if variant.endswith(end)), None)
    if base not in _SPHINX_CODES and (alias := get_global("language_aliases").get(base)):
        base, its_territory, its_script = parse_locale(alias)[:3]
        territory, script = territory or its_territory, script or its_script
    return base, territory, script, variant


def _likely_script(code: str) -> str | None:
    from babel.core import get_global, parse_locale

    likely = get_global("likely_subtags").get(code)
    return parse_locale(likely)[2] if likely else None
