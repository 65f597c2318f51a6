// What a reader meant by a word that the book does not have. The book is the only dictionary.
const KEYS = new Map(
  ["qwertyuiop", "asdfghjkl", "zxcvbnm"].flatMap((row, y) =>
    [...row].map((key, x) => [key, [x + y * 0.4, y]]),
  ),
);
const ALIKE = ["aeiouy", "csz", "ckq", "bv", "gj"];

// A far key costs more, or every word that a book lacks would be a slip for one that it has.
function slipCost(typed, meant) {
  if (typed === meant) return 0;
  const [one, other] = [KEYS.get(typed), KEYS.get(meant)];
  if (!one || !other) return 1.1;
  if (Math.hypot(one[0] - other[0], one[1] - other[1]) < 1.3) return 1;
  return ALIKE.some((group) => group.includes(typed) && group.includes(meant)) ? 1 : 1.5;
}

// Edit distance, in which two letters that changed places are one slip.
function distance(typed, meant, limit) {
  let [older, old] = [[], Array.from({ length: meant.length + 1 }, (none, at) => at)];
  for (let i = 1; i <= typed.length; i++) {
    const row = [i];
    for (let j = 1; j <= meant.length; j++) {
      row[j] = Math.min(old[j] + 1, row[j - 1] + 1, old[j - 1] + slipCost(typed[i - 1], meant[j - 1]));
      if (i > 1 && j > 1 && typed[i - 1] === meant[j - 2] && typed[i - 2] === meant[j - 1]) {
        row[j] = Math.min(row[j], older[j - 2] + 0.9);
      }
    }
    if (Math.min(...row) > limit + 0.1) return Infinity;
    [older, old] = [old, row];
  }
  return old[meant.length] + (typed[0] === meant[0] ? 0 : 0.4);
}

// `isBold` where nothing else was found: then it goes further, and takes a word as half typed.
function nearestWord(book, typed, isBold) {
  return book.remember(`nearest ${isBold} ${typed}`, () => {
    const usual = typed.length < 4 ? 0 : typed.length < 6 ? 1.1 : typed.length < 8 ? 1.5 : 2;
    const limit = isBold && typed.length > 2 ? Math.min(usual + 0.9, typed.length < 6 ? 1.5 : 2.3) : usual;
    let [best, least] = [null, Infinity];
    for (const [word, { count }] of limit ? book.words : []) {
      const longer = word.length - typed.length;
      let cost = Math.abs(longer) <= limit ? distance(typed, word, limit) : Infinity;
      if (isBold && longer > 0 && typed.length > 4) {
        cost = Math.min(cost, distance(typed, word.slice(0, typed.length), 1) + 0.8);
      }
      const doubt = cost - Math.log(count) / 20;
      if (cost <= limit && doubt < least) [best, least] = [word, doubt];
    }
    return best;
  });
}

// What is short for something that the book writes out: oom for out-of-memory, i8 for int8.
function spelledOut(book, typed) {
  const [, letters, digits] = /^([a-z]{1,5})(\d*)$/.exec(typed) ?? [];
  if (!letters || (!digits && letters.length < 3)) return null;
  const source = digits
    ? `${letters[0]}[a-z]+${digits}`
    : [...letters].map((letter) => `${letter}[a-z]+`).join("-");
  return book.remember(`spelled ${source}`, () => {
    let full = null;
    eachMatch(book.text, { source }, (start, end) => {
      full = book.text.slice(start, end);
      return Infinity;
    });
    return full;
  });
}

// The ways to cut it into two of the book's words.
function halvesOf(book, word) {
  const cuts = Array.from(word.slice(3, 40), (none, at) => [word.slice(0, at + 2), word.slice(at + 2)]);
  return cuts.filter((halves) => halves.every((half) => book.words.has(half)));
}

const SOUNDS = new Map(); // by Chinese character: all that can be read as it is
for (const characters of Object.values(language.sounds)) {
  for (const character of characters) SOUNDS.set(character, (SOUNDS.get(character) ?? "") + characters);
}

const soundsLike = (character) => (HANGUL.test(character) ? syllablesLike(character) : SOUNDS.get(character));

// What the book most often writes with one character of each of these sets, and how often.
function commonest(book, sets) {
  const source = sets.map((characters) => `[${characters}]`).join("");
  return book.remember(`commonest ${source}`, () => {
    const counts = new Map();
    for (const run of book.text.match(new RegExp(source, "g")) ?? [])
      counts.set(run, (counts.get(run) ?? 0) + 1);
    return [...counts].sort((one, other) => other[1] - one[1]);
  });
}

// An input method offers the wrong characters for the right sounds: 张亮 for 张量.
function bySound(book, run, isBold) {
  const isLoose = []; // by character: whether it is no part of a word that the book has
  for (const piece of cut(book, run)) {
    isLoose.push(
      ...Array(piece.length).fill(piece.length === 1 ? (SMALL.has(piece) ? "small" : true) : false),
    );
  }
  for (let length = Math.min(run.length, 5); length > 1; length--) {
    for (let start = 0; start + length <= run.length; start++) {
      const typed = run.slice(start, start + length);
      const loose = isLoose.slice(start, start + length);
      if (![...typed].every(soundsLike)) continue;
      if (!loose.includes(true) && length < run.length) continue;
      if (!loose.some(Boolean) || book.count(typed) || book.names.has(typed)) continue;
      const isAll = length === run.length;
      const fits = ([meant, count]) => {
        const changed = [...meant].map((character, at) => character !== typed[at]);
        if (isAll && (isBold || count > 2)) return true;
        if (book.names.has(meant)) return true;
        // A small word stands beside anything, so it is no sign that a word was meant.
        if ([...meant].some((character, at) => changed[at] && SMALL.has(character))) return false;
        return count > 2 && changed.includes(false) && !loose.includes("small");
      };
      const mayChange = (at) => isAll || loose[at] === true;
      const sets = [...typed].map((character, at) => (mayChange(at) ? soundsLike(character) : character));
      const [meant] = commonest(book, sets).find(fits) ?? [];
      if (meant)
        return (
          bySound(book, run.slice(0, start), false) + meant + bySound(book, run.slice(start + length), false)
        );
    }
  }
  return run;
}

// "zhangliang", typed with the input method off.
function byPinyin(book, typed) {
  const syllables = (rest, room) => {
    if (!rest) return [[]];
    const heads = Array.from(room ? rest.slice(0, 6) : "", (none, at) => rest.slice(0, at + 1));
    const known = heads.filter((head) => typeof language.sounds[head] === "string");
    return known.flatMap((head) =>
      syllables(rest.slice(head.length), room - 1).map((tail) => [head, ...tail]),
    );
  };
  const readings = syllables(typed.replace(/v/g, "u"), 5).filter(({ length }) => length > 1);
  const found = readings.flatMap((reading) =>
    commonest(
      book,
      reading.map((each) => language.sounds[each]),
    ),
  );
  return found.filter(([, count]) => count > 2).sort((one, other) => other[1] - one[1])[0]?.[0];
}

// The query as it was probably meant.
function corrected(book, typed, isBold) {
  return typed.replace(TOKENS, (token) => {
    const word = fold(token);
    if (SMALL.has(word) || book.names.has(word) || /^\d|[+#']/.test(word) || word.length > 40) return token;
    if (UNSPACED.test(word)) {
      if (word.length > 24) return token;
      if (HANGUL.test(word) || (SOUNDS.size && !/[\u3040-\u30ff]/.test(word)))
        return bySound(book, word, isBold);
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
