// The source text of one passage or of all, and the way to a passage's entry in its catalog.
const files = document.querySelector("meta[name=proofbook-sources]");
const KEY = "proofbook-both-languages";
const WIDE = 560; // pixels that a passage needs, to share its line with its source
const HANDLE = 28;
const ICON =
  '<svg viewBox="0 0 20 20" aria-hidden="true"><path d="M10 2v16M2 6h5M2 10h5M2 14h3M13 6h5M13 10h5M13 14h3"/></svg>';
const entries = new Map(); // by `data-passage`
const boxes = new Map(); // by a passage's element: what holds its source text and its links
let loading;
let isBoth = false;
let current = null; // the passage that the handle stands by
let handle, toggle, hint;

const topOf = (element) => element.getBoundingClientRect().top;
const passages = () => [...main.querySelectorAll("[data-passage]:not(img)")];
const isSeen = (element) =>
  element.getClientRects().length > 0 && !element.closest("details:not([open]) > :not(summary)");
const isInView = (element) => isSeen(element) && topOf(element) >= 0 && topOf(element) < innerHeight;
const firstInView = () => passages().filter(isSeen).find((each) => topOf(each) >= 56);

function loadFile(src) {
  return new Promise((resolve, reject) => {
    const script = make("script", { src, onerror: reject });
    script.onload = () => {
      const { lang, dir, review, passages } = script.sources;
      for (const [name, [html, place, address]] of Object.entries(passages)) {
        const row = new URL(`${review}#${name}`, script.src).href;
        entries.set(name, { lang, dir, html, place, address, row });
      }
      resolve();
    };
    document.head.append(script);
  });
}

// Gives false if the connection is lost, and the next call tries again.
function load() {
  loading = loading ?? Promise.all(files.content.split(" ").map(loadFile));
  return loading.then(() => true, () => Boolean((loading = undefined)));
}

function keepingPlace(change) {
  const asked = passageAt(new URLSearchParams(location.search).get("at") ?? "") ?? addressed();
  const anchor = scrollY > 0 && (asked && isInView(asked) ? asked : firstInView());
  const before = anchor && topOf(anchor);
  change();
  if (anchor) scrollBy({ top: topOf(anchor) - before, behavior: "instant" });
}

const partOf = (passage, name) => boxes.get(passage)?.querySelector(`:scope > ${name}`);
const isOpen = (passage) => Boolean(partOf(passage, ".source-links")?.isConnected);

// The box goes inside the passage, which keeps its place in any theme's lists, tables and margins.
function show(passage, withLinks) {
  boxes.get(passage)?.remove();
  boxes.delete(passage);
  const entry = entries.get(passage.dataset.passage);
  const outer = passage.closest(".highlight") ?? passage.closest("pre, a");
  const withText = entry?.html && (withLinks || (isBoth && !passage.closest("pre")));
  if (!entry || !(withText || withLinks)) return passage.classList.remove("with-source");
  const box = make("span", { className: "source-text" });
  if (withText) box.append(make("span", { innerHTML: entry.html, lang: entry.lang, dir: entry.dir }));
  if (withLinks) box.append(linksOf(passage, entry));
  if (outer) outer.after(box);
  else passage.append(box);
  boxes.set(passage, box);
}

function arrange() {
  for (const passage of boxes.keys()) passage.classList.remove("with-source");
  const fits = (each) =>
    each.matches("p, dt, h1, h2, h3, h4, h5, h6") &&
    !each.closest("td, th, a") &&
    (each.clientWidth || main.clientWidth) >= WIDE;
  for (const passage of isBoth ? [...boxes.keys()].filter(fits) : []) passage.classList.add("with-source");
  moveHandle(current);
}

function linksOf(passage, { place, address, row }) {
  const links = make("span", { className: "source-links", lang: document.documentElement.lang });
  const where = make("code", { textContent: place, dir: "ltr" });
  const fix = make(address ? "a" : "button", { className: "suggest-fix", textContent: _("Suggest a fix") });
  Object.assign(fix, address ? { href: address } : { type: "button" });
  const said = make("span", { className: "fix-place" });
  said.setAttribute("role", "status");
  fix.addEventListener("click", (event) => {
    // An editor, where there is one, takes over from here.
    const asked = new CustomEvent("proofbook:fix", { bubbles: true, cancelable: true });
    if (!passage.dispatchEvent(asked)) return event.preventDefault();
    if (address) return;
    const [before, after] = _("This translation is kept in {place}").split("{place}");
    said.textContent = "";
    said.append(before, where, after ?? "");
  });
  links.append(fix, make("a", { href: row, textContent: _("Translation review") }), said);
  links.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    show(passage, false);
    moveHandle(passage);
    handle.focus({ preventScroll: true });
  });
  return links;
}

