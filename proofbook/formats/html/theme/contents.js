// A large book's whole contents, as layout.html writes a small one's. `book` is given.
const { page: here } = document.currentScript.dataset;
const root = new URL("../../", document.currentScript.src);
const rail = document.getElementById("book-contents");
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const holds = (trees) => trees.some(([, lines]) => lines.some((line) => line[0] === here || holds(line[5])));

function line([page, href, number, title, isUntranslated, trees]) {
  const item = make("li");
  const link = item.appendChild(make("a", { href: page ? root + href : href }));
  if (number) link.append(make("span", { className: "number", textContent: number }), " ");
  link.append(make("span", { textContent: title, ...(isUntranslated && { lang: book.lang, dir: book.dir }) }));
  if (page === here) link.setAttribute("aria-current", "page");
  if (page === here || holds(trees)) item.append(...toctrees(trees));
  return item;
}

function toctrees(trees) {
  return trees.flatMap(([title, lines]) => {
    const list = make("ul");
    for (const each of lines) list.append(line(each));
    return title ? [make("p", { className: "rail-title", textContent: title }), list] : [list];
  });
}

const sections = rail.querySelector(".sections");
const indices = rail.querySelector(".indices");
// A copy that the browser has kept may be older than the page, and lack it.
if (holds(book.trees) || !rail.querySelector(":scope > ul:not(.indices) [aria-current=page]")) {
  for (const part of rail.querySelectorAll(":scope > ul:not(.indices), :scope > .rail-title")) part.remove();
  indices.before(...toctrees(book.trees));
  if (sections) rail.querySelector("[aria-current=page]").after(sections);
}
