"""`proofbook tools` and `install`: what the PDF needs, and what the proofs need."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import click

from proofbook.book import Book
from proofbook.measuring.installing import install_declared, install_missing
from proofbook.measuring.interpreter import inspect_interpreter


@click.command()
@click.option("--install", is_flag=True, help="Install them, with apt or Homebrew.")
def tools(install: bool) -> None:
    """List the TeX packages, fonts and programs that the PDF needs."""
    script = Path(__file__).with_name("tools.sh")
    sys.exit(subprocess.call(["sh", str(script), "install" if install else "list"]))


@click.command()
def install() -> None:
    """Install the proofs' requirements, whether or not a proof has to run."""
    proofs = Book.open(Path.cwd()).proofs
    python, file = proofs.python, proofs.requirements
    scripts = [each for each in map(proofs.get, proofs.names()) if each]
    pinned = install_missing(inspect_interpreter(python), file, click.echo)
    if not install_declared(inspect_interpreter(python), scripts, file, click.echo) and not pinned:
        click.echo("The proofs' requirements are met.")