async function press({ detail }) {
  const passage = current ?? firstInView();
  if (!passage || !(await load())) return;
  show(passage, !isOpen(passage));
  moveHandle(passage);
  if (!detail) partOf(passage, ".source-links")?.firstChild.focus(); // a key pressed it
}

// One button serves every passage, so that the page gains one tab stop.
function moveHandle(passage) {
  current?.classList.remove("at-handle");
  current = passage;
  handle.classList.toggle("idle", !passage);
  handle.setAttribute("aria-expanded", isOpen(passage));
  const words = passage?.textContent.trim().slice(0, 40);
  handle.setAttribute("aria-label", words ? `${handle.title}: ${words}` : handle.title);
  Object.assign(handle.style, { top: 0, left: 0 });
  if (!passage) return;
  passage.classList.toggle("at-handle", handle.matches(":focus:not(:hover)"));
  const [box, origin] = [passage.getBoundingClientRect(), handle.getBoundingClientRect()];
  const isBackward = getComputedStyle(passage).direction === "rtl";
  const wanted = isBackward ? box.left - HANDLE - 4 : box.right + 4;
  const fits = wanted >= 2 && wanted + HANDLE + 2 <= document.documentElement.clientWidth;
  // With no margin to stand in, it goes above the first line, and leaves the corner to an editor.
  const left = fits ? wanted : isBackward ? box.left + HANDLE : box.right - 2 * HANDLE;
  const top = fits ? box.top : box.top - HANDLE + 4;
  Object.assign(handle.style, { top: `${top - origin.top}px`, left: `${left - origin.left}px` });
}

function step(event) {
  if (event.key === "Escape" && current) {
    show(current, false);
    return moveHandle(current);
  }
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const seen = passages().filter(isSeen);
  const next = seen[seen.indexOf(current) + by];
  if (!next) return;
  if (topOf(next) < 80 || topOf(next) > innerHeight - 120) {
    scrollBy({ top: topOf(next) - innerHeight / 3, behavior: "instant" });
  }
  moveHandle(next);
}

function addHandle() {
  const title = _("Source text and corrections");
  handle = make("button", { type: "button", className: "source-handle", innerHTML: ICON, title });
  handle.accessKey = "o";
  main.prepend(handle);
  moveHandle(null);
  handle.addEventListener("click", press);
  handle.addEventListener("keydown", step);
  handle.addEventListener("focus", () => {
    if (!handle.matches(":hover")) moveHandle(current && isInView(current) ? current : firstInView() ?? null);
  });
  handle.addEventListener("blur", () => current?.classList.remove("at-handle"));
  const follow = ({ target }) => {
    const passage = target.closest("[data-passage]:not(img)");
    if (passage && passage !== current) moveHandle(passage);
  };
  // A finger that scrolls is not pointing at anything, so it has to tap.
  main.addEventListener("pointermove", (event) => event.pointerType === "mouse" && follow(event));
  main.addEventListener("pointerup", follow);
  main.addEventListener("focusin", follow);
  let width = innerWidth; // a phone's height changes as it scrolls
  addEventListener("resize", () => width !== (width = innerWidth) && arrange());
  new ResizeObserver(() => current && moveHandle(current)).observe(main); // a fold was opened
}

async function showBoth(isWanted) {
  if (!(await load())) return;
  isBoth = isWanted;
  toggle.setAttribute("aria-pressed", isBoth);
  keepingPlace(() => {
    document.documentElement.classList.toggle("both-languages", isBoth);
    for (const passage of passages()) show(passage, isOpen(passage));
    hint = hint ?? makeHint();
    if (isBoth) (main.querySelector(".edition-tools") ?? handle).after(hint);
    else hint.remove();
    arrange();
  });
}

function makeHint() {
  const [{ row }] = entries.values();
  const line = make("p", { className: "source-hint" });
  const review = make("a", { href: row.split("#")[0], textContent: _("Translation review") });
  line.append(_("Point at a passage or tap it to suggest a fix."), " ", review);
  return line;
}

function addToggle() {
  const title = _("Both languages");
  toggle = make("button", { type: "button", className: "both-toggle", innerHTML: ICON, title });
  toggle.append(make("span", { textContent: title }));
  toggle.setAttribute("aria-pressed", false);
  const bar =
    document.querySelector(".masthead, .edition-tools") ??
    handle.insertAdjacentElement("beforebegin", make("div", { className: "edition-tools" }));
  bar.insertBefore(toggle, bar.querySelector(":scope > .language-picker, :scope > .scheme"));
  toggle.addEventListener("click", () => {
    try {
      localStorage.setItem(KEY, !isBoth);
    } catch {} // storage may be forbidden
    showBoth(!isBoth);
  });
  try {
    if (localStorage.getItem(KEY) === "true") showBoth(true);
  } catch {}
}

if (files) addHandle();
if (files?.hasAttribute("data-translated")) addToggle();
