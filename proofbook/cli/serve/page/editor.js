// Opening and closing the editor, and its keys.

// While it is open: the `entry` as the server gave it, and the text that lost a conflict.
let open = null;
let anchor = null;
let cameFrom = null;
let turn = 0; // an answer to an earlier question is dropped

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
  const [mine, selected] = [++turn, String(getSelection()).trim()];
  root.classList.add("pbe-waiting");
  const draft = ownDrafts().find(({ entry }) => nameOf(entry) === nameOf(target));
  const answer = await ask("entry", { ...named(target), source: draft?.entry.source ?? "" });
  root.classList.remove("pbe-waiting");
  if (mine !== turn) return;
  if (!answer.entry && !draft) {
    return tell(answer.refused?.[0].message ?? _("This text is no longer in the source."));
  }
  const kept = draft ?? draftOf(answer.entry);
  show(
    kept ?? { entry: answer.entry, ...answer.entry },
    element ?? elementOf(kept?.entry ?? answer.entry),
  );
  // The words that were selected in the page are the ones to mend.
  const at = selected ? field.value.indexOf(selected) : -1;
  if (at >= 0) field.setSelectionRange(at, at + selected.length);
  reveal();
}

function show({ entry, text, reason: why, reviewed: isTicked, other, ticked }, element) {
  if (!open) cameFrom = document.activeElement;
  open = { entry, other, ticked };
  [field.value, reason.value, reviewed.checked] = [text, why, isTicked];
  [editor.hidden, pencil.hidden] = [false, true];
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
  const picture = [...pageText.querySelectorAll("img")].indexOf(anchor);
  const selection = [field.selectionStart, field.selectionEnd];
  remember("open", { path: location.pathname, state, selection, use: useOf(anchor), picture });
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
