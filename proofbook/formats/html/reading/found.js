// Marks what was searched for, and opens whatever folds the first hit away.
function showFound(query) {
  const { fold, parse, spans } = window.proofbookText;
  const place = addressed() ?? main;
  const pieces = [];
  let source = "";
  for (const element of place.matches("dt") ? [place, place.nextElementSibling] : [place]) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      pieces.push({ node: walker.currentNode, start: source.length });
      source += walker.currentNode.data;
    }
  }
  const [text, { phrase, words }] = [fold(source), parse(query)];
  const ranges = spans(text, text.text.includes(phrase) ? [phrase] : words).map(([start, end]) => {
    const first = pieces.findLast((piece) => piece.start <= start);
    const last = pieces.findLast((piece) => piece.start < end);
    const range = new Range();
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  });
  if (!ranges.length) return;
  CSS.highlights?.set("found", new Highlight(...ranges));
  const hit = ranges[0].startContainer.parentElement;
  hit.closest("details")?.setAttribute("open", "");
  addEventListener("load", () =>
    requestAnimationFrame(() => {
      const { bottom } = ranges[0].getBoundingClientRect();
      if (bottom > innerHeight * 0.8) scrollBy({ top: bottom - innerHeight / 2, behavior: "instant" });
    }),
  );
}

const query = new URLSearchParams(location.search).get("find");
if (query) showFound(query);
