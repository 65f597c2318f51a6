// Which sections answer a query: BM25, with what tells a section that teaches from one that mentions.
// By kind of block: what one use counts, and the most that all of them can. No number of uses in
// output or in a folded script counts as much as one in prose.
const USES = {
  p: [1, Infinity],
  c: [0.5, 2],
  f: [0.3, 0.6],
  i: [0.3, 0.6],
  o: [0.2, 0.35],
  s: [0.08, 0.2],
  a: [0.04, 0.08],
};
const SATURATION = 1.6;
// Beyond the first few, a section that lacks some of the words needs this much of the best score.
const [FEW, WEAKEST] = [8, 0.2];

// By section: how often the need is met in each kind of block, and in which blocks.
function usesOf(book, { patterns }) {
  return book.remember(`uses ${JSON.stringify(patterns)}`, () => {
    const found = new Map();
    for (const pattern of patterns) {
      for (const [block, count] of book.hits(pattern)) {
        if (!found.has(block.section)) found.set(block.section, { kinds: {}, blocks: new Set() });
        const { kinds, blocks } = found.get(block.section);
        kinds[block.kind] = (kinds[block.kind] ?? 0) + count * pattern.weight;
        if (isShown(block.kind)) blocks.add(block);
      }
    }
    return found;
  });
}

function strength(book, section, { kinds, blocks }, queryLength) {
  const has = (kind) => Math.min(1, kinds[kind] ?? 0);
  let times = 0;
  for (const kind in kinds) if (USES[kind]) times += Math.min(USES[kind][1], USES[kind][0] * kinds[kind]);
  const length = Math.min(1.6, 0.65 + (0.35 * section.length) / book.usualLength);
  const heading = Math.max(has(HEADING), 0.7 * has(ANCHOR));
  return (
    times / (times + SATURATION * length) +
    heading *
      (0.35 + (section.isTop ? 0.5 : 0.3) * Math.min(1, queryLength / (section.subject.length || 1))) +
    0.15 * has(STRESSED) +
    0.1 * section.opening.some((block) => blocks.has(block)) +
    0.15 * has(TITLE)
  );
}

// A book explains a thing before it builds on it.
function firstToDwell(uses) {
  const times = ({ kinds }) => (kinds.p ?? 0) + (kinds.c ?? 0) / 2;
  const most = [...uses.values()].reduce((most, use) => Math.max(most, times(use)), 0);
  const dwelling = [...uses]
    .filter(([, use]) => times(use) >= Math.max(2.5, most / 2))
    .map(([section]) => section);
  return dwelling.sort((one, other) => one.blocks[0].start - other.blocks[0].start)[0];
}

// The section that teaches a term says what its definition says, in nearly the same words.
function favourLike(book, definition, found) {
  const text = fold(
    definition.blocks
      .slice(1)
      .map(({ source }) => source)
      .join(" "),
  ).slice(0, 300);
  const pairs = (run) => Array.from(run.slice(1), (none, at) => run.slice(at, at + 2));
  const tokens = (text.match(TOKENS) ?? []).flatMap((token) =>
    UNSPACED.test(token) ? pairs(token) : [token],
  );
  const words = unique(tokens.filter((token) => !SMALL.has(token)).map((token) => token.slice(0, 5)));
  const best = [...found.values()].sort((one, other) => other.score - one.score).slice(0, 20);
  const prose = ({ blocks }) =>
    [...blocks.keys()]
      .filter(({ kind }) => kind === "p")
      .map(({ start, end }) => book.text.slice(start, end));
  const all = best.flatMap(prose);
  const weights = words.map((word) =>
    Math.log((all.length + 1) / (all.filter((each) => each.includes(word)).length + 0.5)),
  );
  const shared = (paragraph) => sum(weights.filter((weight, at) => paragraph.includes(words[at])));
  for (const result of best)
    result.score *= 1 + Math.max(0, ...prose(result).map(shared)) / (sum(weights) || 1);
}

