// Numbers as they are printed, and what is called by a number.
const PARTS = new Set([
  "chapter",
  "part",
  "section",
  "章",
  "节",
  "節",
  "部",
  "部分",
  "capitulo",
  "seccion",
  "chapitre",
  "kapitel",
]);
const LABELS = [
  ["fig", "图", "圖", "図", "그림", "рис", "abb", "شكل", "الشكل"],
  ["tab", "表", "표", "таб", "جدول", "الجدول"],
  ["list", "code", "代码", "列表", "リスト"],
];

// 1457 is printed 1,457 or 1.457 or 1 457, and 0.5 is 0,5 in many languages.
function numberSource(typed) {
  const grouped = (digits) => digits.replace(/\B(?=(\d{3})+$)/g, "[,. ']?");
  const [, whole, fraction] = /^(.*?)(?:[.,](\d+))?$/.exec(typed);
  const isPlain = /^\d+([.,]\d{3})*$/.test(whole);
  const readings = [
    isPlain ? grouped(whole.replace(/\D/g, "")) + (fraction ? `[.,]${fraction}` : "") : escape(typed),
  ];
  if (/^[1-9]\d{0,2}([.,]\d{3})+$/.test(typed)) readings.push(grouped(typed.replace(/\D/g, "")));
  return `(?:${readings.join("|")})`;
}

// 第十二章 is chapter 12.
function withFigures(typed) {
  const figure = (numeral) => "一二三四五六七八九".indexOf(numeral) + 1;
  const whole = /^第(?:([二三四五六七八九])?(十))?([一二三四五六七八九])?(章|部分?)$/;
  return typed.replace(whole, (all, tens = "一", ten, ones = "〇", part) =>
    `第${(ten ? 10 * figure(tens) : 0) + figure(ones)}${part}`,
  );
}

function isSameLabel(typed, printed) {
  const both = (starts) => [typed, printed].every((name) => starts.some((start) => name.startsWith(start)));
  return (
    Boolean(typed && printed) && (printed.startsWith(typed) || typed.startsWith(printed) || LABELS.some(both))
  );
}

// "Figure 5.1" is the caption "Fig. 5.1", in whichever language. "5.1" may be a section too.
// Gives the sections with their precedence, and the captions' own patterns if one was named.
function numberedBy(book, words) {
  const [sections, patterns] = [new Map(), []];
  for (const [at, { text: number }] of words.entries()) {
    if (!/^\d/.test(number)) continue;
    const [before, after] = [words[at - 1]?.text ?? "", words[at + 1]?.text];
    const labels = book.labels.get(number) ?? [];
    const named = labels.filter(({ source }) =>
      isSameLabel(before, nameKey(source.replace(/\d[\d.-]*/, ""))),
    );
    for (const { section, source } of named) {
      sections.set(section, 3);
      patterns.push({ source: escape(fold(source)) });
    }
    const isAlone = words.length === 1 && /\D/.test(number);
    if (named.length || !(isAlone || PARTS.has(before) || PARTS.has(after))) continue;
    for (const { section } of isAlone ? labels : []) sections.set(section, 1);
    for (const section of book.sections) if (section.number === number) sections.set(section, 2);
  }
  return { sections, patterns };
}
