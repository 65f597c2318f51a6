"""The live preview: a server for the built site, and a watcher that builds it again."""

from proofbook.cli.serve.command import serve

__all__ = ["serve"]
