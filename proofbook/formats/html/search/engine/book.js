// The book, ready to be looked through: all its text folded into one string, and its words.
const { UNSPACED, UNSEEN, fold, trace, escape, eachMatch, spans } = window.proofbookText;
const _ = (phrase) => language.phrases[phrase];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const unique = (items) => [...new Set(items)];
const SMALL = new Set(language.small.split(" ").map(fold));
const UNSPACED_RUNS = new RegExp(`${UNSPACED.source}+`, "gu");
const WORDS = /[\p{L}\p{N}\p{M}]+/gu;
// Beside the kinds of sections.js: a heading, its page's title, and the words of its anchor, which
// in a translation are the source's heading.
const [HEADING, TITLE, ANCHOR] = "htn";
const isShown = (kind) => !"tnel".includes(kind);

function push(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
}

// Snowball leaves Arabic's article on many words.
const ARTICLE = /^(?:[\u0648\u0641\u0628\u0643]?\u0627\u0644|\u0644\u0644)(?=.{3})/;

// Without a stemmer, words that begin alike are taken for forms of one word.
function stemsOf(word) {
  const bare = word.replace(ARTICLE, "");
  const stems = stemmers.map((stemmer) => fold(stemmer.stemWord(bare)));
  return language.hasStemmer ? stems : [...stems, fold(word).slice(0, Math.max(5, word.length - 3))];
}

// Names are compared without what parts their words: inference_mode is "inference mode".
const nameKey = (name) => (fold(name).match(WORDS) ?? []).join("");

const initialsOf = (name) => (fold(name).match(WORDS) ?? []).map((word) => word[0]).join("");

class Book {
  constructor() {
    this.sections = [];
    this.blocks = []; // each with its section, kind, source and start in `text`
    this.text = "";
    this.written = new Map(); // how often each word is written just so
    this.words = new Map(); // by folded word: its count, and its spellings with their accents
    this.parts = new Map(); // "loader" leads to "dataloader", if that is written DataLoader
    this.names = new Map(); // by `nameKey`: all that the same thing is called
    this.entries = new Map(); // by `nameKey`: the glossary's section
    this.labels = new Map(); // by number: the figures and tables that have it
    this.remembered = new Map();
  }

  // It pauses often, so that a long book can be read between two keys.
  *read(pages, { glossary, terms }) {
    for (const page of pages) {
      for (const section of sectionsOf(page.html)) this.addSection(page, section, glossary);
      yield;
    }
    for (const [names, wrong] of terms) this.addNames(names, wrong);
    let done = 0;
    for (const [written, count] of this.written) {
      this.addWord(written, count);
      if (++done % 2000 === 0) yield;
    }
    const headed = new Map();
    for (const section of this.sections) push(headed, section.subject, section);
    for (const same of headed.values()) {
      // "Exercises", or "See also": the end of each chapter mentions much, and teaches little.
      if (unique(same.map(({ page }) => page)).length > 3) same.forEach((each) => (each.recurs = true));
    }
    const lengths = this.sections.map(({ length }) => length);
    this.usualLength = sum(lengths.map((length) => length * length)) / (sum(lengths) || 1) || 1;
  }

  addSection(page, { anchor, headings, blocks, others: otherAnchors }, glossary) {
    const heading = headings.join(", ") || page.title;
    const [, number, subject] = /^(?:(\d[\d.]*?)\.? )?(.*)/s.exec(heading);
    const section = { page, anchor, heading, number, subject: fold(subject), length: 0, blocks: [] };
    this.sections.push(section);
    const add = (kind, source) => {
      const block = { section, kind, source, start: this.text.length, end: 0 };
      const joins = UNSPACED.test(this.last + source[0]);
      this.text += (!isShown(kind) || kind === HEADING ? "\n" : joins ? "" : " ") + fold(source);
      block.end = this.text.length;
      this.last = source.slice(-1);
      this.blocks.push(block);
      if (isShown(kind)) section.blocks.push(block);
      if (kind === "p") section.length += source.length;
      if (kind === LABEL) push(this.labels, /\d[\d.-]*\d|\d/.exec(fold(source))?.[0], block);
    };
    section.isTop = headings.length > 0 && heading.endsWith(page.title);
    add(HEADING, headings.length ? heading : " "); // text above the title has none
    for (const { kind, source } of blocks) if (isShown(kind)) add(kind, source);
    for (const { kind, source } of blocks) if (!isShown(kind)) add(kind, source);
    add(TITLE, page.title);
    if (!otherAnchors) add(ANCHOR, anchor.replace(/^id\d+$/, ""));
    section.opening = section.blocks.filter(({ kind }) => kind === "p").slice(0, 2);
    const all = section.blocks.map(({ source }) => source).join(" ");
    for (const word of all.replace(UNSPACED_RUNS, " ").match(WORDS) ?? []) {
      this.written.set(word, (this.written.get(word) ?? 0) + 1);
    }
    if (otherAnchors) {
      const sources = [anchor, ...otherAnchors].flatMap((each) => glossary[`${page.address}#${each}`] ?? []);
      const names = [...headings.flatMap((each) => namesIn(each, sources)), ...sources];
      section.names = this.addNames(
        names,
        names.map(initialsOf).filter((each) => each.length > 2 && !SMALL.has(each)),
      );
      for (const name of section.names) this.entries.set(nameKey(name), section);
    }
  }

