// Marks what a search found, and shows the best of it. Each `find` in the address is some words,
// or in quotation marks any run of characters.
const BLOCK = "p, pre, li, dt, dd, td, th, h1, h2, h3, h4, h5, h6, summary, caption, div";

// The text of the addressed section, with the node that each piece of it is in.
function readPlace() {
  const { UNSEEN } = window.proofbookText;
  const elements = [addressed() ?? main];
  for (let last; (last = elements[elements.length - 1]).matches("dt") && last.nextElementSibling;) {
    elements.push(last.nextElementSibling);
  }
  const pieces = [];
  let source = "";
  for (const element of elements) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node; (node = walker.nextNode());) {
      if (node.nodeName === "BR") source += " ";
      if (node.nodeType !== Node.TEXT_NODE || node.parentElement.closest(UNSEEN)) continue;
      const block = node.parentElement.closest(BLOCK);
      if (block !== pieces[pieces.length - 1]?.block) source += " ";
      pieces.push({ node, block, start: source.length });
      source += node.data;
    }
  }
  return { source, pieces, place: elements[0] };
}

// The paragraph with most of the words; the section's own before its subsections', and prose first.
function bestOf(hits, place) {
  const words = new Map();
  for (const { block, text } of hits) words.set(block, (words.get(block) ?? new Set()).add(text));
  const worth = ({ block, parts: [{ node }] }) =>
    [...words.get(block)].join("").length *
    (block.closest("details:not([open]), .depth-meter") ? 0.2 : block.matches("pre") ? 0.5 : 1) *
    (node.parentElement.closest(".caption-number") ? 2 : 1) *
    (block.closest("section") === place.closest("section") ? 1 : 0.05);
  return hits.reduce((one, other) => (worth(other) > worth(one) ? other : one));
}

function rangeOf(parts) {
  const [range, last] = [new Range(), parts[parts.length - 1]];
  range.setStart(parts[0].node, parts[0].from);
  range.setEnd(last.node, last.to);
  return range;
}

function showFound(wanted) {
  const { fold, trace, escape, spans } = window.proofbookText;
  const { source, pieces, place } = readPlace();
  const patterns = wanted.map((words) => {
    const run = /^"(.+)"$/.exec(words)?.[1];
    return { source: escape(fold(run ?? words)), anywhere: Boolean(run) };
  });
  let at = 0;
  const hits = spans(trace(source), patterns).map(([start, end]) => {
    while (pieces[at + 1]?.start <= start) at++;
    const parts = [];
    for (let next = at; pieces[next]?.start < end; next++) {
      const { node, start: offset } = pieces[next];
      parts.push({
        node,
        from: Math.min(node.length, Math.max(0, start - offset)),
        to: Math.min(node.length, end - offset),
      });
    }
    return { parts, block: pieces[at].block, text: fold(source.slice(start, end)) };
  });
  if (!hits.length) return;
  const best = bestOf(hits, place);
  let target = rangeOf(best.parts);
  if (window.CSS?.highlights) {
    CSS.highlights.set("found", new Highlight(...hits.map(({ parts }) => rangeOf(parts))));
  } else {
    // From the end, so that no mark moves the text of the next.
    for (const part of hits.flatMap(({ parts }) => parts).reverse()) {
      if (
        !(part.node.parentElement instanceof HTMLElement) ||
        !part.node.data.slice(part.from, part.to).trim()
      )
        continue;
      const mark = make("mark", { className: "found" });
      rangeOf([part]).surroundContents(mark);
      if (part === best.parts[0]) target = mark;
    }
  }
  // After Back or a reload, the reader has a place of their own.
  const arrival =
    performance.getEntriesByType("navigation")[0]?.type ??
    (performance.navigation?.type ? "again" : "navigate");
  if (arrival !== "navigate" || new URLSearchParams(location.search).has("at")) return;
  for (let folder = best.block; (folder = folder.closest("details:not([open])"));) folder.open = true;
  addEventListener("load", async () => {
    await document.fonts?.ready; // they change the length of the lines above it
    await new Promise(requestAnimationFrame);
    const { top, bottom } = target.getBoundingClientRect();
    const isOut = bottom > innerHeight * 0.8 || top < 0;
    if (isOut) scrollBy({ top: bottom - innerHeight / 2, behavior: "instant" });
  });
}

const wanted = new URLSearchParams(location.search).getAll("find").filter(Boolean);
// The window hears it after every other part has run. One that moved text would undo the marks.
if (wanted.length) addEventListener("DOMContentLoaded", () => showFound(wanted));
