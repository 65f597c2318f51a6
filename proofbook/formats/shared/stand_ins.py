"""What a format shows in the place of something that it cannot."""

from __future__ import annotations

from docutils import nodes
from sphinx.util import logging

logger = logging.getLogger(__name__)


def warn_of_loss(node: nodes.Node, problem: str) -> None:
    """At the node's page and line."""
    logger.warning("%s", problem, location=node, type="proofbook", subtype="stand-in")


def stand_in(node: nodes.Node, problem: str, words: str, address: str = "") -> nodes.inline:
    """Warns, and gives the words in brackets, as a link if the thing is on the web."""
    warn_of_loss(node, problem)
    return bracketed(words, address)


def bracketed(words: str, address: str = "") -> nodes.inline:
    shown = nodes.reference("", words, refuri=address) if address else nodes.Text(words)
    return nodes.inline("", "", nodes.Text("["), shown, nodes.Text("]"), classes=["stand-in"])
