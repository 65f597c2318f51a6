// What a page gains from JavaScript, in any theme. The book can be read without it.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const settings = JSON.parse(document.getElementById("proofbook-settings")?.textContent ?? "{}");
  const main = document.querySelector("[role=main], main") ?? document.body;
  const picker = document.querySelector(".language-picker");

  function make(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  function addressed() {
    try {
      return document.getElementById(decodeURIComponent(location.hash.slice(1)));
    } catch {
      return null; // a fragment that is not percent-encoded text
    }
  }

  // Tells the picker, the contents and a book's own scripts which section is being read.
  function followSections() {
    const sections = [...main.querySelectorAll("section[id] section[id]")];
    let current;
    const look = () => {
      const top = (element) => element.getBoundingClientRect().top;
      const target = addressed();
      // A short last section never reaches the top, so one that was asked for counts while in view.
      const asked = target && top(target) >= 0 && top(target) < innerHeight ? target : null;
      const passed = sections.findLast((section) => top(section) < innerHeight / 4);
      const section = sections.findLast((each) => each.contains(asked)) ?? passed ?? null;
      for (const link of picker?.querySelectorAll("a") ?? []) link.hash = (asked ?? section)?.id ?? "";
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

  function runPicker() {
    if (window.proofbookEditions) dropUnbuilt(window.proofbookEditions);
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

  function copyButton(pre) {
    const button = make("button", { type: "button", className: "copy", textContent: settings.copy });
    button.ariaLive = "polite";
    button.addEventListener("click", async () => {
      const code = pre.cloneNode(true);
      for (const number of code.querySelectorAll(".linenos")) number.remove();
      try {
        await navigator.clipboard.writeText(code.textContent);
      } catch {
        // Plain http has no clipboard API.
        const area = document.body.appendChild(make("textarea", { value: code.textContent }));
        area.style.cssText = "position: fixed; top: 0; opacity: 0";
        area.select();
        const copied = document.execCommand("copy");
        area.remove();
        button.focus();
        if (!copied) return;
      }
      button.textContent = settings.copied;
      setTimeout(() => (button.textContent = settings.copy), 2000);
    });
    return button;
  }

  function addCopyButtons() {
    for (const script of main.querySelectorAll(".proof-script")) {
      script.querySelector(".proof-files").prepend(copyButton(script.querySelector("pre")));
    }
    if (!document.querySelector(".masthead") || !settings.copyButtons) return; // a theme's own affair
    for (const pre of main.querySelectorAll(".highlight > pre")) {
      if (!pre.closest(".proof")) pre.after(copyButton(pre));
    }
  }

  // What scrolls sideways must be reachable by keyboard; what does not should be no tab stop.
  function letKeysScroll() {
    const observer = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      }
    });
    const scrolling = "pre, .table-frame, .formula, .drawing-frame";
    for (const element of main.querySelectorAll(scrolling)) observer.observe(element);
  }

  // On a narrow screen a tap shows a drawing at its full size, to be moved sideways.
  function letDrawingsGrow() {
    for (const image of main.querySelectorAll("figure.drawing > img")) {
      const frame = make("div", { className: "drawing-frame" });
      image.replaceWith(frame);
      frame.append(image);
      image.addEventListener("click", ({ offsetX }) => {
        const share = offsetX / image.clientWidth;
        frame.classList.toggle("enlarged");
        frame.scrollLeft = share * (frame.scrollWidth - frame.clientWidth);
      });
    }
  }

  // Marks what was searched for, and opens whatever folds the first hit away.
  function showFound(query) {
    const { fold, parse, spans } = window.proofbookText;
    const place = addressed() ?? main;
    const pieces = [];
    let source = "";
    for (const element of place.matches("dt") ? [place, place.nextElementSibling] : [place]) {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        pieces.push({ node: walker.currentNode, start: source.length });
        source += walker.currentNode.data;
      }
    }
    const [text, { phrase, words }] = [fold(source), parse(query)];
    const ranges = spans(text, text.text.includes(phrase) ? [phrase] : words).map(([start, end]) => {
      const first = pieces.findLast((piece) => piece.start <= start);
      const last = pieces.findLast((piece) => piece.start < end);
      const range = new Range();
      range.setStart(first.node, start - first.start);
      range.setEnd(last.node, end - last.start);
      return range;
    });
    if (!ranges.length) return;
    CSS.highlights?.set("found", new Highlight(...ranges));
    const hit = ranges[0].startContainer.parentElement;
    hit.closest("details")?.setAttribute("open", "");
    addEventListener("load", () =>
      requestAnimationFrame(() => {
        const { bottom } = ranges[0].getBoundingClientRect();
        if (bottom > innerHeight * 0.8) scrollBy({ top: bottom - innerHeight / 2, behavior: "instant" });
      }),
    );
  }

  followSections();
  if (picker) runPicker();
  linkDownloads();
  letDrawingsGrow();
  const query = new URLSearchParams(location.search).get("find");
  if (query) showFound(query);
  addCopyButtons();
  letKeysScroll();
});
