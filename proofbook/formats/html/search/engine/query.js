// A query becomes *needs*: its words, its pairs of words and its names. Each has a weight, and the
// patterns that meet it. A `quiet` pattern counts, but is not marked.
const GAP = "[ _.:/'()-]{0,3}";
const QUOTED = /["“”「『«„]([^"“”「」『』«»„]+)["“”」』»]/g;
const TOKENS = new RegExp(
  `(?:(?=${UNSPACED.source})[\\p{L}\\p{M}])+|\\d+(?:[.,]\\d+)+|\\d+(?![a-z\\d])|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+(?:['’]\\p{Ll}{1,2}(?!\\p{L}))?(?:\\+\\+|#)?`,
  "gu",
);
const MOST_WORDS = 24;
const anyOf = (words) => `(?:${[...words].sort((one, other) => other.length - one.length).map(escape).join("|")})`;

// 1457 is printed 1,457 or 1.457 or 1 457, and 0.5 is 0,5 in many languages.
function numberSource(typed) {
  const grouped = (digits) => digits.replace(/\B(?=(\d{3})+$)/g, "[,. ']?");
  const [, whole, fraction] = /^(.*?)(?:[.,](\d+))?$/.exec(typed);
  const readings = [grouped(whole.replace(/[.,](?=\d{3}\b)/g, "")).replace(/\.(?! )/g, "\\.") + (fraction ? `[.,]${fraction}` : "")];
  if (/^[1-9]\d{0,2}([.,]\d{3})+$/.test(typed)) readings.push(grouped(typed.replace(/\D/g, "")));
  return `(?:${readings.join("|")})`;
}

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
  if (forms[0] === word) patterns.push({ source: escape(word), weight: 0.3 });
  else if (forms.length) patterns[0].weight = 1;
  for (const [head, tail] of halvesOf(book, word)) {
    const apart = { source: `${escape(head)}[ _-]${anyOf(book.formsOf(tail))}`, weight: 1 };
    if (book.hits(apart).size) patterns.push(apart);
  }
  const quiet = patterns.length > 0;
  if (book.parts.has(word)) patterns.push({ source: anyOf(unique(book.parts.get(word))), weight: quiet ? 0.3 : 0.8, quiet });
  const longer = !quiet && (isLast || word.length > 3) ? book.startingWith(word).slice(0, 40) : [];
  if (longer.length) patterns.push({ source: anyOf(longer), weight: 0.8 });
  return patterns;
}

