// Results as you type, under the theme's own search field. Where that is out of sight, as on a
// phone, a sheet opens with a field of its own. The index is loaded when the first letter is typed.
const SHOWN = 8;
const root = new URL("../../", document.querySelector('script[src*="proofbook/reading.js"]').src).href;
const actionOf = ({ form }) => new URL(form.getAttribute("action") ?? "", location.href).href;
const pageField = document.querySelector("#search-page input");
const fields = [...document.querySelectorAll("form input[name=q]")].filter(
  (field) =>
    field !== pageField &&
    /^search(\.html|\/|\/index\.html)?([?#]|$)/.test(actionOf(field).replace(root, "")),
);
if (!pageField && !fields.length) return;

function element(tag, attributes, ...children) {
  const made = make(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

let loading;
function engine() {
  const load = (name) =>
    new Promise((onload, onerror) =>
      document.head.append(make("script", { src: root + name, onload, onerror })),
    );
  const read = async () => {
    if (!pageField) await Promise.all([load("searchindex.js"), load("searchengine.js")]);
    while (!window.proofbookSearch.prepare(25)) await new Promise((resolve) => setTimeout(resolve));
    return window.proofbookSearch;
  };
  return (loading = loading ?? read());
}

// Makes the field an ARIA combobox. The focus stays in it, and Enter opens the chosen result.
let made = 0;
function suggest(field, { onShow, onLeave }) {
  const id = `search-list-${++made}`;
  const summary = element("p", { class: "search-summary", role: "status" });
  const list = element("div", { id, role: "listbox", "aria-label": _("Search results") });
  const panel = element("div", { class: "search-panel no-search", hidden: "" }, summary, list);
  const states = { role: "combobox", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  Object.assign(states, { "aria-autocomplete": "list", "aria-controls": id, "aria-expanded": "false" });
  for (const [name, value] of Object.entries(states)) field.setAttribute(name, value);
  const everything = () =>
    `${actionOf(fields[0]).replace(/[?#].*/, "")}?${new URLSearchParams({ q: field.value })}`;
  let [chosen, turn, updated] = [0, 0, null];

  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === index));
    const option = list.children[index];
    if (!option) return field.removeAttribute("aria-activedescendant");
    field.setAttribute("aria-activedescendant", option.id);
    const [box, frame] = [option.getBoundingClientRect(), list.getBoundingClientRect()];
    list.scrollTop += Math.min(0, box.top - frame.top) || Math.max(0, box.bottom - frame.bottom);
  }

  function show(text, options) {
    summary.textContent = text;
    list.textContent = "";
    for (const [at, [href, ...children]] of options.entries()) {
      list.append(element("a", { id: `${id}-${at}`, role: "option", tabindex: -1, href }, ...children));
    }
    [panel.hidden, list.hidden] = [!text, !options.length];
    field.setAttribute("aria-expanded", options.length > 0);
    if (text) onShow?.();
    choose(0);
  }

  function close() {
    turn++;
    show("", []);
  }

  async function update() {
    if (!field.value.trim()) return close();
    const mine = ++turn;
    if (panel.hidden) show(_("Searching…"), []);
    const search = await engine().catch(() => (loading = null));
    await new Promise((resolve) => setTimeout(resolve, search?.pause())); // keys that are waiting come first
    if (mine !== turn) return;
    if (!search) return show(_("The search could not be loaded."), []);
    const { summary: text, results } = search.find(field.value);
    const options = results.slice(0, SHOWN).map((result) => {
      const { address, heading, page, context } = result();
      context.className = "context";
      context.dir = "auto";
      return [root + address, heading, " ", element("small", {}, page), " ", context];
    });
    show(text, results.length > SHOWN ? [...options, [everything(), _("All results")]] : options);
  }

  const refresh = () => (updated = update());
  field.addEventListener("input", (event) => window.proofbookText.isUnconverted(event) || refresh());
  field.addEventListener("compositionend", refresh);
  field.addEventListener("click", () => panel.hidden && refresh());
  field.addEventListener("keydown", async (event) => {
    if (event.isComposing || event.keyCode === 229) return; // the input method's own keys
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (panel.hidden) return refresh();
      await updated; // which would undo the step
      if (list.children.length) choose((chosen + step + list.children.length) % list.children.length);
    } else if (event.key === "Enter" && field.value.trim()) {
      event.preventDefault();
      await (panel.hidden ? refresh() : updated);
      list.children[chosen]?.click();
    } else if (event.key === "Escape") {
      const wasOpen = !panel.hidden;
      if (wasOpen) event.preventDefault(); // which would empty the field
      close();
      onLeave(wasOpen);
    }
  });
  panel.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  list.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    setTimeout(() => (close(), onLeave(false))); // the result may be on this page
  });
  return { panel, close, refresh };
}

