project = "Dice"
language = "zh_CN"
extensions = ["proofbook"]
myst_enable_extensions = ["dollarmath"]

proofbook_source_language = "zh_CN"
proofbook_copyright_text = "可以自由复制。"
proofbook_isbn = {"de": "978-0-306-40615-7"}
proofbook_english_numbers = False
proofbook_run_examples = True
proofbook_model_translated = ["de"]
proofbook_source_urls = {"python": "https://example.org/{version}/{path}#L{line}"}
