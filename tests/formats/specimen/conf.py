project = "Bread"
author = "The proofbook project"
copyright = "2026, The proofbook project"

extensions = ["proofbook"]
myst_enable_extensions = ["colon_fence", "deflist", "dollarmath"]
gettext_compact = "bread"

proofbook_subtitle = "Flour and water"
proofbook_cover = "weights"
proofbook_isbn = "978-0-306-40615-7"
proofbook_model_translated = [
    *("ar", "bn", "fa", "he", "hi", "ko"),
    *("ru", "sr_Latn", "ta", "th", "zh_CN"),
]
