// What is wider than the screen.

// Says on which sides there is more, and makes a tab stop of only what can be scrolled.
function markCutOff() {
  const scrolling = "pre, table, .formula, div.math, .math-wrapper, .drawing-frame";
  const frames = new Set();
  const stops = new WeakSet();

  function sidesOf(frame) {
    const spare = frame.scrollWidth - frame.clientWidth;
    if (spare < 2) return "";
    const { overflowX, direction } = getComputedStyle(frame);
    if (overflowX !== "auto" && overflowX !== "scroll") return "";
    const left = frame.scrollLeft + (direction === "rtl" ? spare : 0);
    return `${left >= 1 ? "left" : ""} ${spare - left >= 1 ? "right" : ""}`.trim();
  }

  function mark(some) {
    // All are measured before any is changed, or the page would be laid out for each.
    for (const [frame, sides] of [...some].map((each) => [each, sidesOf(each)])) {
      if (sides === (frame.dataset.more ?? "")) continue;
      if (sides) frame.dataset.more = sides;
      else delete frame.dataset.more;
      if (sides && !frame.hasAttribute("tabindex")) {
        frame.tabIndex = 0;
        stops.add(frame);
      } else if (!sides && stops.delete(frame)) frame.removeAttribute("tabindex");
    }
  }

  const sizes = new ResizeObserver((entries) => {
    const near = entries.flatMap(({ target }) => [target, target.parentElement]);
    mark(near.filter((each) => frames.has(each)));
  });

  function watch(within) {
    for (const element of [within, ...within.querySelectorAll(scrolling)]) {
      if (!element.matches(scrolling)) continue;
      // Each theme has a frame of its own around a table.
      for (const frame of element.matches("table") ? [element, element.parentElement] : [element]) {
        if (!frame || frame === main) continue;
        frames.add(frame);
        sizes.observe(frame);
      }
      if (element.matches(".drawing-frame")) sizes.observe(element.firstElementChild);
    }
  }

  watch(main);
  new MutationObserver((changes) => {
    for (const { addedNodes } of changes) {
      for (const node of addedNodes) if (node instanceof Element) watch(node);
    }
  }).observe(document.body, { childList: true, subtree: true });
  addEventListener("scroll", ({ target }) => frames.has(target) && mark([target]), true);
  // These change how wide a text is, and not its frame.
  document.fonts.ready.then(() => mark(frames));
  main.addEventListener("click", () => requestAnimationFrame(() => mark(frames)));
}

// A drawing that had to shrink can be shown at a size for reading, and moved sideways.
function letGrow(image) {
  const LARGER = 1.17; // at which a label of 9 points is 14 pixels high
  const tools = make("div", { className: "drawing-tools", hidden: true });
  const frame = make("div", { className: "drawing-frame" });
  const button = tools.appendChild(make("button", { type: "button" }));
  button.innerHTML = `<svg viewBox="0 0 20 20" aria-hidden="true"><circle cx="8.5" cy="8.5" r="6.5"/>
    <path d="m13.5 13.5 5 5M5.5 8.5h6"/><path class="upright" d="M8.5 5.5v6"/></svg>`;
  button.append(_("Enlarge"));
  button.setAttribute("aria-pressed", false);
  image.replaceWith(tools, frame);
  frame.append(image);

  function enlarge(isWanted, share = 0) {
    button.setAttribute("aria-pressed", frame.classList.toggle("enlarged", isWanted));
    const spare = frame.scrollWidth - frame.clientWidth;
    frame.scrollLeft = (getComputedStyle(frame).direction === "rtl" ? share - 1 : share) * spare;
  }

  // Safari gives an SVG that is on the page the width at which it is shown.
  const whole = make("img", { src: image.src });
  function offer() {
    if (!whole.naturalWidth || !frame.clientWidth) return;
    frame.style.setProperty("--enlarged", `${whole.naturalWidth * LARGER}px`);
    tools.hidden = frame.clientWidth > whole.naturalWidth * 0.95;
    if (tools.hidden) enlarge(false);
  }
  whole.addEventListener("load", offer);
  new ResizeObserver(() => requestAnimationFrame(offer)).observe(frame);

  const isSmall = () => !frame.classList.contains("enlarged");
  button.addEventListener("click", () => enlarge(isSmall()));
  image.addEventListener("click", ({ offsetX }) => {
    if (!tools.hidden) enlarge(isSmall(), offsetX / image.clientWidth);
  });
}

main.querySelectorAll("figure.drawing > img").forEach(letGrow);
markCutOff();
