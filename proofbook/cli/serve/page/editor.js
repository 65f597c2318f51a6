// The editor of one entry. It lies over the page below its passage, so that no text moves.
const field = make("textarea", { id: "proofbook-translation", rows: 2, ...served.here });
const reason = make("input", { type: "text", dir: "auto" });
const reviewed = make("input", { type: "checkbox" });
const parts = {
  head: make("p.title"),
  source: make("p.source", served.source),
  about: make("div.about"),
  conflict: make("div.conflict", { role: "alert", hidden: true }),
  preview: make("div.preview", { hidden: true }),
  faults: make("ul.faults"),
  reason: make("label.reason", { hidden: true }, _("Differs on purpose, because:"), reason),
  beside: make("div.chips", { role: "group", "aria-label": _("Translation") }),
};
const keyed = (label, keys) => make("span", {}, label, make("kbd", { "aria-hidden": true }, keys));
const actions = {
  save: button(".primary", keyed(_("Save"), `${commandKey} ↵`), () => save(), {
    "aria-keyshortcuts": "Control+Enter Meta+Enter",
  }),
  onward: button("", keyed(_("Save and go on"), `${commandKey} ⇧ ↵`), () => saveAndGoOn(), {
    "aria-keyshortcuts": "Control+Shift+Enter Meta+Shift+Enter",
    title: _("Next that needs work"),
  }),
  unfinished: button("", _("Save as unfinished"), () => save({ unfinished: true })),
  discard: button(".quiet", _("Discard"), () => discard()),
};
const stepButton = (mark, label, by) =>
  button(".close", mark, () => step(by), { "aria-label": label, title: `${label} (Alt ${mark})` });
const editor = make(
  "div.card.editor",
  { id: "proofbook-editor", role: "dialog", "aria-label": _("Edit the translation"), hidden: true },
  make("div.head", {}, parts.head, stepButton("↑", _("Previous"), -1), stepButton("↓", _("Next"), 1),
    closeButton(() => closeEditor())),
  parts.beside, parts.source, parts.about, parts.conflict,
  make("label.unseen", { htmlFor: field.id }, _("Translation")), field,
  parts.preview, make("div", { "aria-live": "polite" }, parts.faults), parts.reason,
  make("div.actions", {}, ...Object.values(actions), make("label.tick", {}, reviewed, _("I have reviewed this"))),
);
root.prepend(editor);

// While it is open: the `entry` as the server gave it, and the text that lost a conflict.
let open = null;
let anchor = null;
let cameFrom = null;
let turn = 0; // an answer to an earlier question is dropped
let checkTimer;
let saving = null;

// A textarea makes every line end a plain one, which is no edit.
const isEdited = () => field.value !== open.entry.text.replace(/\r\n?/g, "\n");
const isDirty = () =>
  isEdited() || reason.value !== open.entry.reason || reviewed.checked !== open.entry.reviewed;
const typed = () => ({
  text: isEdited() ? field.value : open.entry.text,
  reason: reason.value,
  reviewed: reviewed.checked,
});
const named = ({ catalog, passage, version } = open.entry) => ({ catalog, passage, version });

async function openEditor(target, element = null) {
  const mine = ++turn;
  root.classList.add("pbe-waiting");
  const draft = ownDrafts().find(({ entry }) => nameOf(entry) === nameOf(target));
  const answer = await ask("entry", { ...named(target), source: draft?.entry.source ?? "" });
  root.classList.remove("pbe-waiting");
  if (mine !== turn) return;
  if (!answer.entry && !draft) {
    return tell(answer.refused?.[0].message ?? _("This text is no longer in the source."));
  }
  const kept = draft ?? draftOf(answer.entry);
  show(kept ?? { entry: answer.entry, ...answer.entry }, element ?? elementOf(kept?.entry ?? answer.entry));
  reveal();
}

function show({ entry, text, reason: why, reviewed: isTicked, other, ticked }, element) {
  if (!open) cameFrom = document.activeElement;
  open = { entry, other, ticked };
  [field.value, reason.value, reviewed.checked] = [text, why, isTicked];
  editor.hidden = false;
  closeList();
  attachTo(element);
  describe();
  showFaults([]);
  fill(parts.preview, []);
  showOther();
  field.focus({ preventScroll: true });
  keep();
  check();
}

function closeEditor() {
  if (!open) return;
  if (isDirty()) tell(_("Your unsaved text is kept."));
  const back = cameFrom !== document.body && cameFrom?.offsetParent ? cameFrom : anchor;
  const hadFocus = editor.contains(document.activeElement);
  [open, editor.hidden] = [null, true];
  turn++;
  remember("open", null);
  attachTo(null);
  if (hadFocus && back) focusOn(back);
  root.dispatchEvent(new Event("closed"));
}

