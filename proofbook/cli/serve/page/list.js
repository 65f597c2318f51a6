// Every message of the page's catalog and of the book's frame, whether or not an element shows it.
const filter = make("input", {
  type: "search",
  "aria-label": _("Search"),
  placeholder: _("Search"),
});
const onlyWork = make("input", { type: "checkbox" });
const listed = make("ul.rows");
const list = make(
  "div.card.docked",
  { id: "proofbook-messages", role: "dialog", "aria-label": _("All messages"), hidden: true },
  make(
    "div.head",
    {},
    filter,
    closeButton(() => closeList(true)),
  ),
  make("label.tick", {}, onlyWork, _("Show only what needs work")),
  listed,
);
const listButton = button(
  "",
  _("All messages"),
  () => (list.hidden ? openList() : closeList(true)),
  {
    title: "Shift E",
    "aria-expanded": false,
  },
);
const needsWork = (row) => row.state !== "translated" || row.warns;

function openList() {
  closeEditor();
  list.hidden = false;
  listButton.setAttribute("aria-expanded", true);
  fillList();
  filter.focus();
}

function closeList(isGivenUp = false) {
  list.hidden = true;
  listButton.setAttribute("aria-expanded", false);
  if (isGivenUp) listButton.focus();
}

function fillList() {
  const wanted = filter.value.trim().toLowerCase();
  const drafts = ownDrafts().map(({ entry, text }) => ({ ...entry, text, isUnsaved: true }));
  const isOfPage = (row) => [known.catalog, "proofbook"].includes(row.catalog) || wanted;
  const rows = [...drafts, ...known.rows.filter((row) => isOfPage(row) && !draftOf(row))]
    .filter((row) => !onlyWork.checked || row.isUnsaved || needsWork(row))
    .filter((row) => `${row.source}\n${row.text}`.toLowerCase().includes(wanted));
  fill(listed, rows.length ? rows.map(listLine) : [make("li.note", {}, _("Nothing found."))]);
}

function listLine(row) {
  const label = row.isUnsaved ? _("Unsaved") : row.warns ? _("Warning") : STATES[row.state];
  const state = row.isUnsaved || row.warns ? "outdated" : row.state;
  const badge = (row.isUnsaved || needsWork(row)) && make(`span.badge.${state}`, {}, label);
  const lines = [
    make("span.line", {}, badge, row.text),
    make("span.line.note", served.source, row.source),
  ];
  return make(
    "li",
    {},
    button(".row", make("span", {}, ...lines), () => openEditor(row)),
  );
}

list.addEventListener("input", fillList);
list.addEventListener("keydown", (event) => {
  if (belongsToInputMethod(event)) return;
  const stops = [filter, ...listed.querySelectorAll("button")];
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") closeList(true);
  else if (by) stops[Math.max(stops.indexOf(event.target), 0) + by]?.focus();
  else if (event.key === "Enter" && event.target === filter) stops[1]?.click();
  else return;
  event.preventDefault();
});

if (canEdit) {
  const onward = button("", _("Next that needs work"), () => goOn(), { title: "Alt Shift ↓" });
  const edit = button("", keyed(`✎ ${_("Edit")}`, "E"), editInHand, { "aria-keyshortcuts": "E" });
  // Pressing it must not undo the selection that says which passage is meant.
  edit.addEventListener("mousedown", (event) => event.preventDefault());
  bar.append(edit, listButton, onward);
  root.append(list);
  root.addEventListener("known", () => {
    if (!list.hidden && !listed.contains(document.activeElement)) fillList();
  });
}
