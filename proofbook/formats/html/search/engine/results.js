// What a result shows, and where it leads.
const [BEFORE, LENGTH, MOST_MARKS, MOST_PLACES] = [40, 170, 12, 8];

function marked(tag, source, patterns) {
  const element = document.createElement(tag);
  let reached = 0;
  for (const [start, end] of spans(trace(source), patterns)) {
    const mark = document.createElement("mark");
    mark.textContent = source.slice(start, end);
    element.append(source.slice(reached, start), mark);
    reached = end;
  }
  element.append(source.slice(reached));
  return element;
}

// The block that has most of the query, prose if any does, from a little before its best part.
function snippet({ section, blocks }, { patterns, run }) {
  const worth = (block) =>
    ((blocks.get(block) ?? 0) + 1e-6) * { p: 1, f: 0.6, c: 0.5, o: 0.4, i: 0.35, s: 0.3, a: 0.1 }[block.kind];
  const body = section.blocks.filter(({ kind }) => kind !== HEADING);
  const best = body.reduce((one, other) => (worth(other) > worth(one) ? other : one), body[0]);
  if (!best) return "";
  const traced = trace(best.source);
  let hits = spans(traced, patterns);
  if (!hits.length) hits = spans(traced, [{ source: escape(run), anywhere: true }]);
  const scale = UNSPACED.test(best.source) ? 0.55 : 1;
  const [before, length] = [Math.round(BEFORE * scale), Math.round(LENGTH * scale)];
  const shown = ([from]) => hits.filter(([start, end]) => start >= from && end < from + length - before);
  const variety = (hit) => unique(shown(hit).map((span) => fold(best.source.slice(...span)))).join("").length;
  const [hit, hitEnd] = hits
    .slice(0, 30)
    .reduce((one, other) => (variety(other) > variety(one) ? other : one), hits[0] ?? [0, 0]);
  const following = body
    .slice(body.indexOf(best) + 1, body.indexOf(best) + 3)
    .filter(({ kind }) => kind === best.kind);
  const text = [best, ...following].map(({ source }) => source).join(" ");
  const start = Math.max(0, hit - before);
  const end = Math.max(start + length, hitEnd);
  // Half a word, or half a character, is left off at either end.
  const head = text.slice(start, hit).replace(start ? /^(\S{0,15}\s|[\udc00-\udfff])/ : "", "");
  const tail = text.slice(hitEnd, end).replace(end < text.length ? /(\s\S{0,15}|[\ud800-\udbff])$/ : "", "");
  return (start ? "…" : "") + head + text.slice(hit, hitEnd) + tail + (end < text.length ? "…" : "");
}

// It names the very words that were met, so that the page can mark them without the index.
function addressOf(book, { section }, { patterns }) {
  const [first, last] = [section.blocks[0], section.blocks[section.blocks.length - 1]];
  const text = book.text.slice(first.start, last.end);
  const met = new Set();
  for (const pattern of patterns) {
    eachMatch(text, pattern, (start, end) => {
      met.add(pattern.anywhere ? `"${text.slice(start, end)}"` : text.slice(start, end));
    });
  }
  const longest = [...met].sort((one, other) => other.length - one.length);
  const chosen = unique([...longest.slice(0, 2), ...met]).slice(0, MOST_MARKS);
  const find = chosen.length ? `?${new URLSearchParams(chosen.map((words) => ["find", words]))}` : "";
  return `${section.page.address || "./"}${find}#${section.anchor}`;
}

function summaryOf({ results, meant, lacking, isEmpty }) {
  if (!results.length) return isEmpty ? [] : [_("Nothing found.")];
  const filled = (phrase, value) => phrase.replace(/\{\w+\}/, () => value);
  return [
    meant && filled(_("Showing results for “{query}”"), meant),
    lacking.length && filled(_("Not in this book: {words}"), lacking.join(", ")),
    filled(_("Sections found: {count}"), results.length),
  ].filter(Boolean);
}

let book, reading;

// In a very long book a search would hold up the next key, so it waits for a pause in the typing.
const pause = () => (book.text.length > 1.5e6 ? 150 : 0);

// Reads the index for at most so long, and says whether it is all read.
function prepare(milliseconds = Infinity) {
  book = book ?? new Book();
  reading = reading ?? book.read(window.proofbookPages, window.proofbookNames);
  for (const start = performance.now(); performance.now() - start < milliseconds;) {
    if (reading.next().done) return true;
  }
  return false;
}

// A section has the same place in every language.
const placeOf = ({ page, anchor }) => `${page.address}#${anchor}`;

// What a query found in the language that it was typed in is what it means here too.
function withPlaces(found, places) {
  const sections = unique(places).flatMap((place) => book.sections.find((each) => placeOf(each) === place) ?? []);
  if (!sections.length) return found;
  const own = found.meant ? [] : found.results; // a foreign word is no slip
  const first = sections.map(
    (section) => own.find((each) => each.section === section) ?? { section, blocks: new Map() },
  );
  const patterns = found.meant ? [] : found.patterns;
  return { run: found.run, patterns, lacking: [], results: unique([...first, ...own]) };
}

// Each result is made only when it is to be shown. The `places` come first.
function find(query, places = []) {
  const found = withPlaces(search(book, query), places);
  const show = (result) => {
    const { heading, page } = result.section;
    return {
      address: addressOf(book, result, found),
      heading: marked("span", heading, found.patterns),
      page: heading.endsWith(page.title) ? "" : page.title,
      context: marked("span", snippet(result, found), found.patterns),
    };
  };
  return {
    summary: summaryOf(found).join(" · "),
    places: found.results.slice(0, MOST_PLACES).map(({ section }) => placeOf(section)),
    results: found.results.map((result) => () => show(result)),
  };
}

window.proofbookSearch = { prepare, pause, find };
