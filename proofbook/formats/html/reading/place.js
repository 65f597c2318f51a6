// The reader's place: the passages at the top of the screen, and how high each stands.
// Other parts use it through `proofbookPlace`.
const SPARES = 3; // passages, for when the first one has been edited away
const root = document.documentElement;
const box = (element) => element.getBoundingClientRect();

// How far down a theme's bar covers the text.
function edge() {
  const bars = document.elementsFromPoint(innerWidth / 2, 1).filter(
    (each) => /sticky|fixed/.test(getComputedStyle(each).position) && box(each).bottom < innerHeight / 3,
  );
  return Math.max(0, ...bars.map((bar) => box(bar).bottom));
}

// What is folded away may still have a box.
function isShown(element) {
  const within = (element.closest("summary")?.parentElement ?? element).parentElement;
  return element.getClientRects().length > 0 && !within?.closest("details:not([open])");
}

function unfold(element) {
  for (let each = element.parentElement; each; each = each.parentElement) {
    if (each.matches("details") && !element.closest("summary")) each.open = true;
    if (each.matches(".sd-tab-content, .tab-content") && !isShown(each)) each.previousElementSibling?.click();
  }
}

// The target of the address, for as long as it is in view. A short last section, or the last
// entry of a glossary, never reaches the top.
function asked() {
  const target = addressed();
  const passage = target?.matches("section") ? target.querySelector("[data-passage]") : target;
  const isInView = passage?.dataset.passage && box(passage).top >= edge() - 1 && box(passage).bottom < innerHeight;
  const isAtEnd = scrollY + innerHeight > root.scrollHeight - 2;
  return isInView && (passage.matches("dt") || isAtEnd) ? passage : null;
}

function passagesAtTop() {
  const top = edge();
  // A comment in code is a passage only where it is translated.
  const all = [...main.querySelectorAll("[data-passage]")].filter((each) => !each.closest("pre"));
  const starts = (each) => box(each).top >= (each.closest("dl.glossary") ? top : 0) - 1 && box(each).bottom > top + 8;
  const next = all.findIndex((each) => starts(each) && isShown(each));
  const before = all.slice(0, next < 0 ? all.length : next).reverse().find(isShown);
  const after = next < 0 ? [] : all.slice(next, next + 4 * SPARES).filter(isShown).slice(0, SPARES);
  const isNear = (each) => box(each).top < innerHeight / 2;
  // In another language other entries lie around it, so it must be one that shows whole.
  const entry = after[0]?.closest("dl.glossary") && after.find((each) => each.matches("dt") && isNear(each));
  const order = after[0] && isNear(after[0]) ? [...after, before] : [before, ...after];
  return [...new Set([asked(), entry, ...order])].filter(Boolean);
}

// `share` of the way down the passage `at` is `y` pixels down the screen.
function markOf(element, top) {
  const { top: start, height } = box(element);
  const share = start < -1 && height ? Math.min(1, (top - start) / height) : 0;
  return { at: placeOf(element), y: start + share * height, share };
}

function here() {
  const [passages, top] = [passagesAtTop(), edge()];
  const marks = passages.map((each) => markOf(each, top));
  const section = passages[0]?.closest("dt[id], section[id]");
  if (section) marks.push({ id: section.id, y: box(section).top, share: 0 });
  return { marks, passage: passages[0], section };
}

// Each has a name that is the same in every language, and a passage if it holds one.
function folds() {
  const counts = new Map();
  return [...main.querySelectorAll("details")]
    .filter((each) => !each.closest(".edition-tools, .preview"))
    .map((element) => {
      const kind = element.classList[0] ?? element.parentElement.classList[0] ?? "";
      const group = `${element.closest("[id]")?.id ?? ""} ${kind}`;
      counts.set(group, (counts.get(group) ?? 0) + 1);
      const passage = element.querySelector("[data-passage]");
      return { element, name: `${group} ${counts.get(group)}`, at: passage && placeOf(passage) };
    });
}

// Fonts, pictures and other scripts move the text after it has been placed, so it is put back
// until the reader moves.
let held = null;

// By a scrollbar, the browser's own search, or a script. A browser also scrolls by itself when
// the text moves, but only to make up for that.
function wasMoved(by) {
  // The editor's field, which it may show before the page has settled.
  const field = document.activeElement?.matches("textarea") && box(document.activeElement);
  const shows = (shift) => field.bottom - shift > 0 && field.top - shift < innerHeight;
  if (field && shows(0) && !shows(by)) return true;
  if (!held.isSettled || Math.abs(scrollY - held.last.scroll) < 1) return false;
  const hasShifted = Math.abs(scrollY + by - held.last.wanted) >= 1 || root.scrollHeight < held.last.height;
  return !hasShifted || Math.abs(by) > innerHeight / 2;
}

function align() {
  if (!held?.element.getClientRects().length) return;
  const { top, height } = box(held.element);
  const by = top + held.share * height - held.y;
  if (held.last && wasMoved(by)) return release();
  const wanted = scrollY + by;
  scrollTo({ top: wanted, behavior: "instant" });
  held.last = { scroll: scrollY, wanted, height: root.scrollHeight };
}

const resizing = new ResizeObserver(align);

function hold(element, { y, share = 0 }) {
  const mine = (held = { element, y, share, isSettled: false });
  // The browser scrolls too, to the fragment or to where it thinks the reader was.
  const settle = () => {
    align();
    requestAnimationFrame(() =>
      requestAnimationFrame(() => {
        align();
        mine.isSettled = true;
      }),
    );
  };
  for (const each of [document.body, main, element]) resizing.observe(each);
  if (document.readyState === "complete") return settle();
  align();
  addEventListener("load", settle, { once: true });
}

function release() {
  held = null;
  resizing.disconnect();
}

addEventListener("scroll", align, { passive: true });
for (const name of ["wheel", "touchstart", "pointerdown", "keydown", "click"]) {
  addEventListener(name, ({ isTrusted }) => isTrusted && release(), { capture: true, passive: true });
}

const unfolded = new Set(main.querySelectorAll("details[open]"));

// The same query, with the place in it.
function address(page, { marks: [mark], section }) {
  const url = new URL(page, location.href);
  const query = new URLSearchParams(location.search);
  for (const name of ["at", "y", "share", "open"]) query.delete(name);
  if (mark && scrollY > 0) {
    query.set("at", mark.at);
    query.set("y", Math.round(mark.y));
    if (mark.share) query.set("share", mark.share.toFixed(3));
    for (const { element, name } of folds()) {
      const isNear = box(element).bottom > Math.min(0, mark.y) && box(element).top < innerHeight;
      if (element.open && isNear && !unfolded.has(element)) query.append("open", name);
    }
  }
  url.search = query;
  url.hash = query.has("at") ? (section?.id ?? "") : "";
  return url.href;
}

// The folder of this language's pages.
const edition = new URL("../..", document.querySelector("script[src*='proofbook/reading.js']")?.src ?? location.href);

window.proofbookPlace = { address, edge, edition, folds, here, hold, isShown, release, unfold };
