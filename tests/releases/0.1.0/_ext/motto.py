from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from proofbook.edition import edition_of


class Motto(SphinxDirective):
    def run(self):
        words = edition_of(self.config).words
        return [nodes.paragraph("", "", nodes.Text(words("Count twice.")))]


def setup(app):
    app.add_directive("motto", Motto)
    return {"parallel_read_safe": True}
