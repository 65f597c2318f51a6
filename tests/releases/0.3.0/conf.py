project = "The Shop"
extensions = ["proofbook"]

proofbook_translate_comments = True
proofbook_translate_output = True
proofbook_translate_svg = True
proofbook_model_translated = ["zh_CN"]
suppress_warnings = ["proofbook.spacing.zh_CN"]