function keep() {
  const state = { ...open, ...typed() };
  if (isDirty()) keepDraft(open.entry, state);
  else if (draftOf(open.entry)) dropDraft(open.entry);
  const selection = [field.selectionStart, field.selectionEnd];
  remember("open", { path: location.pathname, state, selection, use: useOf(anchor) });
  actions.discard.hidden = !isDirty();
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

// As typing does, so that it can be undone.
function type(text, replacing = false) {
  field.focus();
  if (replacing) field.select();
  if (document.execCommand(text ? "insertText" : "delete", false, text)) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function discard() {
  if (isEdited()) type(open.entry.text, true);
  [reason.value, reviewed.checked, open.ticked] = [open.entry.reason, open.entry.reviewed, false];
  field.focus();
  keep();
  check();
}

function describe() {
  const { entry } = open;
  const chip = (text, ...label) => button(".chip", make("span", {}, ...label), () => type(text));
  const row = (title, children) =>
    children.length && make("div.chips", {}, make("span.label", {}, title), ...children);
  const badge = make(`span.badge.${entry.state}`, {}, STATES[entry.state]);
  fill(parts.head, [badge, make("span.place", { dir: "ltr" }, entry.place)]);
  parts.source.textContent = entry.source;
  const changes = make("p.changes", { innerHTML: entry.changesHtml, ...served.source });
  const terms = entry.terms.flatMap(({ source, write, never }) => [
    ...write.map((word) => chip(word, make("bdi.term", served.source, source), " ", word)),
    ...never.map((word) => make("del.never", { title: source }, word)),
  ]);
  const pieces = entry.pieces.map(({ typed: text, value }) =>
    chip(text, make("code", { dir: "ltr" }, text), value && " ", value && make("b", {}, value)),
  );
  const copy = button(".chip", _("Copy the original"), () => type(entry.source, true));
  fill(parts.about, [
    entry.changesHtml && make("div", {}, make("span.label", {}, _("What changed in the original")), changes),
    ...entry.notes.map((note) => make("p.note", { dir: "auto" }, note)),
    row(_("Terms"), terms),
    row(_("Insert"), entry.text ? pieces : [copy, ...pieces]),
  ]);
  showBeside();
}

// A drawing's labels are in its picture, so they are offered wherever one of them is open.
function showBeside() {
  const here = rowOf(open.entry);
  const isPicture = anchor?.matches("img");
  const rows = isPicture && here ? known.rows.filter((row) => row.group === here.group) : [];
  const chips = rows.map((row) =>
    button(".chip", row.text || row.source, () => openEditor(row, anchor), { "aria-pressed": row === here }),
  );
  fill(parts.beside, chips.length > 1 ? chips : []);
}

function showFaults(faults, withPlaces = false) {
  const isFaulty = !withPlaces && faults.some((fault) => !fault.warning);
  const place = (fault) => withPlaces && fault.place && make("code", { dir: "ltr" }, fault.place);
  fill(parts.faults, faults.map((fault) => faultLine(fault, place(fault))));
  field.setAttribute("aria-invalid", isFaulty);
  for (const each of [actions.save, actions.onward]) each.setAttribute("aria-disabled", isFaulty);
  actions.unfinished.hidden = !isFaulty;
  const isInUse = reason.value || document.activeElement === reason;
  parts.reason.hidden = !isInUse && (withPlaces || !faults.length);
}

// Neither text is lost: the one that is not chosen stays in view.
function showConflict(theirs) {
  const choose = (isTheirs) => () => {
    const other = isTheirs ? field.value : theirs.text;
    Object.assign(open, { entry: theirs, other });
    describe();
    showOther();
    if (isTheirs) discard();
    else field.focus(), keep(), check();
  };
  if (parts.conflict.dataset.shows === theirs.version + field.value) return;
  parts.conflict.dataset.shows = theirs.version + field.value;
  fill(parts.conflict, [
    make("b", {}, _("This entry was changed elsewhere. It now reads:")),
    make("p.source", {}, theirs.text),
    make("p.changes", { innerHTML: theirs.differencesHtml }),
    make("div.actions", {}, button("", _("Keep mine"), choose(false)), button("", _("Use that one"), choose(true))),
  ]);
}

function showOther() {
  delete parts.conflict.dataset.shows;
  const title = make("span.label", {}, _("The other version"));
  fill(parts.conflict, open.other ? [title, make("p.source", {}, open.other)] : []);
}

async function check() {
  clearTimeout(checkTimer);
  if (!open || isComposing) return;
  const mine = ++checks;
  const asked = open;
  const answer = await ask("check", { ...named(), ...typed() });
  if (mine !== checks || asked !== open || isComposing) return;
  if (answer.refused) return showFaults(answer.refused, true);
  if (answer.gone) return follow();
  if (answer.conflict && !saving) {
    if (!isDirty()) return show({ entry: answer.conflict, ...answer.conflict }, anchor);
    showConflict(answer.conflict);
  }
  showFaults(answer.faults);
  parts.preview.innerHTML = answer.previewHtml;
  parts.preview.hidden = parts.preview.textContent.trim() === field.value.trim();
  if (document.activeElement === field && Date.now() - open.revealed < 1500) reveal();
}
let checks = 0;

// The source has changed, and what was typed goes to the text that took its place.
async function follow() {
  const asked = open;
  const { entry } = await ask("entry", { ...named(), source: open.entry.source });
  if (asked !== open) return;
  if (!entry || draftOf(entry)) {
    return showFaults([{ message: _("This text is no longer in the source.") }], true);
  }
  const state = isDirty() ? { ...typed(), reviewed: false, other: entry.text } : entry;
  dropDraft(open.entry);
  show({ ...state, entry }, elementOf(entry) ?? anchor);
}

// Resolves to whether it was saved. A second press waits for the first.
function save(options = {}) {
  if (!saving) saving = write(options).finally(() => (saving = null));
  return saving;
}

async function write({ unfinished = false, staying = false }) {
  const [asked, sent] = [open, typed()];
  checks++;
  const answer = await ask("save", { ...named(), ...sent, unfinished });
  if (answer.saved) noteSave(answer.saved, anchor);
  if (asked !== open) {
    if (answer.saved && draftOf(asked.entry)?.text === sent.text) dropDraft(asked.entry);
    return false;
  }
  if (!answer.saved) {
    if (answer.conflict) showConflict(answer.conflict);
    else if (answer.gone) follow();
    else await explain(answer.refused);
    if (open) reveal();
    return false;
  }
  const hasTypedOn = isComposing || JSON.stringify(typed()) !== JSON.stringify(sent);
  Object.assign(open, { entry: answer.saved, other: "" });
  if (!hasTypedOn) {
    [field.value, reason.value] = [answer.saved.text, answer.saved.reason];
    reviewed.checked = answer.saved.reviewed;
  }
  describe();
  showOther();
  keep();
  tell(`${_("Saved")} · ${answer.saved.place}`);
  if (!staying && !hasTypedOn) closeEditor();
  return !hasTypedOn;
}

// The draft's own faults are shown as they are while typing, and any others with their files.
async function explain(refused) {
  await check();
  if (field.getAttribute("aria-invalid") !== "true") showFaults(refused, true);
}

// Going on from an outdated text that was not touched says that it still holds, as Save does.
async function saveAndGoOn() {
  if (await save({ staying: true })) goOn();
}

async function goOn() {
  const answer = await ask("next", open ? named() : {});
  if (answer.passage) return goTo(answer);
  closeEditor();
  tell(answer.refused?.[0].message ?? _("Nothing else needs work."));
}

function step(by) {
  const rows = known.rows.filter((row) => row.catalog === open.entry.catalog);
  const row = rows[rows.indexOf(rowOf(open.entry)) + by];
  if (row) openEditor(row);
}

editor.addEventListener("input", ({ target }) => {
  // A mark that was there is for the text that was there.
  if (target === reviewed) open.ticked = true;
  else if (!open.ticked) reviewed.checked = open.entry.reviewed && !isEdited();
  keep();
  checks++;
  clearTimeout(checkTimer);
  checkTimer = setTimeout(check, 200);
});
editor.addEventListener("compositionend", () => (checkTimer = setTimeout(check, 200)));
addEventListener("pagehide", () => open && recall("open")?.state && keep());
root.addEventListener("known", () => open && showBeside());

editor.addEventListener("keydown", (event) => {
  if (belongsToInputMethod(event)) return;
  const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key === "Escape") closeEditor();
  else if (isCommand && event.key === "Enter") event.shiftKey ? saveAndGoOn() : save();
  else if (isCommand && event.key === "s") save({ staying: true });
  else if (event.altKey && event.key === "ArrowDown") event.shiftKey ? goOn() : step(1);
  else if (event.altKey && event.key === "ArrowUp") step(-1);
  else return;
  event.preventDefault();
});