let cameFrom = null; // what had the focus before the shortcut
function goBack() {
  document.activeElement.blur();
  cameFrom?.focus({ preventScroll: true });
  cameFrom = null;
}

function dropDown(field) {
  const { panel, close } = suggest(field, { onShow: place, onLeave: (wasOpen) => wasOpen || goBack() });
  panel.classList.add("search-drop");
  panel.setAttribute("role", "region");
  panel.setAttribute("aria-label", _("Search results"));
  // Outside the theme's sidebar, which would cut it off; but nothing shows above a modal dialog.
  (field.closest("dialog") ?? document.body).append(panel);

  function place() {
    if (panel.hidden) return;
    Object.assign(panel.style, { left: 0, top: 0 }, pageColours());
    const [box, own] = [field.getBoundingClientRect(), panel.getBoundingClientRect()];
    const width = document.documentElement.clientWidth;
    const wanted = box.left + box.right > width ? box.right - own.width : box.left;
    const left = Math.max(8, Math.min(wanted, width - own.width - 8));
    const [above, below] = [box.top - 14, innerHeight - box.bottom - 14];
    const isAbove = below < 240 && above > below;
    panel.style.maxHeight = `${isAbove ? above : below}px`;
    const top = isAbove ? box.top - 6 - panel.offsetHeight : box.bottom + 6;
    Object.assign(panel.style, { left: `${left - own.left}px`, top: `${top - own.top}px` });
  }

  field.addEventListener("blur", close);
  addEventListener("resize", place);
  addEventListener("scroll", ({ target }) => target.parentNode === panel || place(), {
    capture: true,
    passive: true,
  });
}

// Another theme has no variables of ours, and may be dark without saying so.
function pageColours() {
  const { color } = getComputedStyle(main);
  const [red, green, blue] = color.match(/[\d.]+/g).map(Number);
  return { color, backgroundColor: `var(--pb-card, ${red + green + blue > 384 ? "#1e1e21" : "#fff"})` };
}

let openSheet = (text) => {
  const field = element("input", {
    type: "search",
    enterkeyhint: "go",
    "aria-label": _("Search"),
    placeholder: _("Search"),
  });
  const button = element("button", { type: "button", "aria-label": _("Close the search") }, "×");
  const sheet = element("div", {
    class: "search-sheet no-search",
    role: "dialog",
    "aria-modal": true,
    "aria-label": _("Search"),
  });
  const leave = () => {
    sheet.hidden = true;
    goBack();
  };
  const { panel, refresh } = suggest(field, { onLeave: leave });
  const card = element("div", {}, element("div", { class: "search-form" }, field, button), panel);
  sheet.append(card);
  sheet.addEventListener("click", ({ target }) => (target === sheet || target === button) && leave());
  sheet.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target === button) leave();
    if (event.key !== "Tab") return;
    event.preventDefault();
    (event.target === field ? button : field).focus();
  });
  // A phone's keyboard covers the foot of the window, and would hide the last results.
  const fit = () => (card.style.maxHeight = `${window.visualViewport?.height ?? innerHeight}px`);
  window.visualViewport?.addEventListener("resize", fit);
  document.body.append(sheet);
  openSheet = (typed) => {
    cameFrom = document.activeElement;
    sheet.hidden = false;
    Object.assign(card.style, pageColours());
    fit();
    field.value = typed || field.value;
    field.focus({ preventScroll: true });
    field.select();
    refresh();
  };
  openSheet(text);
};

function isInSight(field) {
  const { left, top, width, height } = field.getBoundingClientRect();
  return width > 40 && document.elementFromPoint(left + width / 2, top + height / 2) === field;
}

for (const field of fields) {
  dropDown(field);
  field.form.addEventListener("submit", (event) => {
    if (field.value.trim() && field.offsetWidth) return; // the button leads to every result
    event.preventDefault();
    if (pageField) pageField.focus();
    else if (field.offsetWidth) field.focus();
    else openSheet(field.value);
  });
}

// Before the theme's own shortcuts, which lead to the same field or to a box without results.
addEventListener(
  "keydown",
  (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey, target } = event;
    const isTyping = target.isContentEditable || target.matches?.("input, textarea, select");
    const isSlash = key === "/" && !isTyping && !ctrlKey && !metaKey && !altKey;
    const isK = key?.toLowerCase() === "k" && (ctrlKey || metaKey) && !altKey && !shiftKey;
    if (!isSlash && !(isK && (!isTyping || target.matches("input[type=search], input[name=q]")))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const field =
      target.closest?.(".search-sheet")?.querySelector("input") ?? pageField ?? fields.find(isInSight);
    if (!field) return openSheet("");
    if (target !== field && !target.closest?.(".search-sheet")) cameFrom = document.activeElement;
    field.focus({ preventScroll: field !== pageField });
    field.select();
  },
  true,
);
