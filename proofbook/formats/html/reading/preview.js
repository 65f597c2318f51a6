// Shows what a link leads to, where the link stands. It can be pointed at, stays, and closes on
// Escape (WCAG 1.4.13). A finger cannot hover, so its first tap shows it and its second goes on.
const MARGIN = 8;
const [TO_OPEN, TO_CLOSE] = [150, 300]; // for a pointer that only passes, or crosses to the preview
const panel = make("div", { className: "preview no-search", id: "proofbook-preview" });
panel.setAttribute("role", "tooltip");
let [current, pressed, dismissed, byKeyboard] = [null, null, null, null];
let [timer, isFirstTap] = [null, false];

function linkAt(target) {
  const link = target?.closest?.("a[href]");
  return link && main.contains(link) && proofbookPreviews.has(link) ? link : null;
}

function place() {
  const boxes = [...current.getClientRects()];
  const { clientWidth, clientHeight } = document.documentElement;
  const [top, bottom] = [boxes[0]?.top, boxes[boxes.length - 1]?.bottom];
  // A link that has just taken the focus may still be gliding into view.
  panel.style.visibility = !boxes.length || bottom < 0 || top > clientHeight ? "hidden" : "";
  if (!boxes.length) return;
  const [above, below] = [top - 2 * MARGIN, clientHeight - bottom - 2 * MARGIN];
  const body = panel.firstChild;
  const scrolled = body.scrollTop;
  Object.assign(panel.style, { left: 0, top: 0, maxHeight: "" });
  const isBelow = panel.offsetHeight <= below || below >= above;
  panel.style.maxHeight = `${isBelow ? below : above}px`;
  const origin = panel.getBoundingClientRect(); // a theme may have moved what `fixed` counts from
  const box = isBelow ? boxes[boxes.length - 1] : boxes[0];
  const left = Math.min(box.left + (box.width - origin.width) / 2, clientWidth - origin.width - MARGIN);
  panel.style.left = `${Math.max(MARGIN, left) - origin.left}px`;
  panel.style.top = `${(isBelow ? bottom + MARGIN : top - MARGIN - origin.height) - origin.top}px`;
  body.scrollTop = scrolled;
  for (const each of [body, ...body.querySelectorAll("pre")]) {
    if (each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth) each.tabIndex = 0;
  }
}

// Resolves to false if there is nothing to show.
async function open(link) {
  clearTimeout(timer);
  if (current === link) return true;
  close();
  current = link;
  const content = await proofbookPreviews.contentOf(link);
  if (current !== link || panel.isConnected) return true;
  if (!content) return Boolean(close());
  const words = link.matches(".measured-link") && link.dataset.title;
  const onward = make("a", { className: "preview-onward", href: link.href, textContent: words || _("Go there"), tabIndex: -1 });
  onward.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    link.click();
  });
  panel.textContent = "";
  panel.append(content, onward);
  panel.dir = getComputedStyle(link.closest("section") ?? main).direction;
  main.append(panel);
  link.setAttribute("aria-describedby", panel.id);
  place();
  const mark = panel.querySelector("pre mark");
  if (mark) mark.parentElement.scrollLeft = mark.offsetLeft + mark.offsetWidth + 24 - mark.parentElement.clientWidth;
  return true;
}

function close() {
  clearTimeout(timer);
  current?.removeAttribute("aria-describedby");
  current = byKeyboard = null;
  panel.remove();
}

// The browser's own tip would cover the preview.
function prepared(link) {
  if (link?.title) {
    link.dataset.title = link.title;
    link.removeAttribute("title");
  }
  return link;
}

document.addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType === "touch") return;
  const link = prepared(linkAt(target));
  if (link !== dismissed) dismissed = null;
  clearTimeout(timer);
  if (panel.contains(target) || (link && [current, dismissed].includes(link))) return;
  if (link) timer = setTimeout(open, TO_OPEN, link);
  else if (current && current !== byKeyboard) timer = setTimeout(close, TO_CLOSE);
});

document.addEventListener("pointerdown", ({ target, pointerType }) => {
  pressed = prepared(linkAt(target));
  isFirstTap = pointerType !== "mouse" && Boolean(pressed) && pressed !== current;
  if (!panel.contains(target) && pressed !== current) close();
});

document.addEventListener("focusin", ({ target }) => {
  const link = prepared(linkAt(target));
  if (link && link !== pressed) {
    open(link);
    byKeyboard = link;
  } else if (!link && !panel.contains(target) && !target.contains(panel)) {
    close();
  }
});
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  if (target === byKeyboard && !panel.contains(relatedTarget) && !panel.matches(":hover")) close();
});

// On the way down, so that no other script acts on a tap that only previews.
document.addEventListener(
  "click",
  (event) => {
    const [link, previews] = [event.target.closest?.("a[href]"), isFirstTap];
    isFirstTap = false;
    if (!link || link.matches(".preview-onward")) return;
    if (!previews || link !== pressed) return panel.contains(link) ? setTimeout(close) : close();
    event.preventDefault();
    event.stopPropagation();
    open(link).then((isShown) => isShown || link.click());
  },
  true,
);

document.addEventListener("keydown", (event) => {
  pressed = null;
  if (!current) return;
  if (event.key === "Escape") {
    dismissed = current;
    return close();
  }
  // The focus stays on the link, so the arrows move a preview that is too large for the screen.
  const [body, step] = [panel.firstChild, { ArrowDown: [0, 48], ArrowUp: [0, -48], ArrowRight: [48, 0], ArrowLeft: [-48, 0] }[event.key]];
  if (!step || !panel.isConnected || current !== byKeyboard || event.altKey || event.metaKey) return;
  const frame = (step[0] && body.querySelector("pre")) || body;
  const before = [frame.scrollLeft, frame.scrollTop].join();
  frame.scrollBy(...step);
  if (before !== [frame.scrollLeft, frame.scrollTop].join()) event.preventDefault();
});

const follow = ({ target }) => panel.isConnected && !(target instanceof Node && panel.contains(target)) && place();
for (const name of ["scroll", "resize"]) addEventListener(name, follow, { capture: true, passive: true });
panel.addEventListener("load", () => panel.isConnected && place(), true); // a picture
addEventListener("pagehide", close);
