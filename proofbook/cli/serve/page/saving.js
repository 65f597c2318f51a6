// Asking the server to judge the text, to save it, and where to go next.
let checks = 0; // an answer about an earlier text is dropped
let checkTimer;
let saving = null;

async function check() {
  clearTimeout(checkTimer);
  if (!open || isComposing) return;
  const mine = ++checks;
  const asked = open;
  const answer = await ask("check", { ...named(), ...typed() });
  if (mine !== checks || asked !== open || isComposing) return;
  if (answer.refused) return showFaults(answer.refused, { withPlaces: true });
  if (answer.gone) return follow();
  if (answer.conflict && !saving) {
    if (!isDirty()) return show({ entry: answer.conflict, ...answer.conflict }, anchor);
    showConflict(answer.conflict);
  }
  showFaults(answer.faults, answer);
  parts.preview.innerHTML = answer.previewHtml;
  parts.preview.hidden =
    !actions.unfinished.hidden || parts.preview.textContent.trim() === field.value.trim();
  if (document.activeElement === field && Date.now() - open.revealed < 1500) reveal();
}

// The source has changed, and what was typed goes to the text that took its place.
async function follow() {
  const asked = open;
  const { entry } = await ask("entry", { ...named(), source: open.entry.source });
  if (asked !== open) return;
  if (!entry || draftOf(entry)) {
    return showFaults([{ message: _("This text is no longer in the source.") }], {
      withPlaces: true,
    });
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
  if (!isDirty() && ["translated", "missing"].includes(open.entry.state)) {
    if (!staying) closeEditor();
    return true;
  }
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
  parts.reason.hidden = !reason.value;
  tell(`${_("Saved")} · ${answer.saved.place}`);
  if (!staying && !hasTypedOn) closeEditor();
  return !hasTypedOn;
}

// The draft's own faults are shown as they are while typing, and any others with their files.
async function explain(refused) {
  await check();
  if (field.getAttribute("aria-invalid") !== "true") showFaults(refused, { withPlaces: true });
}

// Going on from an outdated text that was not touched says that it still holds, as Save does.
async function saveAndGoOn() {
  if (await save({ staying: true })) goOn();
}

async function goOn() {
  const first = document.querySelector("[data-passage]")?.dataset.passage;
  const answer = await ask("next", open ? named() : { passage: first, inclusive: true });
  if (answer.passage) return goTo(answer);
  closeEditor();
  tell(answer.refused?.[0].message ?? _("Nothing else needs work."));
}
