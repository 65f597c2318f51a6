// From what is on the page to its message, and back. Plain clicks and selections are left alone.
const pageText = document.querySelector("[role=main], main") ?? document.body;
const letters = (text) => text.replace(/[^\p{L}\p{N}]+/gu, "");
// Sphinx may write a caption as one element within another, and both then have its name.
const usesOf = (passage, page = document) => {
  const selector = `[data-passage="${CSS.escape(passage)}"]`;
  return [...page.querySelectorAll(selector)].filter(
    (each) => !each.parentElement.closest(selector),
  );
};
const useOf = (element) =>
  element?.dataset.passage ? usesOf(element.dataset.passage).indexOf(element) : 0;
const rowOf = (entry) => known.rows.find((row) => nameOf(row) === nameOf(entry));
const wordsOf = (element) => letters(element.matches("img") ? element.alt : element.textContent);
const isOurs = (node) => root.contains(node);

// Titles, captions of the contents, comments and the like have no element of their own.
let byWords = new Map();
root.addEventListener("known", () => {
  const named = new Set(
    [...document.querySelectorAll("[data-passage]")].map((each) => each.dataset.passage),
  );
  byWords = new Map();
  for (const row of [...known.rows].reverse()) {
    const isNamed = row.catalog === known.catalog && named.has(row.passage);
    for (const text of isNamed ? [] : [row.source, row.text]) byWords.set(letters(text), row);
  }
  byWords.delete("");
  const wasAttached = Boolean(anchor);
  if (open && !anchor) attachTo(elementOf(open.entry));
  if (open && anchor && !wasAttached) reveal();
});

function messageAt(start) {
  if (!(start instanceof Element) || isOurs(start)) return null;
  const passage = start.closest("[data-passage]")?.dataset.passage;
  if (passage)
    return { element: usesOf(passage).find((each) => each.contains(start)), target: { passage } };
  const [label] = start.matches("img") ? rowsOfPicture(start) : [];
  if (label) return { element: start, target: label };
  if (start.closest("button, input, select, summary")) return null;
  for (let each = start, up = 0; each && up < 3; each = each.parentElement, up++) {
    if (each.textContent.length > 2000) break;
    const target = byWords.get(wordsOf(each)) ?? commentAt(each);
    if (target) return { element: each, target };
  }
  return null;
}

// One line of a comment or docstring that has several.
function commentAt(element) {
  const words = element.matches("pre .c, pre .c1, pre .cm, pre .sd") && wordsOf(element);
  return words?.length > 3 ? [...byWords].find(([whole]) => whole.includes(words))?.[1] : null;
}

// Its alt text and its labels.
function rowsOfPicture(image) {
  const named = rowOf({ catalog: known.catalog, passage: image.dataset.passage });
  const alt = named ?? byWords.get(wordsOf(image));
  const isLabel = (row) => row !== alt && row.lines.includes(alt.lines[0]);
  if (alt) return [alt, ...known.rows.filter(isLabel)];
  const stem = image.src.match(/([^/]*?)(-[\da-f]{6,})?\.\w+$/)?.[1];
  const labels = new Map(Object.entries(known.pictures)).get(stem) ?? [];
  return labels.map((passage) => rowOf({ catalog: known.catalog, passage })).filter(Boolean);
}

function elementOf(entry, use = 0) {
  const uses = usesOf(entry.passage);
  const isHere = !known.catalog || entry.catalog === known.catalog;
  if (uses.length && isHere) return uses[use] ?? uses[0];
  const row = rowOf(entry);
  if (!row || isReview) return null;
  const picture = [...pageText.querySelectorAll("img")].find((each) =>
    rowsOfPicture(each).includes(row),
  );
  const worded = () =>
    [...pageText.querySelectorAll("p, span")].find((each) => byWords.get(wordsOf(each)) === row);
  return picture ?? worded() ?? null;
}

function attachTo(element) {
  anchor?.classList.remove("pbe-current");
  anchor = element;
  anchor?.classList.add("pbe-current");
  placeEditor();
}

// What is in the masthead or a sidebar does not scroll with the page, so its editor does not.
function placeEditor() {
  const box = anchor && pageText.contains(anchor) && anchor.getBoundingClientRect();
  editor.classList.toggle("pbe-docked", !box?.height);
  editor.style.cssText = "";
  if (!open || !box?.height) return;
  const [column, origin] = [anchor.closest("article") ?? pageText, root].map((each) =>
    each.getBoundingClientRect(),
  );
  const room = document.documentElement.clientWidth;
  const width = Math.min(Math.max(column.width + 24, 480), 820, room - 12);
  const left = Math.max(6, Math.min(column.left + (column.width - width) / 2, room - width - 6));
  const top = box.bottom - origin.top + 10;
  editor.style.cssText = `width: ${width}px; left: ${left - origin.left}px; top: ${top}px`;
}
addEventListener("resize", placeEditor);
new ResizeObserver(placeEditor).observe(pageText);

