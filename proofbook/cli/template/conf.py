from pathlib import Path

project = "My Book"
extensions = ["proofbook"]
myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
myst_heading_anchors = 3

# Absolute, because Sphinx and sphinx-intl resolve a relative path from different folders.
locale_dirs = [str(Path(__file__).resolve().parent / "locale")]
# Readers of these editions are told so. Take a language out once people have translated it.
proofbook_model_translated = ["zh_CN"]
# The address at which build/html will be published. It gives canonical links, a sitemap and cards.
# html_baseurl = ""
