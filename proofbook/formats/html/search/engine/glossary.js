// What the glossary and the term list tell the search.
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

// The section that teaches a term says what its definition says, in nearly the same words.
function favourLike(book, definition, found) {
  const text = fold(
    definition.blocks
      .slice(1)
      .map(({ source }) => source)
      .join(" "),
  ).slice(0, 300);
  const pairs = (run) => Array.from(run.slice(1), (none, at) => run.slice(at, at + 2));
  const tokens = (text.match(TOKENS) ?? []).flatMap((token) =>
    UNSPACED.test(token) ? pairs(token) : [token],
  );
  const words = unique(tokens.filter((token) => !SMALL.has(token)).map((token) => token.slice(0, 5)));
  const best = [...found.values()].sort((one, other) => other.score - one.score).slice(0, 20);
  const prose = ({ blocks }) =>
    [...blocks.keys()]
      .filter(({ kind }) => kind === "p")
      .map(({ start, end }) => book.text.slice(start, end));
  const all = best.flatMap(prose);
  const weights = words.map((word) =>
    Math.log((all.length + 1) / (all.filter((each) => each.includes(word)).length + 0.5)),
  );
  const shared = (paragraph) => sum(weights.filter((weight, at) => paragraph.includes(words[at])));
  for (const result of best)
    result.score *= 1 + Math.max(0, ...prose(result).map(shared)) / (sum(weights) || 1);
}

// A reader who lacks the term describes it, as its definition does. Then the term is looked for too.
function termDescribed(book, found) {
  const entries = [...found.values()].filter(({ section, share }) => section.names && share > 0.65);
  const [best, next] = entries.sort((one, other) => other.score - one.score);
  if (!best || best.words < 2 || best.score < 1.2 * (next?.score ?? 0)) return null;
  return {
    entry: best.section,
    weight: 0.8,
    patterns: best.section.names.map((name) => ({ source: nameSource(book, name), weight: 1, quiet: true })),
  };
}

// The section that teaches the term may have none of the words that described it.
function raiseTeacher(book, term, found) {
  const own = score(book, { needs: [{ ...term, isWord: true }], length: 0 });
  favourLike(book, term.entry, own);
  const best = (results) =>
    [...results.values()].filter(({ section }) => !section.names).sort((one, other) => other.score - one.score);
  const [[teacher], [first, second = first]] = [best(own), best(found)];
  const result = teacher?.dwells && found.get(teacher.section);
  if (result) result.score = Math.max(result.score, (first.score + second.score) / 2);
}

// The glossary's entry for the query comes next to the section that teaches it, or first if none does.
function placeDefinition(results, entry) {
  const at = results.findIndex(({ section }) => section === entry);
  if (at < 0) return;
  const [definition] = results.splice(at, 1);
  const first = results.findIndex(({ section }) => !section.names);
  const teaches = results[first]?.dwells;
  results.unshift(...(teaches ? results.splice(first, 1) : []), definition);
}
