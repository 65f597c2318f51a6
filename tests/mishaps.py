"""What can befall a build: a signal, a full disk, and damage to its cache."""

import io
import random
import shutil

from PIL import Image

#: For conf.py. `MISHAP="kill 7"` kills the build at a worker's seventh change to a file, and
#: `MISHAP="kill 7 x"` counts only paths with x in them. `MISHAP="full 900"` caps a file's size.
MISHAPS = """
def _arm(kind="", amount=0, within=""):
    import multiprocessing, os, resource, signal, sys, time
    left = [int(amount)]
    changes = {"os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir"}

    def count(event, arguments):
        if event in changes or (event == "open" and arguments[2] & os.O_WRONLY):
            left[0] -= (counts := within in str(arguments))
            if counts and not left[0]:
                build = multiprocessing.parent_process().pid
                os.kill(build, signal.SIGKILL if kind == "kill" else signal.SIGINT)
                os.kill(os.getpid(), signal.SIGKILL) if kind == "kill" else time.sleep(30)

    if kind == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(amount), int(amount)))
    elif kind and type(tags).__module__.startswith("sphinx") and not hasattr(sys, "armed"):
        sys.armed = sys.addaudithook(count)

_arm(*__import__("os").environ.get("MISHAP", "").split())
"""
DAMAGES = ("emptied", "cut", "garbage", "one byte", "other kind", "gone", "stale")


def damage(path, how, older=None):
    """Of a folder, only its kind and its being there can be changed."""
    if path.is_dir():
        if how in {"other kind", "gone"}:
            shutil.rmtree(path)
        if how == "other kind":
            path.write_bytes(b"")
    elif not path.is_file():  # its folder has gone
        return
    elif how in {"other kind", "gone"}:
        path.unlink()
        if how == "other kind":
            (path / "inside").mkdir(parents=True)
    elif how == "stale":
        if older.is_file():
            shutil.copy2(older, path)
    else:
        data = path.read_bytes()
        half = len(data) // 2
        garbage, changed = random.Random(1).randbytes(len(data)), data.replace(b"e", b"a", 1)
        path.write_bytes({"emptied": b"", "cut": data[:half], "garbage": garbage}.get(how, changed))


def outputs(book):
    files = (
        path for kind in ("html", "epub", "pdf") for path in book.root.glob(f"build/{kind}/**/*")
    )
    return {path.relative_to(book.root): path.read_bytes() for path in files if path.is_file()}


def picture(grey):
    Image.new("L", (8, 8), grey).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()
