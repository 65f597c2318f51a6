// Where a page opens: where the reader left it, or else at the place that `?at=` names.
const { edge, folds, here, hold, isShown, release, unfold } = proofbookPlace;
const PAUSE = 350; // Safari refuses more than 100 changes to the history in 30 seconds
const PARAMETERS = ["at", "y", "share", "open"];
const LEFT = `proofbook-left ${location.pathname}`;
let [timer, isBehind, hasReturned] = [null, false, false];

// The history keeps it, entry by entry, also where storage is forbidden.
function now() {
  const entry = history.state?.proofbookPlace?.entry ?? Math.random();
  const states = folds().map(({ element, name, at }) => ({ name, at, open: element.open }));
  return { entry, time: Date.now(), marks: scrollY > 0 ? here().marks : [], folds: states };
}

function save(address) {
  try {
    history.replaceState({ ...history.state, proofbookPlace: now() }, "", address);
  } catch {} // too often, or in a sandbox
}

function saveSoon() {
  isBehind = timer !== null;
  if (isBehind) return;
  save();
  timer = setTimeout(() => {
    timer = null;
    if (isBehind) saveSoon();
  }, PAUSE);
}

// By the time a page is left, its entry can no longer be changed.
function saved() {
  const kept = history.state?.proofbookPlace;
  try {
    const left = JSON.parse(sessionStorage.getItem(LEFT));
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    if (kept ? left.entry === kept.entry && left.time >= kept.time : isReload) return left;
  } catch {}
  return kept;
}

function reopen(states) {
  const all = folds();
  const [before, after] = [states, all].map((each) => new Set(each.map(({ at }) => at)));
  for (const { element, name, at } of all) {
    // An answer is known by its words, unless they were edited, and a script by its proof.
    const isSame = (each) => (at && before.has(at) ? each.at === at : !(each.at && after.has(each.at)) && each.name === name);
    const alike = states.filter(isSame);
    const state = alike.find((each) => each.name === name) ?? alike[0];
    if (state) element.open = state.open;
  }
}

// The next Tab goes on from here, and a screen reader starts here.
function focusOn(passage) {
  if (passage.hasAttribute("tabindex")) return;
  passage.tabIndex = -1;
  passage.dataset.arrival = "";
  passage.addEventListener("blur", () => passage.removeAttribute("tabindex"), { once: true });
  passage.focus({ preventScroll: true });
}

// After Back the focus is where it was left, or nowhere, and Tab would take the page there.
function resumeTabbing({ key }) {
  if (key !== "Tab" || !hasReturned) return;
  hasReturned = false;
  const { top, bottom } = document.activeElement.getBoundingClientRect();
  const isLost = document.activeElement === document.body || bottom < 0 || top > innerHeight;
  const { marks, passage } = here();
  const whole = marks.find(({ at, share }) => at && !share);
  if (isLost && passage && scrollY > 0) focusOn(whole ? passageAt(whole.at) : passage);
}

function goBack({ marks }) {
  hasReturned = true;
  for (const mark of marks) {
    const element = mark.at ? passageAt(mark.at) : document.getElementById(mark.id);
    if (element && isShown(element)) return hold(element, mark);
  }
}

function arrive(query) {
  const passage = query.get("at") && passageAt(query.get("at"));
  if (!passage) return null;
  for (const { element, name } of folds()) if (query.getAll("open").includes(name)) element.open = true;
  unfold(passage);
  const [y, share] = ["y", "share"].map((name) => parseFloat(query.get(name)));
  const usual = edge() + innerHeight / 6;
  hold(passage, { y: Number.isFinite(y) ? Math.min(y, innerHeight * 0.9) : usual, share: share > 0 ? Math.min(share, 1) : 0 });
  passage.classList.add("arrived");
  setTimeout(() => passage.classList.remove("arrived"), 3000);
  addEventListener("load", () => document.activeElement === document.body && focusOn(passage), { once: true });
  return passage;
}

// Or a link to a heading, copied from this page, would lead to the passage.
function forgetArrival() {
  const url = new URL(location.href);
  if (!url.searchParams.has("at")) return;
  for (const name of PARAMETERS) url.searchParams.delete(name);
  save(url.href);
}

const left = saved();
if (left) {
  reopen(left.folds);
  goBack(left);
  document.documentElement.dataset.place = "kept";
} else {
  const passage = arrive(new URLSearchParams(location.search));
  if (passage) document.documentElement.dataset.place = "asked";
  else if (addressed()) unfold(addressed());
  document.dispatchEvent(new CustomEvent("proofbook:arrival", { detail: passage ?? addressed() }));
}

addEventListener("scroll", saveSoon, { passive: true });
addEventListener("toggle", ({ target }) => main.contains(target) && saveSoon(), true);
addEventListener("click", ({ target }) => target.closest?.("a[href], button") && save(), true);
for (const name of ["pointerdown", "keydown"]) addEventListener(name, forgetArrival, { capture: true, once: true });
addEventListener("keydown", resumeTabbing, true);
addEventListener("pointerdown", () => (hasReturned = false), true); // which says where Tab starts
addEventListener("popstate", ({ state }) => (state?.proofbookPlace ? goBack(state.proofbookPlace) : release()));
addEventListener("pagehide", () => {
  try {
    sessionStorage.setItem(LEFT, JSON.stringify(now()));
  } catch {} // storage may be forbidden
});
