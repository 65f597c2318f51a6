// From what was typed to its results: mended if need be, ranked, and never without the text itself.
const LONGEST = 160; // characters that are cut into words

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
  if (term) raiseTeacher(book, term, found);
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

// Of a long text, such as a pasted traceback, the stretch that the book has most of.
function gistOf(book, typed) {
  const text = fold(typed.slice(-3000));
  const STEP = 4;
  const runs = [];
  for (let start = 0; start < text.length; start += STEP) {
    const end = start + (UNSPACED.test(text[start]) ? 5 : 16);
    if (end <= text.length && book.text.includes(text.slice(start, end))) runs.push({ start, end });
  }
  const stretches = runs.map((first, at) =>
    runs.slice(at, at + LONGEST / STEP).filter(({ end }) => end <= first.start + LONGEST - 40),
  );
  const best = stretches.reduce((one, other) => (other.length > one.length ? other : one), []);
  if (!best.length) return text.slice(0, LONGEST);
  const [{ start }, { end }] = [best[0], best[best.length - 1]];
  const [head] = /[a-z]{0,20}$/.exec(text.slice(Math.max(0, start - 20), start));
  const [tail] = /^[a-z]{0,20}/.exec(text.slice(end));
  return (head + text.slice(start, end) + tail).trim();
}

function search(book, query) {
  const whole = query.normalize("NFC").trim();
  if (whole.length > LONGEST && !book.count(fold(whole.slice(0, 400)))) {
    const gist = gistOf(book, whole);
    const found = search(book, gist.slice(0, LONGEST).replace(/["「」『』«»„]/g, " "));
    return { ...found, meant: found.meant || gist };
  }
  const typed = withoutHalfSyllable(book, whole.slice(0, 400).trim());
  if (!fold(typed)) return { results: [], patterns: [], lacking: [], isEmpty: true };
  const plain = withFigures(typed.slice(0, LONGEST).normalize("NFKC").toLowerCase());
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
