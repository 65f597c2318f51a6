// The search page. Sections that hold the phrase come first, then those that hold all its words.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const { fold, parse, spans } = window.proofbookText;
  const BATCH = 50;
  const [BEFORE, LENGTH] = [50, 190];
  const page = document.getElementById("search-page");
  const input = page.querySelector("input");
  const list = page.querySelector("ul.search");
  const sections = window.proofbookPages.flatMap(({ address, title, sections }) =>
    sections.map(([anchor, heading, text]) => ({
      address,
      title,
      anchor,
      heading: heading || title,
      text,
      folded: fold(`${heading} ${text}`).text,
    })),
  );

  function score({ heading, folded }, { phrase, words }) {
    const times = folded.split(phrase).length - 1;
    if (!times) return words.every((word) => folded.includes(word)) ? 1 : 0;
    return (fold(heading).text.includes(phrase) ? 100 : 10) + Math.log(times);
  }

  function marked(tag, source, terms) {
    const element = document.createElement(tag);
    let reached = 0;
    for (const [start, end] of spans(fold(source), terms)) {
      const mark = document.createElement("mark");
      mark.textContent = source.slice(start, end);
      element.append(source.slice(reached, start), mark);
      reached = end;
    }
    element.append(source.slice(reached));
    return element;
  }

  function snippet(text, terms) {
    const [hit, hitEnd] = spans(fold(text), terms)[0] ?? [0, 0];
    const start = Math.max(0, hit - BEFORE);
    const end = Math.max(start + LENGTH, hitEnd);
    // Half a word, or half a character, is left off at either end.
    const before = text.slice(start, hit).replace(start ? /^(\w*\s|[\udc00-\udfff])/ : "", "");
    const after = text.slice(hitEnd, end).replace(end < text.length ? /(\s\w*|[\ud800-\udbff])$/ : "", "");
    return (start ? "…" : "") + before + text.slice(hit, hitEnd) + after + (end < text.length ? "…" : "");
  }

  function result(section, query) {
    const terms = section.folded.includes(query.phrase) ? [query.phrase] : query.words;
    const link = marked("a", section.heading, terms);
    const find = new URLSearchParams({ find: input.value.trim() });
    link.href = `${page.dataset.root}${section.address}?${find}#${section.anchor}`;
    const context = marked("p", snippet(section.text, terms), terms);
    context.className = "context";
    const item = document.createElement("li");
    item.append(link, " ", marked("small", section.heading.endsWith(section.title) ? "" : section.title, []), context);
    return item;
  }

  let showMore = () => {};
  const nearEnd = new IntersectionObserver(([last]) => last.isIntersecting && showMore(), {
    rootMargin: "100%",
  });

  function search() {
    const query = parse(input.value);
    const found = (query.phrase ? sections : [])
      .map((section) => ({ section, score: score(section, query) }))
      .filter(({ score }) => score)
      .sort((one, other) => other.score - one.score);
    const summary = found.length ? page.dataset.found.replace("{count}", found.length) : page.dataset.none;
    page.querySelector(".search-summary").textContent = query.phrase ? summary : "";
    showMore = () => {
      nearEnd.disconnect();
      list.append(...found.splice(0, BATCH).map(({ section }) => result(section, query)));
      if (found.length) nearEnd.observe(list.lastChild);
    };
    list.replaceChildren();
    showMore();
  }

  function searchAndRemember(event) {
    event.preventDefault();
    if (event.isComposing) return; // pinyin that is not yet a word
    search();
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  }

  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", searchAndRemember);
  input.addEventListener("compositionend", searchAndRemember);
  input.form.addEventListener("submit", searchAndRemember);
  if (!input.value) input.focus();
  search();
});
