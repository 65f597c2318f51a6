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
