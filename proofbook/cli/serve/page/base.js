// What every part may use. This script is added to a served page, after all of its HTML.
const { version: builtVersion, token, fresh } = document.currentScript.dataset;
const served = window.proofbookServed;
const _ = (phrase) => served.phrases[phrase];
const [folder, ...steps] = location.pathname.slice(1).split("/").map(decoded);
const address = steps.join("/"); // of the page, in its language's site
const isReview = address.startsWith("_review/");
const canEdit = Boolean(served.language) && !isFramedByStranger();
const commandKey = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
const STATES = {
  translated: _("Translated"),
  outdated: _("Outdated"),
  missing: _("Missing"),
  faulty: _("Faulty"),
};

function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

// Another site could hide the page in a frame, and have its buttons pressed unseen.
function isFramedByStranger() {
  try {
    return top.location.origin !== location.origin;
  } catch {
    return true;
  }
}

// `tag.class`. A name with a dash, and `role`, is an attribute. Text stays text.
function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.map((each) => `pbe-${each}`));
  for (const [key, value] of Object.entries(properties)) {
    if (key === "role" || key.includes("-")) element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.filter(Boolean));
  return element;
}

function fill(element, children) {
  element.textContent = "";
  element.append(...children.filter(Boolean));
  element.hidden = !element.firstChild;
}

function button(name, label, onclick, properties = {}) {
  return make(`button${name}`, { type: "button", onclick, ...properties }, label);
}

const closeButton = (onclick) =>
  button(".close", "×", onclick, { "aria-label": _("Close"), title: `${_("Close")} (Esc)` });

// In the tab's own storage, which outlasts a reload and which no other tab can overwrite.
const memory = new Map();
function recall(name) {
  try {
    return memory.has(name) ? memory.get(name) : JSON.parse(sessionStorage[`proofbook-${name}`]);
  } catch {
    return null;
  }
}

let isStoring = true;
function remember(name, value) {
  memory.set(name, value);
  try {
    sessionStorage[`proofbook-${name}`] = JSON.stringify(value);
  } catch {
    isStoring = false; // it is forbidden, or full
  }
}

// Never throws: what went wrong comes back as `refused`, a list of faults.
async function ask(question, fields = {}) {
  const catalog = fields.catalog ?? document.body.dataset.catalog ?? "";
  let message = _("The server does not answer. Your text is kept.");
  try {
    const reply = await fetch("/_proofbook/editor", {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-Proofbook-Token": token },
      referrerPolicy: "same-origin", // or a page with no referrer would send no origin
      body: JSON.stringify({ ask: question, language: folder, page: address, ...fields, catalog }),
    });
    const answer = await reply.json();
    if (!answer.bad && !answer.failed) return answer;
    if (reply.status !== 403) message = answer.bad ?? answer.failed;
  } catch {}
  return { refused: [{ message, warning: false }] };
}

function faultLine(fault, place) {
  const words = make("span", /^[ -~]{12}/.test(fault.message) ? { lang: "en", dir: "ltr" } : {});
  words.append(fault.message);
  const kind = make("b", {}, fault.warning ? _("Warning") : _("Error"));
  return make(fault.warning ? "li.warning" : "li.error", {}, kind, " ", place, place && " ", words);
}

// An input method uses Enter, Escape and the arrows itself. Safari ends the composition before
// it sends the key, which is then known only by its code.
let isComposing = false;
let lastTyped = 0;
const belongsToInputMethod = (event) => isComposing || event.isComposing || event.keyCode === 229;
addEventListener("compositionstart", () => (isComposing = true), true);
for (const type of ["compositionend", "focusout"]) {
  addEventListener(type, () => (isComposing = false), true);
}
for (const type of ["keydown", "input", "compositionend"]) {
  addEventListener(type, () => (lastTyped = Date.now()), true);
}

const root = make("div", { id: "proofbook-served", ...served.here });
const corner = make("aside.corner", { "aria-label": "proofbook serve" });
const bar = make("div.bar");
const toast = make("p.toast", { role: "status" });
corner.append(toast, bar);
root.append(corner);
document.head.append(make("style", {}, styles));
document.body.append(root);
// A theme's own shortcuts, such as "/" and the arrows, are not for what is typed here.
for (const type of ["keydown", "keyup", "keypress"]) {
  root.addEventListener(type, (event) => {
    if (!bar.contains(event.target)) event.stopPropagation();
  });
}

let toastTimer;
function tell(text) {
  toast.textContent = text;
  remember("toast", { text, at: Date.now() }); // a save is followed by a reload
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 5000);
}
if (Date.now() - recall("toast")?.at < 4000) {
  toast.textContent = recall("toast").text;
  toastTimer = setTimeout(() => (toast.textContent = ""), 3000);
}

// The page's own colours, whatever its theme, are judged by its text.
function matchScheme() {
  const [red, green, blue] = getComputedStyle(document.body)
    .color.match(/[\d.]+/g)
    .map(Number);
  root.classList.toggle("pbe-dark", red + green + blue > 384);
}
matchScheme();
matchMedia("(prefers-color-scheme: dark)").addListener(matchScheme);
for (const element of [document.documentElement, document.body]) {
  new MutationObserver(matchScheme).observe(element, { attributes: true });
}

// The messages of this page and of the whole book's frame, with all that `check` says.
let known = { catalog: "", rows: [], faults: [], pictures: {} };
async function learnPage() {
  const answer = canEdit ? await ask("page") : {};
  if (!answer.rows) return;
  known = answer;
  root.dispatchEvent(new Event("known"));
}
