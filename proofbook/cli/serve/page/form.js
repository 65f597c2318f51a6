// What the editor shows of an entry. It lies over the page below its passage, so that no text moves.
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
  make(
    "div.head",
    {},
    parts.head,
    stepButton("↑", _("Previous"), -1),
    stepButton("↓", _("Next"), 1),
    closeButton(() => closeEditor()),
  ),
  parts.beside,
  parts.source,
  parts.about,
  parts.conflict,
  make("label.unseen", { htmlFor: field.id }, _("Translation")),
  field,
  make("div", { "aria-live": "polite" }, parts.faults),
  parts.preview,
  parts.reason,
  make(
    "div.actions",
    {},
    ...Object.values(actions),
    make("label.tick", {}, reviewed, _("I have reviewed this")),
  ),
);
root.prepend(editor);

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
    entry.changesHtml &&
      make("div", {}, make("span.label", {}, _("What changed in the original")), changes),
    ...entry.notes.map((note) => make("p.note", { dir: "auto" }, note)),
    row(_("Terms"), terms),
    row(_("Insert"), entry.text ? pieces : [copy, ...pieces]),
  ]);
  showBeside();
}

// A drawing's labels are in its picture, so they are offered wherever one of them is open.
function showBeside() {
  const here = rowOf(open.entry);
  const rows = anchor?.matches("img") ? rowsOfPicture(anchor) : [];
  const chips = rows.map((row) =>
    button(".chip", row.text || row.source, () => openEditor(row, anchor), {
      "aria-pressed": row === here,
    }),
  );
  fill(parts.beside, chips.length > 1 ? chips : []);
}

function showFaults(faults, { withPlaces = false, mayBeMeant = false } = {}) {
  const isFaulty = !withPlaces && faults.some((fault) => !fault.warning);
  const place = (fault) => withPlaces && fault.place && make("code", { dir: "ltr" }, fault.place);
  fill(
    parts.faults,
    faults.map((fault) => faultLine(fault, place(fault))),
  );
  field.setAttribute("aria-invalid", isFaulty);
  for (const each of [actions.save, actions.onward]) each.setAttribute("aria-disabled", isFaulty);
  actions.unfinished.hidden = !isFaulty;
  const isInUse = reason.value || document.activeElement === reason;
  parts.reason.hidden = !isInUse && !mayBeMeant;
}

// Neither text is lost: the one that is not chosen stays in view.
function showConflict(theirs) {
  const choose = (isTheirs) => () => {
    const other = isTheirs ? field.value : theirs.text;
    Object.assign(open, { entry: theirs, other });
    describe();
    showOther();
    if (isTheirs) discard();
    else (field.focus(), keep(), check());
  };
  if (parts.conflict.dataset.shows === theirs.version + field.value) return;
  parts.conflict.dataset.shows = theirs.version + field.value;
  fill(parts.conflict, [
    make("b", {}, _("This entry was changed elsewhere. It now reads:")),
    make("p.source", {}, theirs.text),
    make("p.changes", { innerHTML: theirs.differencesHtml }),
    make(
      "div.actions",
      {},
      button("", _("Keep mine"), choose(false)),
      button("", _("Use that one"), choose(true)),
    ),
  ]);
}

function showOther() {
  delete parts.conflict.dataset.shows;
  const title = make("span.label", {}, _("The other version"));
  fill(parts.conflict, open.other ? [title, make("p.source", {}, open.other)] : []);
}