  addWord(written, count) {
    const [word, lower] = [fold(written), written.toLowerCase()];
    if (!this.words.has(word)) this.words.set(word, { count: 0, spellings: [] });
    const known = this.words.get(word);
    known.count += count;
    if (!known.spellings.includes(lower)) known.spellings.push(lower);
    const parts = written.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? [];
    for (const part of parts) if (part.length > 2 && part !== written) push(this.parts, fold(part), word);
  }

  // A wrong name, or a term's initials, leads to the right ones, and never they to it.
  addNames(names, wrong = []) {
    const right = unique(names.map(fold)).filter(nameKey);
    for (const key of unique([...right, ...wrong].map(nameKey))) {
      this.names.set(key, unique([...(this.names.get(key) ?? []), ...right]));
    }
    return right;
  }

  // Each key repeats most of the work of the one before it.
  remember(key, make) {
    if (this.remembered.size > 1000) this.remembered.clear();
    if (!this.remembered.has(key)) this.remembered.set(key, make());
    return this.remembered.get(key);
  }

  // How often the pattern starts in each block that has it; a run of characters counts once.
  // One that is made of others is looked for only `within` the blocks of one of them.
  hits(pattern) {
    return this.remember(`hits ${!pattern.anywhere} ${pattern.source}`, () => {
      const hits = new Map();
      const note = (block) => void hits.set(block, (hits.get(block) ?? 0) + 1);
      if (pattern.within) {
        const blocks = new Set(pattern.within.flatMap((part) => [...this.hits(part).keys()]));
        for (const block of blocks)
          eachMatch(this.text.slice(block.start, block.end), pattern, () => note(block));
        return hits;
      }
      let at = 0;
      eachMatch(this.text, pattern, (start) => {
        while (this.blocks[at + 1]?.start <= start) at++;
        note(this.blocks[at]);
        return pattern.anywhere ? this.blocks[at].end : 0;
      });
      return hits;
    });
  }

  count(run) {
    return this.remember(`count ${run}`, () => {
      let count = 0;
      for (let at = -1; (at = this.text.indexOf(run, at + 1)) >= 0;) count++;
      return count;
    });
  }

  // The book's words that have the same stem. Only those that may have it are stemmed.
  formsOf(typed) {
    return this.remember(`forms ${typed}`, () => {
      const word = fold(typed);
      const stems = [typed, ...(this.words.get(word)?.spellings ?? [])].map(stemsOf);
      const cores = unique([word, ...stems.flat()].map((stem) => stem.slice(0, 3)));
      const agrees = (other) => stemsOf(other).some((stem, at) => stems.some((own) => own[at] === stem));
      const forms = this.words.has(word) ? [word] : [];
      for (const [other, { spellings }] of word.length > 2 ? this.words : []) {
        if (other !== word && cores.some((core) => other.includes(core)) && spellings.some(agrees))
          forms.push(other);
      }
      return forms;
    });
  }

  startingWith(start) {
    const longer = [...this.words].filter(([word]) => word.startsWith(start) && word !== start);
    return longer.sort((one, other) => other[1].count - one[1].count).map(([word]) => word);
  }
}

// "步长（stride）" and "application binary interface (ABI)" hold two names; "view (SQL)" holds one.
function namesIn(heading, sources) {
  const [, outer, inner] = /^(.+?) ?[(（](.+)[)）]$/.exec(heading) ?? [];
  if (!outer) return [heading];
  const isName = [initialsOf(outer), ...sources].some((name) => nameKey(name) === nameKey(inner));
  return isName || UNSPACED.test(outer) !== UNSPACED.test(inner) ? [outer, inner] : [outer];
}
