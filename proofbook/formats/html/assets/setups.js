// Shows a number's values on other set-ups. They come from strangers, and are only ever text.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const { book, values } = JSON.parse(document.getElementById("proofbook-setups").textContent);
  const MARGIN = 8;
  const panel = make("div", "setups-panel");
  Object.assign(panel, { id: "proofbook-setups-panel", role: "tooltip", hidden: true });
  document.body.append(panel);
  let current = null;
  let closing;

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  function row({ setup, value, machine, state, note }) {
    const name = make("th", "", make("bdi", "", setup));
    name.scope = "row";
    if (machine) name.append(make("small", "", make("bdi", "", machine)));
    if (note) name.append(make("small", `setup-${state}`, note));
    return make("tr", "", name, make("td", "", make("bdi", "", value)));
  }

  function place() {
    const box = current.getClientRects()[0];
    if (!box) return close();
    const { clientWidth, clientHeight } = document.documentElement;
    const [above, below] = [box.top - 2 * MARGIN, clientHeight - box.bottom - 2 * MARGIN];
    Object.assign(panel.style, { left: 0, maxHeight: "" });
    const isBelow = panel.offsetHeight <= below || below >= above;
    panel.style.maxHeight = `${isBelow ? below : above}px`;
    const centred = box.left + (box.width - panel.offsetWidth) / 2;
    panel.style.left = `${Math.max(MARGIN, Math.min(centred, clientWidth - panel.offsetWidth - MARGIN))}px`;
    panel.style.top = `${isBelow ? box.bottom + MARGIN : box.top - MARGIN - panel.offsetHeight}px`;
  }

  function open(trigger, number, source) {
    clearTimeout(closing);
    if (current === trigger) return;
    close();
    const rows = [{ setup: book, value: number.textContent }, ...values[number.dataset.measured]];
    panel.replaceChildren(make("table", "", ...rows.map(row)));
    if (source) {
      panel.append(Object.assign(make("a", "", source), { href: trigger.href, tabIndex: -1, onclick: close }));
    }
    current = trigger;
    trigger.setAttribute("aria-describedby", panel.id);
    panel.hidden = false;
    place();
  }

  function close() {
    clearTimeout(closing);
    current?.removeAttribute("aria-describedby");
    current = null;
    panel.hidden = true;
  }

  // The pointer needs a moment to cross from the number to the panel.
  function leave({ pointerType }) {
    if (pointerType !== "touch" && !current?.matches(":focus-visible")) closing = setTimeout(close, 250);
  }

  for (const number of document.querySelectorAll("[data-measured]")) {
    const link = number.closest("a");
    if (!Object.hasOwn(values, number.dataset.measured)) continue;
    if (link && !link.matches(".measured-link")) continue; // a tap there is the author's link's
    const trigger = link ?? number;
    const source = link?.title;
    const show = () => open(trigger, number, source);
    let isFirstTap = false;
    trigger.removeAttribute("title"); // the browser's own tip would cover the panel
    trigger.classList.add("has-setups");
    if (!link) trigger.tabIndex = 0;
    trigger.addEventListener("pointerenter", ({ pointerType }) => pointerType !== "touch" && show());
    trigger.addEventListener("pointerleave", leave);
    trigger.addEventListener("focus", () => trigger.matches(":focus-visible") && show());
    trigger.addEventListener("blur", () => current === trigger && !panel.matches(":hover") && close());
    // A finger cannot hover, so its first tap shows the values and its second follows the link.
    trigger.addEventListener("pointerdown", ({ pointerType }) => {
      isFirstTap = pointerType === "touch" && current !== trigger;
    });
    trigger.addEventListener("click", (event) => {
      if (isFirstTap) event.preventDefault();
      if (isFirstTap || !link) show();
      else close();
      isFirstTap = false;
    });
  }

  panel.addEventListener("pointerenter", () => clearTimeout(closing));
  panel.addEventListener("pointerleave", leave);
  panel.addEventListener("mousedown", (event) => event.target.closest("a") && event.preventDefault());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  document.addEventListener("pointerdown", ({ target }) => {
    if (current && !current.contains(target) && !panel.contains(target)) close();
  });
  for (const name of ["scroll", "resize"]) {
    addEventListener(name, ({ target }) => current && target !== panel && place(), true);
  }
});
