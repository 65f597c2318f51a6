// The other languages and formats.
const picker = document.querySelector(".language-picker");

// Tells the contents and a book's own scripts which section is being read.
function followSections() {
  const sections = [...main.querySelectorAll("section[id] section[id]")].reverse();
  let current;
  const look = () => {
    const top = (element) => element.getBoundingClientRect().top;
    const target = addressed();
    // A short last section never reaches the top, so one that was asked for counts while in view.
    const asked = target && top(target) >= 0 && top(target) < innerHeight ? target : null;
    const passed = sections.find((section) => top(section) < innerHeight / 4);
    const section = sections.find((each) => each.contains(asked)) ?? passed ?? null;
    if (section !== current) {
      current = section;
      document.dispatchEvent(new CustomEvent("proofbook:section", { detail: section }));
    }
  };
  for (const name of ["scroll", "hashchange", "load"]) addEventListener(name, look);
  requestAnimationFrame(look);
}

// A page is written before it is known which other languages will be built.
function dropUnbuilt(built) {
  for (const link of picker.querySelectorAll("a:not([aria-current])")) {
    if (!(link.dataset.folder in built)) link.parentElement.remove();
  }
  if (picker.querySelectorAll("a").length < 2) picker.remove();
}

// Each link leads to the reader's own paragraph, also when it is copied or opened in a new tab.
function keepPlace() {
  const links = [...picker.querySelectorAll("a")].map((link) => [link, link.href]);
  const aim = () => {
    const place = proofbookPlace.here();
    for (const [link, page] of links) link.href = proofbookPlace.address(page, place);
  };
  for (const name of ["toggle", "pointerdown", "focusin", "click"]) picker.addEventListener(name, aim, true);
  addEventListener("scroll", () => picker.open && aim(), { passive: true });
}

function runPicker() {
  if (window.proofbookEditions) dropUnbuilt(window.proofbookEditions);
  keepPlace();
  picker.addEventListener("click", ({ target }) => {
    try {
      if (target.hreflang) localStorage.setItem("proofbook-language", target.hreflang);
    } catch {} // storage may be forbidden
  });
  document.addEventListener("click", ({ target }) => {
    if (!picker.contains(target)) picker.open = false;
  });
  picker.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    picker.open = false;
    picker.querySelector("summary").focus();
  });
}

function linkDownloads() {
  const files = Object.entries(window.proofbookEditions?.[settings.language] ?? {});
  for (const place of document.querySelectorAll(".edition-downloads")) {
    for (const [textContent, file] of files) {
      place.append(make("a", { textContent, href: settings.site + file, download: "" }));
    }
  }
}

// For the list of languages, to which file:// gives no referrer.
function noteLanguage() {
  try {
    sessionStorage.setItem("proofbook-reading-in", settings.language);
  } catch {}
}

followSections();
addEventListener("pageshow", noteLanguage);
if (picker) runPicker();
linkDownloads();
