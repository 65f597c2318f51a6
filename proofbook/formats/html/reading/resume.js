// The front page offers to go on where the reader stopped, in whichever language that was.
const { address, edition, here } = proofbookPlace;
const tag = document.querySelector("meta[name=proofbook-front], meta[name=proofbook-page]");
// Two books may share an origin, and the languages of one lie side by side.
const isFolder = decodeURIComponent(edition.pathname).endsWith(`/${settings.language}/`);
const KEY = `proofbook-stopped ${new URL(isFolder ? ".." : ".", edition).pathname} ${tag?.content}`;

function wordsOf(heading) {
  const copy = heading?.cloneNode(true);
  for (const each of copy?.querySelectorAll(".headerlink, .source-text") ?? []) each.remove();
  return copy?.textContent.trim() ?? "";
}

function remember() {
  const place = here();
  if (!place.passage || main.querySelector("h1")?.parentElement.querySelector(":scope > dl.glossary")) return; // a look-up
  const url = new URL(address(location.pathname, place));
  for (const name of [...url.searchParams.keys()]) {
    if (!["at", "y", "share", "open"].includes(name)) url.searchParams.delete(name);
  }
  const heading = place.passage.closest("section")?.querySelector("h1, h2, h3, h4, h5, h6");
  const stop = {
    page: url.href.slice(edition.href.length),
    title: wordsOf(heading) || document.title,
    language: document.documentElement.lang,
  };
  try {
    localStorage.setItem(KEY, JSON.stringify(stop));
  } catch {} // storage may be forbidden
}

function offer() {
  main.querySelector(".resume")?.remove();
  let stop, url;
  try {
    stop = JSON.parse(localStorage.getItem(KEY));
    url = new URL(`./${stop.page}`, edition);
  } catch {
    return;
  }
  const title = make("bdi", { textContent: stop.title, lang: stop.language });
  const listed = [...document.links].find((link) => link.pathname === url.pathname && !link.hash && !link.rel);
  if (listed && stop.language !== document.documentElement.lang) {
    Object.assign(title, { textContent: listed.textContent, lang: document.documentElement.lang });
  }
  const link = make("a", { href: url.href });
  link.append(make("small", { textContent: _("Continue reading") }), " ", title);
  const paragraph = make("p", { className: "resume no-search" });
  paragraph.append(link);
  const heading = main.querySelector("h1 + .subtitle") ?? main.querySelector("h1");
  if (heading) heading.after(paragraph);
  else main.prepend(paragraph);
}

if (tag?.name === "proofbook-front") {
  offer();
  addEventListener("pageshow", ({ persisted }) => persisted && offer());
} else if (tag) {
  let timer;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(remember, 500);
  };
  for (const name of ["scroll", "load"]) addEventListener(name, soon, { passive: true });
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", () => document.hidden && remember());
}
