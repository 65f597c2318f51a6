"""Types each query of search_queries.tsv into the built book's search, and counts the hits.

    python benchmarks/search.py [build/html]

A hit has one of the query's answers among the first three results. A glossary entry is no answer.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

QUERIES = Path(__file__).with_name("search_queries.tsv")
PLACES = "links => links.map(link => link.pathname.split('/').pop().slice(0, -5) + link.hash)"


def measure(site: Path) -> None:
    lines = QUERIES.read_text("utf-8").splitlines()
    asked, first, hits = Counter[str](), Counter[str](), Counter[str]()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for line in (line for line in lines if not line.startswith("#")):
            name, language, kind, query, answers = line.split("\t")
            address = (site / language / "search.html").resolve().as_uri()
            if not page.url.startswith(address):
                page.goto(address)
            page.fill("#search-page input", query)
            found = page.eval_on_selector_all("ul.search a", PLACES)[:3]
            right = [place in answers.split() for place in found]
            asked[name] += 1
            first[name] += any(right[:1])
            hits[name] += any(right)
            if not any(right):
                print(f"missed ({name}, {kind}) {query}: {' '.join(found) or 'nothing'}")
    for name, count in asked.items():
        print(f"{name}: {hits[name]} of {count} in the first three, {first[name]} first")


if __name__ == "__main__":
    measure(Path(sys.argv[1] if len(sys.argv) > 1 else "build/html"))
