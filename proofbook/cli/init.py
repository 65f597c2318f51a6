"""`proofbook init`: start a book."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import write_atomically

_TEMPLATE = Path(__file__).with_name("template")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a small working book in DIR: two languages, a proof and a drawing."""
    files = {
        # Under its own name, git and the wheel's builder would obey it.
        folder / path.relative_to(_TEMPLATE).as_posix().replace("gitignore", ".gitignore"): path
        for path in sorted(_TEMPLATE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    taken = [path for path in files if path.exists() and path.name != ".gitignore"]
    if taken:
        raise BookError(
            *(Fault(path, 0, "this exists already; nothing was written") for path in taken)
        )
    for path, template in files.items():
        if not path.exists():
            write_atomically(path, template.read_bytes())
    click.echo(f"Made a book in {folder}. In that folder, run: proofbook build -f html")
