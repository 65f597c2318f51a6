"""Images of every kind and name, in one book."""

import base64
import gzip
import io
import re
import shutil
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote

import pytest
from books import MYST, TestBook, text_of
from bs4 import BeautifulSoup
from finished import TEX, epub_text, epubcheck, pdftotext
from PIL import Image, ImageDraw

from proofbook.formats import EPUB, PDF
from proofbook.formats.shared.images.rasters import convert_raster

TOOLS = pytest.mark.tools(*TEX, "rsvg-convert", "pdftocairo", "epubcheck")


def picture(kind="PNG", mode="RGB", size=(60, 30), colour="teal", **options):
    image = Image.new("RGB", size, colour)
    ImageDraw.Draw(image).rectangle((0, 0, size[0] // 3, size[1] // 3), "orange")
    image.convert(mode).save(stream := io.BytesIO(), kind, **options)
    return stream.getvalue()


def svg(inside="", size='width="60" height="30"'):
    shape = '<rect width="100%" height="100%" fill="plum"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{shape}{inside}</svg>'.encode()


def turned():
    (exif := Image.Exif())[274] = 6
    return picture("JPEG", exif=exif)


def deep_grey():
    Image.new("I;16", (60, 30), 0x8000).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def moving():
    return picture("GIF", save_all=True, append_images=[Image.new("RGB", (60, 30), "red")])


KINDS = {
    "moving.gif": moving(),
    "a.webp": picture("WEBP"),
    "clear.webp": picture("WEBP", "RGBA", lossless=True),
    "a.bmp": picture("BMP"),
    "a.tiff": picture("TIFF", "CMYK"),
    "a.ico": picture("ICO", size=(32, 32)),
    "deep.png": deep_grey(),
    "palette.png": picture(mode="P", transparency=0),
    "cmyk.jpg": picture("JPEG", "CMYK"),
    "turned.jpg": turned(),
    "is-jpeg.png": picture("JPEG"),
    "is-svg.png": svg(),
    "is-png.svg": picture(),
    "LOUD.PNG": picture(),
    "bare": picture(),
    "a.svg": svg(),
    "a.svgz": gzip.compress(svg()),
    "active.svg": svg('<script>1</script><image href="LOUD.PNG" width="20" height="10"/>'),
    "loose.svg": svg('<g id="1" paint-order="stroke"/>'),
    "vast.svg": svg(size='width="30000" height="3000"'),
    "testbook.pdf": picture("PDF"),
    "wide.png": picture(size=(20000, 400)),
    "one-dpi.png": picture(size=(600, 30), dpi=(1, 1)),
}
if ".avif" in Image.registered_extensions():
    KINDS["a.avif"] = picture("AVIF")
NAMES = [
    "70%",
    "a%20b",
    "a#b",
    "a&b",
    "c d",
    "v1.2.3",
    "{a}",
    "~a^$",
    "切面",
    "🍞",
    "u\u0308",
    "it's",
]
NAMES = [f"{name}.png" for name in [*NAMES, "one/same", "two/same", "o\u0308 dir/x"]]
BAD = {"cut.png": picture(size=(600, 300))[:200], "empty.jpg": b"", "cut.svg": svg()[:70]}
BAD |= {"cut.pdf": b"%PDF-1.4 and no more"}
DATA = "data:image/webp;base64," + base64.b64encode(picture("WEBP")).decode()

PLACES = f"""\
# Places ![icon](a.webp)

## With ![gone icon](gone.png) and ![icon](70%.png)

[![linked](a.bmp)](kinds.md) {{{{ icon }}}} ![data]({DATA}) ![query](a.svg?raw=true)
![static](_static/mark.png)

| Head ![cell](a.tiff) | Other |
|---|---|
| ![cell](moving.gif) | ![gone cell](gone.png) |

```{{image}} clear.*
```

```{{figure}} tall.png
:width: 100%

A tower.
```

```{{figure}} gone.png
:alt: Lost figure
:target: https://example.org/

Its caption stays.
```
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    names = "".join(
        f"![md {n}]({quote(name)})\n\n"
        f"```{{image}} {name}\n:alt: directive {n}\n:width: 30px\n```\n\n"
        for n, name in enumerate(NAMES)
    )
    files = {name: picture(colour=(n * 16, 0, 90)) for n, name in enumerate(NAMES)} | KINDS | BAD
    files |= {
        "index.md": "# Book\n\n```{toctree}\nkinds\nnames\nbad\nplaces\n```\n",
        "kinds.md": "# Kinds\n\n" + "".join(f"{name} ![kind]({name})\n\n" for name in KINDS),
        "names.md": f"# Names\n\n{names}",
        "bad.md": "# Bad\n\n" + "".join(f"See ![no {name}]({name}) here.\n\n" for name in BAD),
        "places.md": PLACES,
        "tall.png": picture(size=(100, 20000)),
    }
    conf = MYST + (
        'myst_enable_extensions += ["substitution"]\nlatex_logo = "my logo%.webp"\n'
        'myst_substitutions = {"icon": "![substituted](a.ico)"}\nhtml_static_path = ["art"]\n'
    )
    files = {f"source/{name}": content for name, content in files.items()}
    files |= {"my logo%.webp": picture("WEBP"), "art/mark.png": picture()}
    book = TestBook(tmp_path_factory.mktemp("images"), files, conf)
    book.said = book.run("build")
    return book


def epub_of(book):
    return book.root / "build/epub/test-book-en.epub"


def on_site(book, page, language="en"):
    site = book.root / "build/html" / language
    return [(site / unquote(i["src"])).read_bytes() for i in book.page(page, language)("img")]


def in_epub(book, page):
    with zipfile.ZipFile(epub_of(book)) as epub:
        images = BeautifulSoup(epub.read(f"{page}.xhtml").decode(), "html.parser")("img")
        return [epub.read(each["src"]) for each in images]


@TOOLS
def test_only_what_is_damaged_or_missing_is_warned_of_and_at_its_line(book):
    places = re.findall(r"^source/(\S+): warning", book.said, re.MULTILINE)
    assert sorted(set(places)) == [
        *(f"bad.md:{line}" for line in (3, 5, 7, 9)),
        *(f"places.md:{line}" for line in (10, 21, 3)),
    ]


@TOOLS
def test_every_format_has_the_stand_ins(book):
    site = text_of(book.page("bad")) + text_of(book.page("places"))
    pdf = pdftotext(book.root / "build/pdf/test-book-en.pdf")
    for text in (site, pdf, epub_text(epub_of(book))):
        wanted = [*(f"See [no {name}] here." for name in BAD), "[Lost figure]", "Its caption stays"]
        assert [each for each in wanted if each not in text] == []
        assert not re.search(r"\[(kind|md|directive|icon|cell|data|static|query|linked)", text)


@TOOLS
def test_each_name_leads_to_its_own_file(book):
    wanted = [(book.root / "source" / name).read_bytes() for name in NAMES for _ in range(2)]
    assert on_site(book, "names") == in_epub(book, "names") == wanted


@TOOLS
def test_the_site_converts_only_what_a_browser_cannot_show(book):
    shown = dict(zip(KINDS, on_site(book, "kinds"), strict=True))
    changed = {name for name in KINDS if shown[name] != KINDS[name]}
    assert changed == {"a.tiff", "a.svgz", "testbook.pdf"}


@TOOLS
def test_the_pdf_has_every_image(book):
    pdf = book.root / "build/pdf/test-book-en.pdf"
    rows = subprocess.check_output(["pdfimages", "-list", pdf], text=True).splitlines()[2:]
    sizes = [tuple(map(int, row.split()[3:5])) for row in rows if row.split()[2] == "image"]
    assert {(30, 60), (20000, 400), (100, 20000), (32, 32)} <= set(sizes)
    assert len(sizes) >= len(KINDS) + 2 * len(NAMES)
    assert rows[0].split()[0] == "1"  # the logo


@TOOLS
def test_the_editions_are_valid(book):
    assert len(in_epub(book, "kinds")) == len(KINDS)
    epubcheck(epub_of(book))
    book.run("audit")


def test_pixels_keep_their_meaning():
    def converted(data, format):
        return Image.open(io.BytesIO(convert_raster(data, format).content))

    assert converted(deep_grey(), PDF).getpixel((0, 0)) == 127
    assert converted(moving(), PDF).getpixel((50, 20)) == (0, 128, 128)
    assert converted(turned(), EPUB).size == (30, 60)
    assert converted(KINDS["cmyk.jpg"], EPUB).mode == "RGB"


@pytest.mark.tools("rsvg-convert")
def test_a_converter_that_arrives_and_a_file_that_changes_are_noticed(tmp_path):
    files = {"source/index.md": "# A\n\n![A plum](a.svg)\n", "source/a.svg": svg("<script/>")}
    book = TestBook(tmp_path, files)
    said = book.run("build", "-f", "epub", env={"PATH": str(tmp_path)})
    assert "index.md:3" in said and "librsvg2-bin" in said
    assert "[A plum]" in epub_text(epub_of(book))
    book.run("build", "-f", "epub")
    first = in_epub(book, "index")
    book.edit("source/a.svg", "plum", "red")
    book.run("build", "-f", "epub")
    assert len(first) == 1 and in_epub(book, "index") != first


@pytest.fixture
def server():
    asked, over = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path == "/silent":
                over.wait()
                return
            self.send_response(404 if self.path == "/gone" else 200)
            self.end_headers()
            self.wfile.write(b"<html/>" if self.path == "/page" else picture("WEBP"))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        over.set()
        running.shutdown()


@pytest.mark.slow
def test_remote_images_are_fetched_once_or_linked(tmp_path, server):
    address, asked = server
    page = "".join(f"![The {n}]({address}/{n})\n\n" for n in ("good", "gone", "page", "silent"))
    page += f"```{{only}} latex\n![Unused]({address}/unused)\n```\n"
    page += f'\n<img src="{address}/good" alt="In HTML">\n'
    book, local = TestBook(tmp_path, {"source/index.md": f"# A\n\n{page}"}), {"no_proxy": "*"}
    book.html()
    assert asked == []
    said = book.run("build", "-f", "epub", env=local)
    assert re.findall(r"index.md:(\d+)", said) == ["5", "7", "9"]
    assert len(in_epub(book, "index")) == 2
    with zipfile.ZipFile(epub_of(book)) as epub:
        assert f'href="{address}/gone">The gone</a>' in epub.read("index.xhtml").decode()
    book.edit("source/index.md", f"{address}/silent", f"{address}/good")
    book.run("build", "-f", "epub", env=local)
    assert sorted(asked) == ["/gone", "/gone", "/good", "/page", "/silent"]


@pytest.mark.slow
def test_localized_images_are_found_by_the_folder_or_by_sphinxs_code(tmp_path):
    red, blue, plain = (picture(colour=colour) for colour in ("red", "blue", "teal"))
    files = {"source/index.md": "# A\n\n![](a.png) ![](b.png) ![](c.*) ![](图.png)\n"}
    files |= {f"source/{name}.png": plain for name in "abc图"} | {"source/c.svg": svg()}
    files |= {"source/zh_Hans/a.png": red, "source/zh_CN/a.png": blue, "source/zh_CN/b.png": blue}
    files |= {"source/zh_Hans/c.png": red}
    book = TestBook(tmp_path, files, 'figure_language_filename = "{language}/{basename}{ext}"\n')
    book.translate("index", {"A": "甲"}, "zh_Hans")
    book.html("-l", "zh_Hans")
    assert on_site(book, "index", "zh_Hans") == [red, blue, red, plain]
    shutil.copy(tmp_path / "source/zh_CN/b.png", tmp_path / "source/zh_Hans/图.png")
    book.html("-l", "zh_Hans")
    assert on_site(book, "index", "zh_Hans")[3] == blue
