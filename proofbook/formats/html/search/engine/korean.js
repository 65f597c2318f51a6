// A Korean syllable is one character, numbered by its initial, its vowel and its final.
const [FIRST_SYLLABLE, VOWELS, FINALS] = [0xac00, 21, 28];
const HANGUL = /[\uac00-\ud7a3]/;
const SAME_VOWELS = [[1, 5], [3, 7], [10, 11, 15]]; // ㅐ ㅔ, ㅒ ㅖ, and ㅙ ㅚ ㅞ

// The syllables that are said as this one is, and so are often written for it.
function syllablesLike(syllable) {
  const code = syllable.charCodeAt(0);
  const own = Math.floor((code - FIRST_SYLLABLE) / FINALS) % VOWELS;
  const vowels = SAME_VOWELS.find((group) => group.includes(own)) ?? [own];
  return String.fromCharCode(...vowels.map((vowel) => code + (vowel - own) * FINALS));
}

// The next syllable's first letter stands alone, or as the last one's final, until its vowel is
// typed: 메모리 passes through 메몰, and 데이터 through 데잍.
function withoutHalfSyllable(book, typed) {
  if (/[\uac00-\ud7a3] ?[\u3131-\u314e]$/.test(typed)) return typed.slice(0, -1).trim();
  const [word] = /[\uac00-\ud7a3]{2,}$/.exec(typed) ?? [];
  if (!word || book.count(word.slice(-2)) || SMALL.has(word.slice(-1))) return typed;
  const code = word.charCodeAt(word.length - 1);
  const open = typed.slice(0, -1) + String.fromCharCode(code - ((code - FIRST_SYLLABLE) % FINALS));
  return book.count(open.slice(-2)) ? open : typed;
}
