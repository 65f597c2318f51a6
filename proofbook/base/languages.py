"""One table of language codes: catalog folder, Sphinx, BCP 47 and native name."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

# Sphinx names Chinese by territory, where Weblate and BCP 47 also name it by script.
_CHINESE = {"Hans": ("zh_CN", "简体中文"), "Hant": ("zh_TW", "繁體中文")}
_TRADITIONAL_TERRITORIES = {"TW", "HK", "MO"}
_SPHINX_CODES = {"nb": "nb_NO", "no": "nb_NO", "pt": "pt_PT", "uk": "uk_UA"}


@dataclass(frozen=True)
class Language:
    folder: str  # as in locale/, and in the names of the built files
    code: str  # its identity: the same for every spelling of the folder
    sphinx: str  # the nearest language that Sphinx and the tool have words for
    tag: str  # zh-CN
    name: str  # 简体中文
    english_name: str
    right_to_left: bool = False

    @property
    def base(self) -> str:
        return self.tag.partition("-")[0]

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
    from babel.core import get_global, parse_locale

    try:
        base, territory, script = parse_locale(folder.replace("-", "_"))[:3]
        locale = Locale.parse("_".join(filter(None, (base, script, territory))))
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
    name = locale.display_name or english_name
    sphinx = f"{base}_{territory}" if territory else _SPHINX_CODES.get(base, base)
    is_usual = not script or f"_{script}_" in get_global("likely_subtags").get(base, "")
    code = sphinx if is_usual else tag.replace("-", "_")
    name, right_to_left = name[0].upper() + name[1:], locale.text_direction == "rtl"
    return Language(folder, code, sphinx, tag, name, english_name, right_to_left)
