import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "source" / "_ext"))

project = "PyTorch, Measured"
author = "The proofbook project"

extensions = ["proofbook", "depth_meter", "english_terms"]
myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 3

# Absolute, because Sphinx and sphinx-intl resolve a relative path from different folders.
locale_dirs = [str(HERE / "locale")]

proofbook_subtitle = "One small program, from Python down to the chip"
proofbook_chapter_label = "Part {number}"
proofbook_first_chapter = 0
proofbook_accent = "#c2410c"
proofbook_model_translated = ["zh_CN", "ja", "es"]
proofbook_cover = "cover"

PYTORCH = "https://github.com/pytorch/pytorch/blob/v{version}/"
FOLDERS = {  # where the repository keeps what the wheel has moved
    "torch": "",
    "torchgen": "",
    "torch/include/": "",
    "torch/include/ATen/": "aten/src/ATen/",
    "torchgen/packaged/ATen/": "aten/src/ATen/",
    "torchgen/packaged/autograd/": "tools/autograd/",
}
GENERATED = ["torch/include/ATen/ops/", "torch/include/torch/csrc/autograd/generated/"]
proofbook_source_urls = {
    **{ours: PYTORCH + theirs + "{path}#L{line}" for ours, theirs in FOLDERS.items()},
    **dict.fromkeys(GENERATED, ""),
}

latex_additional_files = ["source/_ext/depthmeter.sty"]
latex_elements = {"preamble": r"\usepackage{depthmeter}"}

html_static_path = ["source/_static"]
html_css_files = ["depth-meter.css"]
html_use_index = False  # the glossary and the search do its work
proofbook_translate_comments = True
proofbook_translate_output = True
