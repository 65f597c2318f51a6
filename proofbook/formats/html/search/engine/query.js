// A query becomes *needs*: its words, its pairs of words and its names. Each has a weight, and the
// patterns that meet it. A `quiet` pattern counts, but is not marked.
const GAP = "[ _.:/'()-]{0,3}";
const QUOTED = /["“”「『«„]([^"“”「」『』«»„]+)["“”」』»]/g;
const TOKENS = new RegExp(
  [
    `(?:(?=${UNSPACED.source})[\\p{L}\\p{M}])+`,
    "\\d+(?:[.,]\\d+)+|\\d+(?![a-z\\d])",
    // With the end of "isn't", C++ or C#.
    `(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+(?:['’]\\p{Ll}{1,2}(?!\\p{L}))?(?:\\+\\+|#)?`,
  ].join("|"),
  "gu",
);
const MOST_WORDS = 24;
const anyOf = (words) =>
  `(?:${[...words]
    .sort((one, other) => other.length - one.length)
    .map(escape)
    .join("|")})`;

// The patterns for one word, its own forms first. There are none if the book has nothing like it.
function patternsOf(book, typed, isLast) {
  const word = fold(typed);
  if (/^[\d.,]+$/.test(word)) return [{ source: numberSource(word), weight: 1 }];
  if (UNSPACED.test(word) || /[+#']/.test(word)) {
    const core = word.length > 3 ? word.replace(/ー$/, "") : word;
    return book.count(core) ? [{ source: escape(core) + (core === word ? "" : "ー?"), weight: 1 }] : [];
  }
  const forms = book.formsOf(typed);
  const patterns = forms.length ? [{ source: anyOf(forms), weight: 0.7 }] : [];
  if (forms[0] === word && forms.length > 1)
    patterns.push({ source: escape(word), weight: 0.3, within: [patterns[0]] });
  else if (forms.length) patterns[0].weight = 1;
  for (const [head, tail] of halvesOf(book, word)) {
    const apart = { source: `${escape(head)}[ _-]${anyOf(book.formsOf(tail))}`, weight: 1 };
    if ([..." _-"].some((gap) => book.count(head + gap + tail.slice(0, 3))) && book.hits(apart).size)
      patterns.push(apart);
  }
  const quiet = patterns.length > 0;
  if (book.parts.has(word))
    patterns.push({ source: anyOf(unique(book.parts.get(word))), weight: quiet ? 0.3 : 0.8, quiet });
  const isStart = quiet ? isLast && isHalfTyped(book, word, forms) : isLast || word.length > 2;
  const longer = isStart ? book.startingWith(word).filter((each) => !forms.includes(each)) : [];
  if (longer.length) patterns.push({ source: anyOf(longer.slice(0, 40)), weight: 0.8 });
  return patterns;
}

// "str" and "auto" are words of a book on programming, but far more often the start of others.
function isHalfTyped(book, word, forms) {
  const inProse = (words) =>
    sum([...book.hits({ source: anyOf(words) })].map(([{ kind }, count]) => (kind === PROSE ? count : 0)));
  const longer = book.startingWith(word).filter((each) => !forms.includes(each));
  const own = forms.length ? inProse(forms) : 0;
  return word.length > 1 && longer.length > 0 && own < 5 && inProse(longer.slice(0, 40)) > 20 * (own + 1);
}

function wordsOf(book, typed) {
  const words = [];
  let reached = 0;
  for (const { 0: whole, index } of typed.matchAll(TOKENS)) {
    const token = SMALL.has(fold(whole)) ? whole : whole.replace(/['’]s$|^\p{L}['’]/u, "");
    const isJoined = words.length > 0 && /^[_.:/-]+$/.test(typed.slice(reached, index));
    reached = index + whole.length;
    const pieces = UNSPACED.test(token) ? piecesOf(book, fold(token)) : [token];
    for (const [at, piece] of pieces.entries()) {
      const text = fold(piece);
      const isSmall = SMALL.has(text) || (text.length < 3 && HIRAGANA.test(text));
      if (text) words.push({ typed: piece, text, isSmall, isJoined: isJoined && !at, goesOn: at > 0 });
    }
  }
  // Small words count if there are no others.
  if (words.every(({ isSmall }) => isSmall)) words.forEach((word) => (word.isSmall = false));
  for (const word of words.slice(0, MOST_WORDS)) {
    word.patterns = word.own = word.isSmall
      ? []
      : patternsOf(book, word.typed, word === words[words.length - 1]);
    word.source = word.patterns.length
      ? `(?:${word.patterns.map(({ source }) => source).join("|")})`
      : escape(word.text);
    word.weight = word.text.length > 1 || book.names.has(word.text) ? 1 : 0.45;
    if (HIRAGANA.test(word.text)) word.weight = 0.3;
  }
  return words.slice(0, MOST_WORDS);
}

// The pattern for words that stand in this order, with nothing between them but a gap.
function inARow(book, run, gap = GAP) {
  const size = (word) => sum(word.own.map((pattern) => book.hits(pattern).size));
  const [rarest] = run.filter(({ isSmall }) => !isSmall).sort((one, other) => size(one) - size(other));
  return { source: run.map(({ source }) => source).join(gap), weight: 1, within: rarest?.own };
}

// Each word of a name is then met by the thing's other names too.
function nameNeeds(book, { run, others }) {
  const patterns = others.map((name) => ({
    source: nameSource(book, name),
    weight: name.length > 1 ? 0.8 : 0.4,
  }));
  const met = patterns.filter((pattern) => book.hits(pattern).size);
  const whole = run.length > 1 ? [inARow(book, run), ...met] : met;
  for (const word of run) {
    // Half of a name is seldom about the same thing.
    const alone = word.own.map((each) => ({ ...each, weight: each.weight / (run.length > 1 ? 4 : 1) }));
    Object.assign(word, { name: run, weight: 1.2 / Math.sqrt(run.length), patterns: [...alone, ...whole] });
  }
  return run.length > 1 ? [{ weight: 1, patterns: whole }] : [];
}

function wordNeeds({ text, weight, patterns }, isAlone) {
  // A lone character is marked only where it stands with its neighbour.
  const quiet = !isAlone && (HIRAGANA.test(text) || (text.length === 1 && weight < 1));
  // Words that share a character are often kin, and a Japanese verb's ending changes.
  const characters = text.length === 2 ? [...text].filter((each) => HAN.test(each) && !SMALL.has(each)) : [];
  const share = HIRAGANA.test(text[1]) ? 0.4 : 0.12;
  return [
    { isWord: true, weight, patterns: patterns.map((pattern) => ({ quiet, ...pattern })) },
    ...characters.map((source) => ({ weight: share, patterns: [{ source, weight: 1, quiet: true }] })),
  ];
}

function pairNeeds(book, words, at) {
  const [word, after] = words.slice(at);
  const next = words.findIndex((other, place) => place > at && !other.isSmall);
  const needs = [];
  if (!word.isSmall && next > 0 && !word.name?.includes(words[next])) {
    const weight = after.isJoined ? 1.2 : 0.5 * Math.min(1, word.weight + 0.2); // a.b is one name
    needs.push({ weight, patterns: [inARow(book, words.slice(at, next + 1))] });
  }
  if (!after || word.isSmall === after.isSmall) return needs;
  // A small word may be half of a name: no_grad, in-place, for loop.
  const pair = inARow(book, [word, after]);
  const isName = after.isJoined || book.hits(inARow(book, [word, after], "[_-]")).size > 0;
  if (isName || (words.length === 2 && !UNSPACED.test(word.text + after.text)))
    needs.push({ weight: isName ? 1 : 0.6, patterns: [pair] });
  return needs;
}

// What the book does not have. A word without spaces that it lacks was cut into lone characters.
function lackedAmong(book, words) {
  const isLone = (word) => word && !word.isSmall && word.text.length === 1 && UNSPACED.test(word.text);
  let run = "";
  return words.flatMap((word, at) => {
    const { text, typed, isSmall, patterns } = word;
    if (!isLone(word))
      return isSmall || text.length < 2 || patterns.some((each) => book.hits(each).size) ? [] : [typed];
    run += text;
    if (isLone(words[at + 1]) && words[at + 1].goesOn) return [];
    const whole = run;
    run = "";
    return whole.length > 1 && [...whole].some((each) => !book.count(each)) ? [whole] : [];
  });
}

function plan(book, typed) {
  const words = wordsOf(book, typed);
  const large = words.filter(({ isSmall }) => !isSmall);
  const names = namesAmong(book, words);
  const needs = [
    ...names.flatMap((name) => nameNeeds(book, name)),
    ...large.flatMap((word) => wordNeeds(word, large.length === 1)),
    ...words.flatMap((word, at) => pairNeeds(book, words, at)),
  ];
  if (large.length > 2) {
    const subject = words.slice(words.indexOf(large[0]), words.indexOf(large[large.length - 1]) + 1);
    needs.push({ weight: 0.25 * sum(large.map(({ weight }) => weight)), patterns: [inARow(book, subject)] });
  }
  const named = names.find(({ run }) => large.every((word) => run.includes(word)));
  const keys = named ? [named.key, ...named.others.map(nameKey)] : [];
  return {
    needs,
    isLong: words.length > 2 && !named,
    numbered: numberedBy(book, words),
    lacking: unique(lackedAmong(book, words)),
    definition: keys.map((key) => book.entries.get(key)).find(Boolean), // if the query is just a term
    length: sum(large.map(({ text }) => text.length)),
  };
}
