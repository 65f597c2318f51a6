import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "_ext"))

project = "Sums, Measured"
author = "An Author"
extensions = ["proofbook", "motto"]
locale_dirs = [str(HERE / "locale")]

proofbook_proofs_dir = "experiments"
proofbook_python = "python3"
proofbook_subtitle = "A book of one sum"
proofbook_chapter_label = "Part {number}"
proofbook_first_chapter = 0
proofbook_accent = "#7c3aed"
proofbook_cover = "cover"
proofbook_words = ["Count twice."]
proofbook_model_translated = ["zh_CN"]
proofbook_repository = "https://example.org/sums/{path}#L{line}"
proofbook_keep_going = False