// The query as it was probably meant.
function corrected(book, typed, isBold) {
  return typed.replace(TOKENS, (token) => {
    const word = fold(token);
    if (SMALL.has(word) || book.names.has(word) || /^\d|[+#']/.test(word) || word.length > 40) return token;
    if (UNSPACED.test(word)) {
      if (SOUNDS.size && !/[\u3040-\u30ff]/.test(word)) return bySound(book, word, isBold);
      const isLacking = (part) => !book.names.has(part) && !piecesOf(book, part).every((piece) => patternsOf(book, piece).length);
      return token.replace(/[\p{sc=Katakana}ー]{3,}/gu, (part) => (isLacking(part) && nearestKatakana(book, part)) || part);
    }
    if (patternsOf(book, token, true).length) return token;
    const near = nearestWord(book, word, isBold);
    const halves = halvesOf(book, word).find((each) => each.every(({ length }) => length > (isBold ? 1 : 3)));
    return (SOUNDS.size && byPinyin(book, word)) || (near && book.words.get(near).spellings[0]) || halves?.join(" ") || token;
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
    word.patterns = word.isSmall ? [] : patternsOf(book, word.typed, word === words[words.length - 1]);
    word.source = word.patterns.length ? `(?:${word.patterns.map(({ source }) => source).join("|")})` : escape(word.text);
    word.weight = word.text.length > 1 || /\d/.test(word.text) || book.names.has(word.text) ? 1 : 0.45;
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
      const [head, last] = [nameKey(run.slice(0, -1).map(({ text }) => text).join("")), run[run.length - 1]];
      const tails = UNSPACED.test(last.text) ? [] : [...book.formsOf(last.typed), ...stemsOf(last.typed)];
      const key = [last.text, ...tails].map((tail) => head + nameKey(tail)).find((each) => book.names.has(each));
      if (!key || run.every(({ isSmall }) => isSmall)) continue;
      found.push({ run, key, others: book.names.get(key).filter((name) => nameKey(name) !== key) });
      start = end - 1;
      break;
    }
  }
  return found;
}

// "Figure 5.1" is the caption "Fig. 5.1", in whichever language. "5.1" may be a section too.
function numberedBy(book, words) {
  const boosts = new Map();
  const patterns = [];
  for (const [at, { text: number }] of words.entries()) {
    if (!/^\d/.test(number)) continue;
    const name = words[at - 1]?.text ?? "";
    const labels = (book.labels.get(number) ?? []).map((block) => ({ block, own: nameKey(block.source.replace(/\d.*/, "")) }));
    const named = labels.filter(({ own }) => name && own && (own.startsWith(name) || name.startsWith(own) || isSameLabel(name, own)));
    const isAll = words.filter(({ isSmall }) => !isSmall).length <= 2 && at === words.length - 1;
    for (const { block } of named.length ? named : words.length === 1 && /\D/.test(number) ? labels : []) {
      boosts.set(block.section, named.length ? 100 : 10);
      patterns.push({ source: escape(fold(block.source)) });
    }
    if (named.length || !(words.length === 1 || (isAll && (/\D/.test(number) || PARTS.includes(name))))) continue;
    for (const section of book.sections) if (section.number === number) boosts.set(section, 20);
  }
  return { boosts, patterns };
}

const PARTS = ["chapter", "part", "section", "第"];
const LABELS = [
  ["fig", "图", "圖", "図", "그림", "рис", "abb", "شكل", "الشكل"],
  ["tab", "表", "표", "таб", "جدول", "الجدول"],
  ["list", "code", "代码", "列表", "リスト"],
];
const isSameLabel = (...names) => LABELS.some((starts) => names.every((name) => starts.some((start) => name.startsWith(start))));

function plan(book, typed) {
  const words = wordsOf(book, typed);
  const needs = [];
  const joined = (run) => run.map(({ source }) => source).join(GAP);
  const names = namesAmong(book, words);
  for (const { run, others } of names) {
    const patterns = others.map((name) => ({ source: nameSource(book, name), weight: name.length > 1 ? 0.8 : 0.4 }));
    const met = patterns.filter((pattern) => book.hits(pattern).size);
    if (run.length > 1) needs.push({ weight: 0.6, patterns: [{ source: joined(run), weight: 1 }, ...met] });
    for (const word of run) Object.assign(word, { weight: 1.2, patterns: [...word.patterns, ...met] });
  }
  const large = words.filter(({ isSmall }) => !isSmall);
  for (const { text, weight, patterns } of large) {
    // A lone character is marked only where it stands with its neighbour.
    const quiet = weight < 1 && large.length > 1;
    needs.push({ isWord: true, weight, patterns: patterns.map((pattern) => ({ quiet, ...pattern })) });
    for (const character of text.length === 2 && [...text].every((each) => HAN.test(each)) ? text : "") {
      if (!SMALL.has(character)) needs.push({ weight: 0.12, patterns: [{ source: character, weight: 1, quiet: true }] });
    }
  }
  for (const [at, word] of words.entries()) {
    const next = words.findIndex((other, place) => place > at && !other.isSmall);
    if (!word.isSmall && next > 0) needs.push({ weight: 0.5, patterns: [{ source: joined(words.slice(at, next + 1)), weight: 1 }] });
    // A small word may be half of a name: no_grad, in-place.
    const after = words[at + 1];
    if (after && (word.isSmall || after.isSmall)) {
      const isName = after.isJoined || book.hits({ source: `${word.source}[_-]${after.source}` }).size;
      if (isName) needs.push({ weight: 1, patterns: [{ source: joined([word, after]), weight: 1 }] });
    }
  }
  const subject = words.slice(words.indexOf(large[0]), words.indexOf(large[large.length - 1]) + 1);
  if (large.length > 2) needs.push({ weight: 0.25 * large.length, patterns: [{ source: joined(subject), weight: 1 }] });
  const isLacking = ({ text, patterns }) => text.length > 1 && !patterns.some((pattern) => book.hits(pattern).size);
  const named = names.find(({ run }) => large.every((word) => run.includes(word)));
  return {
    needs,
    numbered: numberedBy(book, words),
    lacking: large.filter(isLacking).map((word) => word.typed),
    named: named ? [named.key, ...named.others.map(nameKey)] : [], // if the query is just a name
    length: sum(large.map(({ text }) => text.length)),
  };
}
