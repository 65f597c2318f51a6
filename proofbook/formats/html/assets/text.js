// How text is compared: the index, the query and the page all go through `fold`.
window.proofbookText = (() => {
  "use strict";
  // Korean is among them, since its endings join the word before and its spacing varies.
  const UNSPACED_RANGES =
    "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u2e80-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af" +
    "\\uf900-\\ufaff\\uff00-\\uffef\\u{20000}-\\u{3ffff}";
  const UNSPACED = new RegExp(`[${UNSPACED_RANGES}]`, "u");
  const NEEDLESS_SPACE = new RegExp(` (?=${UNSPACED.source})|(${UNSPACED.source}) `, "gu");
  // What is neither searched nor marked.
  const UNSEEN = ".no-search, .headerlink, .linenos, button, script, style, noscript, svg, annotation";
  const LETTER = /[\p{L}\p{N}\p{M}]/u;
  const ACCENTS =
    /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200b\u200e\u200f\u2060]/g;
  const TYPED = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-", "‐": "-" };
  Object.assign(TYPED, { ß: "ss", ς: "σ", ı: "i", ł: "l", đ: "d", "\u0649": "\u064a", "\u0629": "\u0647" });
  for (let digit = 0; digit < 10; digit++) {
    for (const zero of [0x660, 0x6f0]) TYPED[String.fromCharCode(zero + digit)] = `${digit}`;
  }
  const folded = new Map();

  function foldCharacter(character) {
    if (!folded.has(character)) {
      const bare = character.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").toLowerCase();
      folded.set(character, TYPED[bare] ?? bare.replace(/\s/g, " "));
    }
    return folded.get(character);
  }

  // Drops case, accents, width, curly quotes, and the spaces beside Chinese and its like.
  function fold(source) {
    const spaced = source.replace(/\s{2,}|[^\S ]/g, " ").trim();
    const joined = UNSPACED.test(spaced) ? spaced.replace(NEEDLESS_SPACE, "$1") : spaced;
    return joined.replace(/[^\0-\x7f\u4e00-\u9fff]/gu, foldCharacter).toLowerCase();
  }

  // The same, slowly. `places[i]` is where the folded text's character i came from.
  function trace(source) {
    const [parts, places] = [[], []];
    let [place, space, afterUnspaced] = [0, -1, true];
    for (const character of source) {
      const [plain, unspaced] = [foldCharacter(character), UNSPACED.test(character)];
      if (plain === " ") {
        space = place;
      } else if (plain) {
        if (space >= 0 && !unspaced && !afterUnspaced) {
          parts.push(" ");
          places.push(space);
        }
        parts.push(plain);
        for (let unit = 0; unit < plain.length; unit++) places.push(place);
        [space, afterUnspaced] = [-1, unspaced];
      }
      place += character.length;
    }
    return { source, text: parts.join(""), places };
  }

  const isDigit = (character) => character >= "0" && character <= "9";
  const isLetter = (character = " ") =>
    character < "\x80"
      ? (character >= "a" && character <= "z") || isDigit(character)
      : LETTER.test(character) && !UNSPACED.test(character);
  const goesOn = (digit, mark, next) => (mark === "." || mark === ",") && isDigit(digit) && isDigit(next);

  // Neither "mode" in "model" nor "5.1" in "5.12" is whole, but "16" in "16GB" is.
  function isWhole(text, start, end) {
    if (isLetter(text[start - 1]) && isLetter(text[start])) return false;
    if (goesOn(text[start], text[start - 1], text[start - 2])) return false;
    if (isDigit(text[end - 1]))
      return !isDigit(text[end]) && !goesOn(text[end - 1], text[end], text[end + 1]);
    return !(isLetter(text[end - 1]) && isLetter(text[end]));
  }

  const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

  // A pattern is a regular expression's `source`, which matches whole words unless `anywhere`.
  // `visit` may give the place to go on from.
  function eachMatch(text, { source, anywhere }, visit) {
    const expression = new RegExp(source, "g");
    for (let match; (match = expression.exec(text));) {
      const [start, end] = [match.index, expression.lastIndex];
      const isMatch = end > start && (anywhere || isWhole(text, start, end));
      expression.lastIndex = isMatch ? Math.max(end, visit(start, end) ?? 0) : start + 1;
    }
  }

  // Where the patterns are in traced text's source: [start, end] pairs, in order, none touching.
  function spans({ source, text, places }, patterns) {
    const found = [];
    for (const pattern of patterns) {
      eachMatch(text, pattern, (start, end) => {
        let after = places[end - 1] + (source.codePointAt(places[end - 1]) > 0xffff ? 2 : 1);
        while (after < source.length && !foldCharacter(source[after])) after++; // its accents
        found.push([places[start], after]);
      });
    }
    const merged = [];
    for (const [start, end] of found.sort((one, other) => one[0] - other[0])) {
      const last = merged[merged.length - 1];
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    return merged;
  }

  // Pinyin and kana are not yet the words. Korean is composed too, and on Android every word.
  const isUnconverted = (event) => event.isComposing && /^(zh|ja|yue)\b/i.test(document.documentElement.lang);

  return { UNSPACED, UNSEEN, fold, trace, escape, eachMatch, spans, isUnconverted };
})();
