"""`proofbook init`: start a book."""

from __future__ import annotations

from pathlib import Path

import click

from proofbook.base.faults import BookError, Fault
from proofbook.base.files import write_atomically
from proofbook.cli.origin import installed_from, requirements

_TEMPLATE = Path(__file__).with_name("template")
#: Kept without their dots, or git and the wheel's builder would obey or hide them.
_DOTTED = {"gitignore", "github", "readthedocs.yaml"}
#: The book itself. Its other files give way to those of a repository that is already there.
_ESSENTIAL = {"conf.py", "source", "locale", "proofs"}


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a small book in DIR that is ready to publish: two languages, a proof and a drawing."""
    files = _template()
    text, is_complete = requirements(installed_from())
    files[Path("requirements.txt")] = text.encode()
    taken = [name for name in files if (folder / name).exists()]
    if clashes := [folder / name for name in taken if name.parts[0] in _ESSENTIAL]:
        raise BookError(
            *(Fault(path, 0, "this exists already; nothing was written") for path in clashes)
        )
    for name, content in files.items():
        if name in taken:
            click.echo(f"{folder / name} exists already, and was left as it is.")
        else:
            write_atomically(folder / name, content)
    click.echo(f"Made a book in {folder}. In that folder, run: proofbook build -f html")
    click.echo("Before you publish:")
    if not is_complete or Path("requirements.txt") in taken:
        click.echo("  - say in requirements.txt where other machines can get proofbook")
    click.echo("  - set project and html_baseurl in conf.py")
    click.echo("  - commit the records that the first build writes")


def _template() -> dict[Path, bytes]:
    files = {}
    for path in sorted(_TEMPLATE.rglob("*")):
        top, *rest = path.relative_to(_TEMPLATE).parts
        if path.is_file() and "__pycache__" not in (top, *rest):
            files[Path(f".{top}" if top in _DOTTED else top, *rest)] = path.read_bytes()
    return files
