// A query becomes *needs*: its words, its pairs of words and its names. Each has a weight, and the
// patterns that meet it. A `quiet` pattern counts, but is not marked.
const GAP = "[ _.:/'()-]{0,3}";
const QUOTED = /["“”「『«„]([^"“”「」『』«»„]+)["“”」』»]/g;
const TOKENS = new RegExp(
  `(?:(?=${UNSPACED.source})[\\p{L}\\p{M}])+|\\d+(?:[.,]\\d+)+|\\d+(?![a-z\\d])|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+(?:['’]\\p{Ll}{1,2}(?!\\p{L}))?(?:\\+\\+|#)?`,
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
  const longer = !quiet && (isLast || word.length > 2) ? book.startingWith(word).slice(0, 40) : [];
  if (longer.length) patterns.push({ source: anyOf(longer), weight: 0.8 });
  return patterns;
}

// The query as it was probably meant.
function corrected(book, typed, isBold) {
  return typed.replace(TOKENS, (token) => {
    const word = fold(token);
    if (SMALL.has(word) || book.names.has(word) || /^\d|[+#']/.test(word) || word.length > 40) return token;
    if (UNSPACED.test(word)) {
      if (word.length > 24) return token;
      if (SOUNDS.size && !/[\u3040-\u30ff]/.test(word)) return bySound(book, word, isBold);
      const isLacking = (part) =>
        !book.names.has(part) && !piecesOf(book, part).every((piece) => patternsOf(book, piece).length);
      return token.replace(
        /[\p{sc=Katakana}ー]{3,}/gu,
        (part) => (isLacking(part) && nearestKatakana(book, part)) || part,
      );
    }
    if (patternsOf(book, token, true).length) return token;
    const full = spelledOut(book, word);
    if (full) return full;
    const near = nearestWord(book, word, isBold);
    const halves = halvesOf(book, word).find((each) => each.every(({ length }) => length > (isBold ? 1 : 3)));
    return (
      (SOUNDS.size && byPinyin(book, word)) ||
      (near && book.words.get(near).spellings[0]) ||
      halves?.join(" ") ||
      token
    );
  });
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
      if (text) words.push({ typed: piece, text, isSmall, isJoined: isJoined && !at });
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

function nameSource(book, name) {
  const parts = name.match(TOKENS) ?? [name];
  const forms = (part) => (UNSPACED.test(part) ? [part] : unique([part, ...book.formsOf(part)]));
  return parts.map((part) => anyOf(forms(part))).join(GAP);
}

// Runs of words that the glossary or the term list knows, longest first.
function namesAmong(book, words) {
  const found = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(words.length, start + 6); end > start; end--) {
      const run = words.slice(start, end);
      const [head, last] = [
        nameKey(
          run
            .slice(0, -1)
            .map(({ text }) => text)
            .join(""),
        ),
        run[run.length - 1],
      ];
      const tails = UNSPACED.test(last.text) ? [] : [...book.formsOf(last.typed), ...stemsOf(last.typed)];
      const key = [last.text, ...tails]
        .map((tail) => head + nameKey(tail))
        .find((each) => book.names.has(each));
      if (!key || run.every(({ isSmall }) => isSmall)) continue;
      found.push({ run, key, others: book.names.get(key).filter((name) => nameKey(name) !== key) });
      start = end - 1;
      break;
    }
  }
  return found;
}

function plan(book, typed) {
  const words = wordsOf(book, typed);
  const needs = [];
  const joined = (run) => {
    const size = (word) => sum(word.own.map((pattern) => book.hits(pattern).size));
    const [rarest] = run.filter(({ isSmall }) => !isSmall).sort((one, other) => size(one) - size(other));
    return { source: run.map(({ source }) => source).join(GAP), weight: 1, within: rarest?.own };
  };
  const names = namesAmong(book, words);
  for (const { run, others } of names) {
    const patterns = others.map((name) => ({
      source: nameSource(book, name),
      weight: name.length > 1 ? 0.8 : 0.4,
    }));
    const met = patterns.filter((pattern) => book.hits(pattern).size);
    const whole = run.length > 1 ? [joined(run), ...met] : met;
    if (run.length > 1) needs.push({ weight: 1, patterns: whole });
    for (const word of run) {
      // Half of a name is seldom about the same thing.
      const alone = word.patterns.map((each) =>
        run.length > 1 ? { ...each, weight: each.weight / 4 } : each,
      );
      Object.assign(word, { name: run, weight: 1.2 / Math.sqrt(run.length), patterns: [...alone, ...whole] });
    }
  }
  const large = words.filter(({ isSmall }) => !isSmall);
  for (const { text, weight, patterns } of large) {
    // A lone character is marked only where it stands with its neighbour.
    const quiet = (HIRAGANA.test(text) || (text.length === 1 && weight < 1)) && large.length > 1;
    needs.push({ isWord: true, weight, patterns: patterns.map((pattern) => ({ quiet, ...pattern })) });
    // Words that share a character are often kin, and a Japanese verb's ending changes.
    for (const character of text.length === 2 ? text : "") {
      if (!HAN.test(character) || SMALL.has(character)) continue;
      needs.push({
        weight: HIRAGANA.test(text[1]) ? 0.4 : 0.12,
        patterns: [{ source: character, weight: 1, quiet: true }],
      });
    }
  }
  for (const [at, word] of words.entries()) {
    const next = words.findIndex((other, place) => place > at && !other.isSmall);
    if (!word.isSmall && next > 0 && !word.name?.includes(words[next])) {
      needs.push({
        weight: 0.5 * Math.min(1, word.weight + 0.2),
        patterns: [joined(words.slice(at, next + 1))],
      });
    }
    // A small word may be half of a name: no_grad, in-place.
    const after = words[at + 1];
    if (after && word.isSmall !== after.isSmall) {
      const isName =
        after.isJoined ||
        book.hits({ ...joined([word, after]), source: `${word.source}[_-]${after.source}` }).size;
      if (isName) needs.push({ weight: 1, patterns: [joined([word, after])] });
    }
  }
  const subject = words.slice(words.indexOf(large[0]), words.indexOf(large[large.length - 1]) + 1);
  if (large.length > 2)
    needs.push({ weight: 0.25 * sum(large.map(({ weight }) => weight)), patterns: [joined(subject)] });
  const isLacking = ({ text, patterns }) =>
    text.length > 1 && !patterns.some((pattern) => book.hits(pattern).size);
  const named = names.find(({ run }) => large.every((word) => run.includes(word)));
  return {
    needs,
    isLong: words.length > 2 && !named,
    numbered: numberedBy(book, words),
    lacking: large.filter(isLacking).map((word) => word.typed),
    definition:
      named &&
      book.entries.get([named.key, ...named.others.map(nameKey)].find((key) => book.entries.has(key))),
    length: sum(large.map(({ text }) => text.length)),
  };
}
