"""The `contents` directive, with an anchor that does not come from its translated title."""

from __future__ import annotations

from docutils import languages, nodes
from docutils.parsers.rst.directives.parts import Contents


class EnglishAnchoredContents(Contents):
    def run(self) -> list[nodes.Node]:
        settings = self.state.document.settings
        language, settings.language_code = settings.language_code, "en"
        try:
            made = list(super().run())
        finally:
            settings.language_code = language
        title = made[0].next_node(nodes.title)
        if title is not None and not self.arguments:
            label = languages.get_language(language).labels["contents"]
            title.rawsource, title["stock_label"] = title.astext(), True
            title[:] = [nodes.Text(label)]
        return made
