// Follows the builds. A reload waits for a pause in typing, and what was open is opened again.
const PAUSE = 1200; // milliseconds
const savedHere = new Map(); // the elements of the entries that this page has saved
let shownVersion = builtVersion;
let isBehind = false;
let isOwnBuild = false;
let reloadTimer;

function noteSave(entry, element) {
  savedHere.set(entry.passage, element);
  remember("saved", entry.place);
  isOwnBuild = true;
}

function reloadWhenIdle() {
  clearTimeout(reloadTimer);
  isBehind = true;
  const isTyping = isOurs(document.activeElement) && Date.now() - lastTyped < PAUSE;
  const wouldLose = !isStoring && (open || ownDrafts().length);
  const isBusy = saving || !list.hidden || root.classList.contains("pbe-waiting");
  if (isComposing || isTyping || isBusy || wouldLose) reloadTimer = setTimeout(reloadWhenIdle, 200);
  else location.reload();
}

// One who has gone on to the next entry sees the last one mended, and is not interrupted.
async function showSaved() {
  isBehind = true;
  const reply = await fetch(location.href).catch(() => null);
  if (!reply?.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const pictures = fresh.querySelectorAll("[role=main] img, main img");
  pageText.querySelectorAll("img").forEach((image, at, all) => {
    if (all.length !== pictures.length || ![...savedHere.values()].includes(image)) return;
    for (const name of ["src", "alt"])
      image.setAttribute(name, pictures[at].getAttribute(name) ?? "");
  });
  for (const passage of savedHere.keys()) {
    const others = usesOf(passage, fresh);
    usesOf(passage).forEach((element, at) => {
      if (!others[at]) return;
      element.innerHTML = others[at].innerHTML;
      for (const name of ["lang", "dir", "class"]) {
        if (others[at].hasAttribute(name))
          element.setAttribute(name, others[at].getAttribute(name));
        else element.removeAttribute(name);
      }
    });
  }
  const [counts, newCounts] = [document, fresh].map((page) => page.querySelector(".summary"));
  if (isReview && counts && newCounts) counts.replaceWith(newCounts);
  markDrafts();
  if (open) attachTo(anchor?.isConnected ? anchor : elementOf(open.entry));
}

let lastNews = null;
function hear(text) {
  const news = JSON.parse(text);
  root.classList.toggle("pbe-building", news.building);
  if (news.building) {
    if (lastNews === null) learnPage(); // there is no need to wait for that
    lastNews = "";
    return;
  }
  if (text === lastNews) return; // the server says it again, to find out who has gone
  // A failed build publishes nothing, but the review pages are then made for each visit.
  const isReviewStale = isReview && lastNews !== null && (news.stale || build.stale);
  if (news.version !== shownVersion || isReviewStale) {
    shownVersion = news.version;
    if (open && isOwnBuild) showSaved();
    else reloadWhenIdle();
  }
  [lastNews, build, isOwnBuild] = [text, news, false];
  known = { ...known, faults: known.faults.filter((fault) => fault.warning) };
  showAllFaults(false);
  check();
  learnPage();
}

let events;
function listen() {
  events?.close();
  // A browser allows six connections to a server, so hidden tabs give theirs up.
  if (document.hidden) return;
  if (lastNews) lastNews = ""; // a build may have come and gone unheard
  events = new EventSource(`/_proofbook/events?${encodeURIComponent(folder)}`);
  events.onmessage = (event) => hear(event.data);
}
document.addEventListener("visibilitychange", listen);
root.addEventListener("closed", () => isBehind && reloadWhenIdle());
listen();

const wasOpen = recall("open");
if (canEdit && wasOpen?.path === location.pathname) {
  if (wasOpen.state) {
    const picture = pageText.querySelectorAll("img")[wasOpen.picture];
    show(wasOpen.state, picture ?? elementOf(wasOpen.state.entry, wasOpen.use));
    field.setSelectionRange(...wasOpen.selection);
  } else {
    addEventListener("load", () => openEditor(wasOpen.target)); // when it has its layout
  }
}
