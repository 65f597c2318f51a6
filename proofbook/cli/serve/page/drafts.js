// Unsaved text. It is kept at every keystroke, with the version of the entry that it started from.
const nameOf = ({ catalog, passage }) => `${folder} ${passage} ${catalog}`;
const allDrafts = () => recall("drafts") ?? {};
const draftOf = (entry) => allDrafts()[nameOf(entry)];

function keepDraft(entry, draft) {
  remember("drafts", { ...allDrafts(), [nameOf(entry)]: draft });
  markDrafts();
}

function dropDraft(entry) {
  const { [nameOf(entry)]: dropped, ...others } = allDrafts();
  remember("drafts", others);
  markDrafts();
}

// Those of this language, even if their messages have since left the source.
const ownDrafts = () =>
  Object.entries(allDrafts())
    .filter(([name, draft]) => draft && name.startsWith(`${folder} `))
    .map(([, draft]) => draft);

function markDrafts() {
  const passages = new Set(ownDrafts().map((draft) => draft.entry.passage));
  for (const element of document.querySelectorAll("[data-passage]")) {
    element.classList.toggle("pbe-unsaved", passages.has(element.dataset.passage));
  }
}
markDrafts();
