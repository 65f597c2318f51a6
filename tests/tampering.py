"""Edits to the finished Chinese editions of the audit's book."""

import io
import re
import zipfile

from pypdf import PdfWriter


def replaced(content, pattern, new):
    new = new if callable(new) else new.encode(errors="surrogateescape")
    changed, count = re.subn(pattern.encode(), new, content, count=1, flags=re.DOTALL)
    assert count
    return changed


def edition(book, format, language="zh_CN"):
    name = language if format == "html" else f"test-book-{language}.{format}"
    return book.root / "build" / format / name


def edit_page(book, format, pattern, new, page="chapter"):
    path = edition(book, format)
    if format == "html":
        path /= f"{page}.html"
        return path.write_bytes(replaced(path.read_bytes(), pattern, new))
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as fresh:
        for name in old.namelist():
            content = old.read(name)
            fresh.writestr(
                name, replaced(content, pattern, new) if name == f"{page}.xhtml" else content
            )


def edit_pdf(book, edit):
    path = edition(book, "pdf")
    writer = PdfWriter(clone_from=io.BytesIO(path.read_bytes()))
    edit(writer)
    writer.write(path)


def edit_stream(book, pattern, new):
    def edit(writer):
        for page in writer.pages:
            stream = page.get_contents()
            if re.search(pattern.encode(), stream.get_data(), re.DOTALL):
                stream.set_data(replaced(stream.get_data(), pattern, new))
                return page.replace_contents(stream)
        raise AssertionError(f"no page has {pattern}")

    edit_pdf(book, edit)


def mark(target, piece=0):
    return rf"/Target <{target.encode().hex().upper()}> /Piece {piece}>> BDC"