// A reader who lacks the term describes it, as its definition does. Then the term is looked for too.
function termDescribed(book, found) {
  const entries = [...found.values()].filter(({ section, share }) => section.names && share > 0.65);
  const [best, next] = entries.sort((one, other) => other.score - one.score);
  if (!best || best.words < 2 || best.score < 1.2 * (next?.score ?? 0)) return null;
  return {
    weight: 0.8,
    patterns: best.section.names.map((name) => ({ source: nameSource(book, name), weight: 1, quiet: true })),
  };
}

function score(book, { needs, length }) {
  const found = new Map();
  let [wanted, wordCount] = [0, 0];
  for (const need of needs) {
    const uses = usesOf(book, need);
    const holders = [...uses.values()].filter(({ kinds }) => kinds.p || kinds.h || kinds.c);
    if (!uses.size) continue;
    // A word that a book is about comes several times where it comes at all. Others are only rare.
    const clustering =
      sum(holders.map(({ kinds }) => (kinds.p ?? 0) + 2 * (kinds.h ?? 0))) / (holders.length || 1);
    const rarity = Math.log(1 + book.sections.length / (holders.length + 2));
    const weight = need.weight * rarity * Math.min(1, 0.4 + 0.3 * Math.max(1, clustering));
    const introducing = firstToDwell(uses);
    if (need.isWord) [wanted, wordCount] = [wanted + weight, wordCount + 1];
    for (const [section, use] of uses) {
      if (!found.has(section))
        found.set(section, { section, score: 0, covered: 0, words: 0, blocks: new Map() });
      const result = found.get(section);
      result.score += weight * (strength(book, section, use, length) + 0.15 * (section === introducing));
      for (const block of use.blocks)
        result.blocks.set(block, (result.blocks.get(block) ?? 0) + weight * (need.isWord || 0.5));
      if (!need.isWord) continue;
      const { p, h, c, n, t } = use.kinds;
      result.covered += weight * (p || h || c ? 1 : n || t ? 0.7 : 0.5);
      result.dwells = result.dwells || h || (p ?? 0) + (c ?? 0) > 1.5;
      result.words += use.blocks.size > 0;
    }
  }
  for (const result of found.values()) {
    const { section, covered, blocks } = result;
    // The words are together in one paragraph.
    let together = 0;
    blocks.forEach(
      (weight, { kind }) => (together = Math.max(together, kind === "p" || kind === HEADING ? weight : 0)),
    );
    result.share = covered / (wanted || 1);
    result.score *= (0.25 + result.share) * (1 + 0.4 * Math.min(1, together / (wanted || 1)));
    if (section.names) result.score *= 0.5;
    else if (section.recurs && !blocks.has(section.blocks[0])) result.score *= 0.6;
    result.hasAll = result.words === wordCount;
  }
  return new Map([...found].filter(([, { words, score }]) => words || (wordCount > 1 && score)));
}

// The sections that hold a run of characters, and how much it counts in each.
function holding(book, pattern) {
  const found = new Map();
  for (const [section, use] of usesOf(book, { patterns: [{ ...pattern, weight: 1 }] })) {
    if (use.blocks.size)
      found.set(section, { strength: strength(book, section, use, 0), blocks: use.blocks });
  }
  return found;
}

// As whole words if the book has it so, and else wherever it stands.
function literally(book, run) {
  const whole = { source: escape(run) };
  return [...book.hits(whole).keys()].some(({ kind }) => isShown(kind))
    ? whole
    : { ...whole, anywhere: true };
}

