// A number leads to its proof, which marks it in the list of quoted values and in the output.
const PARAMETER = "value";

function itemOf(proof, expression) {
  const values = [...(proof?.querySelectorAll("[data-quoted]") ?? [])];
  return values.find((each) => each.dataset.quoted === expression)?.parentElement;
}

// A spot is a line, a text, and how often the line has that text before.
function rangeOf(pre, [line, text, earlier]) {
  const lines = pre.textContent.split("\n");
  const pieces = lines[line]?.split(text) ?? [];
  if (pieces.length < earlier + 2) return null;
  let start = [...lines.slice(0, line), pieces.slice(0, earlier + 1).join(text)].join("\n").length;
  const walker = document.createTreeWalker(pre, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && start >= walker.currentNode.length) start -= walker.currentNode.length;
  if (start + text.length > walker.currentNode.length) return null;
  const range = document.createRange();
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + text.length);
  return range;
}

const outputsOf = (proof) => [...proof.querySelectorAll(".proof-output pre")];

function markOutput(pre, item) {
  for (const spot of JSON.parse(item.dataset.spots ?? "[]")) {
    rangeOf(pre, spot)?.surroundContents(make("mark", { className: "quoted" }));
  }
}

function unmark() {
  for (const mark of main.querySelectorAll(".proof mark.quoted")) {
    const parent = mark.parentNode;
    mark.replaceWith(...mark.childNodes);
    parent.normalize();
  }
  for (const item of main.querySelectorAll(".proof-quoted [aria-current]")) item.removeAttribute("aria-current");
}

// Within a list or an output that scrolls by itself.
function centre(element, frame) {
  const [inner, outer] = [element, frame].map((each) => each.getBoundingClientRect());
  if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += inner.left - outer.left - outer.width / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom) frame.scrollTop += inner.top - outer.top - outer.height / 2;
}

function mark(proof, item) {
  unmark();
  item.setAttribute("aria-current", "true");
  const value = item.querySelector("[data-quoted]");
  const marked = make("mark", { className: "quoted" });
  marked.append(...value.childNodes);
  value.append(marked);
  for (const pre of outputsOf(proof)) {
    markOutput(pre, item);
    if (pre.querySelector("mark.quoted")) centre(pre.querySelector("mark.quoted"), pre);
  }
}

function show(proof, item, scrolls) {
  mark(proof, item);
  if (!scrolls) return;
  const { edge, hold, unfold } = proofbookPlace;
  unfold(item);
  centre(item, item.parentElement);
  // From the proof's top if the screen has room for that, and else as much as fits above the value.
  const box = item.getBoundingClientRect();
  const whole = edge() + 24 + box.top - proof.getBoundingClientRect().top;
  hold(item, { y: Math.max(edge(), Math.min(whole, innerHeight - box.height - 48)) });
}

function showAddressed(scrolls) {
  const item = itemOf(addressed(), new URLSearchParams(location.search).get(PARAMETER));
  if (item) show(addressed(), item, scrolls);
}

const expressionOf = (link) => link.querySelector("[data-measured]")?.dataset.measured;

for (const link of document.querySelectorAll("a.measured-link")) {
  if (link.pathname !== location.pathname) link.search = new URLSearchParams({ [PARAMETER]: expressionOf(link) });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest?.("a.measured-link");
  const isElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || link?.pathname !== location.pathname;
  if (isElsewhere || event.defaultPrevented) return;
  event.preventDefault();
  // A second number of one proof has the same address, and would leave no way back.
  if (link.href === location.href) history.pushState(null, "");
  location.assign(link.href);
  const item = itemOf(addressed(), expressionOf(link));
  if (item) show(addressed(), item, true);
});

// The list also answers the other way round: where does this one stand?
main.addEventListener("click", ({ target }) => {
  const item = target.closest(".proof-quoted li");
  if (item && getSelection().isCollapsed) mark(item.closest(".proof"), item);
});

const lists = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollHeight > target.clientHeight) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
for (const list of main.querySelectorAll(".proof-quoted ul")) lists.observe(list);

showAddressed(false);
document.addEventListener("proofbook:arrival", () => document.documentElement.dataset.place || showAddressed(true));

window.proofbookQuoted = { itemOf, markOutput, outputsOf };
