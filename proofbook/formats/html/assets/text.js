// How text is compared: the index, the query and the page all go through `fold`.
window.proofbookText = (() => {
  "use strict";
  const UNSPACED = /[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}]/u;
  const TYPED = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-" };
  const folded = new Map();

  function foldCharacter(character) {
    if (!folded.has(character)) {
      const bare = character.normalize("NFKD").replace(/[\u0300-\u036f\u00ad\u200b\u2060]/g, "");
      const plain = TYPED[character] ?? bare.normalize("NFC").toLowerCase().replace(/\s/g, " ");
      folded.set(character, { plain, unspaced: UNSPACED.test(character) });
    }
    return folded.get(character);
  }

  // Drops case, accents, width, curly quotes, and the spaces beside Chinese and Japanese.
  // `places[i]` is where the folded text's character i came from.
  function fold(source) {
    const parts = [];
    const places = [];
    let [place, space, afterUnspaced] = [0, -1, true];
    for (const character of source) {
      const { plain, unspaced } = foldCharacter(character);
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

  // The whole query as one phrase, and its words. In quotation marks it is only a phrase.
  function parse(query) {
    const whole = query.normalize("NFC").trim();
    const quoted = /^["“「]([^"“”]+)["”」]$/.exec(whole);
    const phrase = fold(quoted?.[1] ?? whole).text;
    const words = quoted ? [phrase] : whole.split(/\s+/).map((word) => fold(word).text);
    return { phrase, words: words.filter(Boolean) };
  }

  // Where any of the terms is in the source: [start, end] pairs, in order, none overlapping.
  function spans({ source, text, places }, terms) {
    const found = [];
    for (const term of terms.filter(Boolean)) {
      for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
        const last = places[at + term.length - 1];
        found.push([places[at], last + (source.codePointAt(last) > 0xffff ? 2 : 1)]);
      }
    }
    let reached = 0;
    found.sort((one, other) => one[0] - other[0]);
    return found.filter(([start, end]) => start >= reached && (reached = end));
  }

  return { fold, parse, spans };
})();
