// The panel of faults. It opens for what is new, and stays closed for what has been seen.
const panel = make("section.card.panel", { id: "proofbook-faults" });
const faultsButton = button(".count", "", () => (panel.isConnected ? closePanel() : openPanel()));
const MOST_SHOWN = 200;
let build = { faults: [], stale: false };
let faultsShown = [];
const faultName = (fault) => `${fault.path} ${fault.message}`; // its line moves with every edit
const everyName = () => [...known.faults, ...build.faults].map(faultName);
const seenName = `seen ${folder}`;
faultsButton.hidden = true;
bar.prepend(faultsButton);

// It is not settled until the server has added the catalogs' faults to the build's.
function showAllFaults(isSettled) {
  // With --keep-going the build repeats a catalog's error as a warning, and adds a clause.
  const isRepeat = (fault) =>
    known.faults.some(
      (each) => each.place === fault.place && fault.message.startsWith(each.message),
    );
  const all = [...known.faults, ...build.faults.filter((fault) => !isRepeat(fault))];
  const isOfEntry = (fault) => fault.warning && fault.path.endsWith(".po");
  const rank = (fault) => fault.warning + isOfEntry(fault);
  faultsShown = all.sort((a, b) => rank(a) - rank(b));
  const errors = faultsShown.filter((fault) => !fault.warning).length;
  const counts = [
    [_("Error"), errors],
    [_("Warning"), faultsShown.length - errors],
  ];
  fill(faultsButton, [
    counts
      .filter(([, count]) => count)
      .map((each) => each.join(" "))
      .join(" · "),
  ]);
  faultsButton.classList.toggle("pbe-faulty", errors > 0);
  const seen = new Set(recall(seenName));
  const every = [...known.faults, ...build.faults];
  const isFirstLook = isSettled && !recall(`looked ${folder}`);
  if (isFirstLook) remember(`looked ${folder}`, true);
  // A book may have hundreds of old warnings, which are counted and not thrust on anyone. Those
  // of an entry that was just saved were shown while it was typed.
  for (const fault of every.filter((each) => each.warning && !each.path.endsWith(".toml"))) {
    if (isFirstLook || recall("saved") === fault.place) seen.add(faultName(fault));
  }
  const names = new Set(everyName());
  // One that went and comes back is new.
  remember(
    seenName,
    [...seen].filter((name) => names.has(name) || (canEdit && !isSettled)),
  );
  const hasNew = faultsShown.some((fault) => !seen.has(faultName(fault)));
  if (!faultsShown.length) closePanel();
  else if (hasNew || panel.isConnected) openPanel();
}

function openPanel() {
  const lines = faultsShown.slice(0, MOST_SHOWN).map((fault) => {
    const language = served.languages.find((each) => fault.path.includes(`/${each}/LC_MESSAGES/`));
    const place = make(
      "code",
      { dir: "ltr" },
      `${fault.place}: ${fault.warning ? "warning" : "error"}:`,
    );
    const line = faultLine(fault, place);
    line.firstChild.remove(); // the place says it, in the form that terminals and editors know
    if (language && fault.line && !isFramedByStranger()) {
      line.append(
        " ",
        button(".chip", `✎ ${_("Edit")}`, () => editFault(fault, language)),
      );
    }
    return line;
  });
  if (faultsShown.length > MOST_SHOWN) lines.push(make("li.note", {}, "… proofbook check"));
  const stale = _("The build failed. This page is the last good one.");
  const title = build.stale && fresh === undefined ? stale : faultsButton.textContent;
  const drawn = JSON.stringify([title, faultsShown]);
  if (panel.dataset.shows !== drawn) {
    panel.dataset.shows = drawn;
    const head = make(
      "div.head",
      {},
      make("b.title", { role: "alert" }, title),
      closeButton(closePanel),
    );
    fill(panel, [head, make("ul.faults", { tabIndex: 0 }, ...lines)]);
  }
  if (!panel.isConnected) corner.insertBefore(panel, bar);
  faultsButton.setAttribute("aria-expanded", true);
}

function closePanel() {
  if (panel.contains(document.activeElement)) faultsButton.focus();
  if (panel.isConnected) remember(seenName, [...recall(seenName), ...everyName()]);
  panel.remove();
  faultsButton.setAttribute("aria-expanded", false);
}

async function editFault({ path, line }, language) {
  const found = await ask("locate", { language, path, line });
  if (!found.passage)
    return tell(found.refused?.[0].message ?? _("This must be mended in the file."));
  closePanel();
  goTo({ ...found, language });
}

panel.addEventListener("keydown", ({ key }) => key === "Escape" && closePanel());
root.addEventListener("known", () => showAllFaults(true));