function attempt(book, typed, meant) {
  const query = plan(book, meant);
  let found = score(book, query);
  const term = !query.definition && termDescribed(book, found);
  if (term) found = score(book, { ...query, needs: [...query.needs, term] });
  if (query.definition) favourLike(book, query.definition, found);
  const entry = (section) => {
    if (!found.has(section)) found.set(section, { section, score: 0, blocks: new Map() });
    return found.get(section);
  };
  let patterns = query.needs.flatMap((need) => need.patterns).filter(({ quiet }) => !quiet);
  if (query.numbered.patterns.length) patterns = query.numbered.patterns;

  // What was typed, just as it was, is always found.
  const quotes = [...typed.matchAll(QUOTED)].map(([, inner]) => fold(inner)).filter(Boolean);
  const isQuote = quotes.length === 1 && !typed.replace(QUOTED, "").trim();
  const run = isQuote ? quotes[0] : fold(typed);
  const exact = literally(book, run);
  const isPlainWord = !exact.anywhere && /^[\p{L}\p{N}]+$/u.test(run) && !UNSPACED.test(run);
  const isSentence = query.isLong || /[^\p{L}\p{N} _.-]/u.test(run);
  const top = Math.max(0, ...[...found.values()].map((result) => result.score));
  for (const [section, { strength, blocks }] of holding(book, { ...exact, anywhere: true })) {
    const result = Object.assign(entry(section), { hasRun: true });
    result.score += strength * (isSentence ? top + 1 : 0.001);
    for (const block of blocks)
      result.blocks.set(block, (result.blocks.get(block) ?? 0) + (isPlainWord ? 0.001 : 10));
  }
  for (const [section, precedence] of query.numbered.sections)
    entry(section).score += 10 * precedence * (top + 1);
  // Part of a word is marked only if it means nothing else.
  if (isQuote) patterns = [exact];
  else if (!exact.anywhere || isSentence || !top) patterns = [...patterns, exact];

  const required = quotes.map((quote) => holding(book, literally(book, quote)));
  const ranked = [...found.values()].sort((one, other) => other.score - one.score);
  const results = ranked.filter(({ section, score, hasAll, hasRun }, at) =>
    quotes.length
      ? hasRun || required.every((each) => each.has(section))
      : hasRun || hasAll || score > top * (at < FEW ? WEAKEST / 4 : WEAKEST),
  );
  if (!isQuote) patterns.push(...quotes.map((quote) => literally(book, quote)));
  placeDefinition(results, query.definition);
  const lacking = query.numbered.sections.size || results.some(({ hasRun }) => hasRun) ? [] : query.lacking;
  return { results, patterns, run, lacking, meant: fold(meant) === fold(typed) ? "" : meant };
}

// The glossary's entry for the query comes next to the section that teaches it, or first if none does.
function placeDefinition(results, entry) {
  const at = results.findIndex(({ section }) => section === entry);
  if (at < 0) return;
  const [definition] = results.splice(at, 1);
  const first = results.findIndex(({ section }) => !section.names);
  const teaches = results[first]?.dwells;
  results.unshift(...(teaches ? results.splice(first, 1) : []), definition);
}

function search(book, query) {
  const typed = query.normalize("NFC").slice(0, 400).trim();
  if (!fold(typed)) return { results: [], patterns: [], lacking: [], isEmpty: true };
  const plain = typed.slice(0, 160).normalize("NFKC").toLowerCase();
  if (typed.search(QUOTED) >= 0) {
    const quoted = attempt(book, typed, plain);
    if (quoted.results.length || !typed.replace(QUOTED, "").trim()) return { ...quoted, meant: "" };
    const loose = search(book, typed.replace(QUOTED, " $1 "));
    return { ...loose, meant: loose.meant || fold(typed.replace(QUOTED, " $1 ")) };
  }
  const isThere =
    book.count(fold(typed)) > 0 && (typed.length > 4 || UNSPACED.test(typed) || !spelledOut(book, plain));
  let found;
  for (const isBold of [false, true]) {
    const meant = isThere ? plain : corrected(book, plain, isBold);
    found = attempt(book, typed, meant);
    if (fold(meant) === fold(plain)) found.meant = "";
    if (found.results.length) break;
  }
  return found;
}
