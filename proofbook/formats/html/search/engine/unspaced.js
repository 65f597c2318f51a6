// Words in a run of Chinese, Japanese, Korean or Thai. Only the query is cut, and by how often the
// book has each piece, so that no dictionary is needed and the book's own coinages are words too.
const HAN = /\p{sc=Han}/u;
const HIRAGANA = /^\p{sc=Hiragana}+$/u;
const KATAKANA = /^[\p{sc=Katakana}ー]+$/u;
const SOUTHEAST = /^[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+$/;

function mayBeWord(piece) {
  if (SOUTHEAST.test(piece)) return piece.length < 7 && !/^\p{M}/u.test(piece);
  if (KATAKANA.test(piece)) return piece.length > 2;
  return (
    piece.length === 2 && !/\p{sc=Katakana}|ー/u.test(piece) && !/\p{sc=Hiragana}\p{sc=Han}/u.test(piece)
  );
}

// The likeliest way to cut it. What the book lacks comes out a character at a time.
function cut(book, run) {
  if (SOUTHEAST.test(run) && Intl.Segmenter) {
    return [...new Intl.Segmenter(language.tag, { granularity: "word" }).segment(run)].map(
      ({ segment }) => segment,
    );
  }
  const size = book.text.length + 1000;
  const best = [{ cost: 0, pieces: [] }];
  for (let start = 0; start < run.length; start++) {
    for (let end = start + 1; best[start] && end <= Math.min(run.length, start + 16); end++) {
      const piece = run.slice(start, end);
      const isOne = [...piece].length === 1;
      if (/[\ud800-\udbff]$/.test(piece)) continue;
      let count = isOne || mayBeWord(piece) ? book.count(piece) : 0;
      // Two characters may only happen to stand side by side.
      if (!isOne && [...piece].some((character) => SMALL.has(character))) count = Math.max(0, count - 2) / 4;
      if (SMALL.has(piece)) count = Math.max(count, size / 500);
      else if (book.names.has(piece) && piece.length < 3) count = Math.max(count, size / 2000);
      if (!count && !isOne) continue;
      const cost = best[start].cost - Math.log((count || 0.1) / size);
      if (!(best[end]?.cost <= cost)) best[end] = { cost, pieces: [...best[start].pieces, piece] };
    }
  }
  return best[run.length].pieces;
}

// A word in katakana that the book lacks is kept whole, and mended if it is one slip from another.
function piecesOf(book, run) {
  return run.match(/[\p{sc=Katakana}ー]{2,}|(?:(?![\p{sc=Katakana}ー]{2}).)+/gu).flatMap((part) => {
    const pieces = cut(book, part);
    if (!KATAKANA.test(part) || pieces.every(({ length }) => length > 1)) return pieces;
    return [part];
  });
}

function nearestKatakana(book, typed) {
  const known = book.remember("katakana", () => unique(book.text.match(/[\u30a1-\u30fa\u30fc]{3,}/g) ?? []));
  const near = known.filter((word) => distance(typed, word, 1) <= (typed.length > 3 ? 1.4 : 0));
  return near.sort((one, other) => book.count(other) - book.count(one))[0];
}