// The whole editor, and as much of its passage as there is room for. It moves no more than it must.
function reveal() {
  open.revealed ||= Date.now();
  for (let each = anchor; (each = each?.parentElement?.closest("details"));) {
    if (!anchor.closest("summary")) each.open = true;
  }
  placeEditor();
  if (editor.classList.contains("pbe-docked")) return;
  const [above, box] = [anchor.getBoundingClientRect().top - 80, editor.getBoundingClientRect()];
  const below = box.bottom + 60 - innerHeight;
  const by = Math.min(Math.max(below, Math.min(above, 0)), field.getBoundingClientRect().top - 80);
  const { style } = document.documentElement;
  const former = style.scrollBehavior;
  style.scrollBehavior = "auto";
  scrollBy(0, by);
  style.scrollBehavior = former;
}

function focusOn(element) {
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
}

// The message may be on another page, which then opens it.
function goTo({ language = folder, catalog, passage, page }) {
  const encoded = (name) => name.split("/").map(encodeURIComponent).join("/");
  const suffix = address.match(/\.\w+$/)?.[0] ?? ".html";
  const there = isReview ? `_review/pages/${catalog}.html` : page ? page + suffix : address;
  const isHere = there === (address.match(/(^|\/)$/) ? `${address}index${suffix}` : address);
  const isShown = catalog === known.catalog && usesOf(passage).length;
  if (language === folder && (isHere || isShown)) return openEditor({ catalog, passage });
  const path = `/${encoded(language)}/${encoded(there)}`;
  remember("open", { path, target: { catalog, passage } });
  location.assign(path);
}

// One pencil, beside whatever the pointer or a finger was last on.
const pencil = button(".pencil", "✎", () => openEditor(pointed.target, pointed.element), {
  "aria-label": _("Edit the translation"),
  title: `${_("Edit the translation")} (E)`,
  tabIndex: -1,
  hidden: true,
});
let pointed = null;
let pointTimer;

function point(found) {
  pointed = found;
  const box = found?.element.getBoundingClientRect();
  pencil.hidden =
    !box?.height || found.element === anchor || box.bottom < 0 || box.top > innerHeight;
  if (pencil.hidden) return;
  const [size, room] = [30, document.documentElement.clientWidth];
  const block = found.element.closest("pre, li")?.getBoundingClientRect() ?? box;
  const isRtl = getComputedStyle(found.element).direction === "rtl";
  const gap = size + (found.element.closest("li") ? 26 : 6);
  const left = isRtl ? block.right + gap - size : block.left - gap;
  const fits = left >= 0 && left + size <= room;
  pencil.style.left = `${fits ? left : isRtl ? 4 : room - size - 4}px`;
  pencil.style.top = `${Math.max(fits ? box.top : box.top - size + 4, Math.min(64, box.bottom - size), 2)}px`;
}

// The selected passage, or the one with the focus or under the pointer, or the first in view.
function messageInHand() {
  const isInView = (element) => {
    const box = element.getBoundingClientRect();
    return box.height && box.bottom > Math.min(90, scrollY) && box.top < innerHeight;
  };
  const node = getSelection().isCollapsed ? null : getSelection().anchorNode;
  const near = [
    node?.parentElement,
    document.activeElement,
    [...document.querySelectorAll(":hover")].pop(),
  ];
  const found = [...near.map(messageAt), pointed].find((each) => each && isInView(each.element));
  return found ?? messageAt([...document.querySelectorAll("[data-passage]")].find(isInView));
}

function editInHand() {
  const found = messageInHand();
  if (found) openEditor(found.target, found.element);
  else openList();
}

if (canEdit) {
  root.append(pencil);
  document.addEventListener("pointerover", ({ target, buttons, pointerType }) => {
    clearTimeout(pointTimer);
    const found = (!buttons || pointerType !== "mouse") && messageAt(target);
    // On its way to the pencil the pointer may cross another passage, as in a table.
    const isBeside =
      !pencil.hidden &&
      found &&
      Math.abs(found.element.getBoundingClientRect().top - pencil.offsetTop) < 30;
    if (found && isBeside && found.element !== pointed.element)
      pointTimer = setTimeout(point, 300, found);
    else if (found) point(found);
    else if (target !== pencil) pointTimer = setTimeout(point, 1500, null);
  });
  addEventListener("scroll", () => pencil.hidden || point(pointed), true);
  const openOnAltClick = (event) => {
    const found = event.altKey && !event.button && messageAt(event.target);
    if (!found) return;
    event.preventDefault();
    event.stopPropagation();
    openEditor(found.target, found.element);
  };
  document.addEventListener("click", openOnAltClick, true);
  document.addEventListener("proofbook:fix", (event) => {
    const found = messageAt(event.target);
    if (!found) return;
    event.preventDefault();
    openEditor(found.target, found.element);
  });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest?.(
      "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]",
    );
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    // By the key's place where the layout has no Latin letters.
    const isE = /^[ -~]$/.test(event.key) ? event.key.toLowerCase() === "e" : event.code === "KeyE";
    if (event.key === "Escape" && open) closeEditor();
    if (!isE) return;
    event.preventDefault();
    if (event.shiftKey) openList();
    else editInHand();
  });
}
