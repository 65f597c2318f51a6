// Light or dark, and the reader's place in the contents. It runs before the first paint.
(() => {
  "use strict";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme === "auto" ? system.matches : root.dataset.theme === "dark");
  try {
    root.dataset.theme = localStorage.getItem("proofbook-scheme") ?? "auto";
  } catch {} // storage may be forbidden

  function offerSchemes(button) {
    const show = () => button.setAttribute("aria-pressed", isDark());
    button.addEventListener("click", () => {
      const wanted = isDark() ? "light" : "dark";
      // Choosing what the system has means following the system again.
      root.dataset.theme = (wanted === "dark") === system.matches ? "auto" : wanted;
      show();
      try {
        localStorage.setItem("proofbook-scheme", root.dataset.theme);
      } catch {}
    });
    system.addEventListener("change", show);
    button.hidden = false;
    show();
  }

  function followReader() {
    const links = [...document.querySelectorAll(".sections a")];
    document.addEventListener("proofbook:section", ({ detail: section }) => {
      for (const link of links) {
        const isHere = link.getAttribute("href") === `#${section?.id}`;
        link.ariaCurrent = isHere ? "location" : null;
        if (isHere) keepInView(link);
      }
    });
  }

  function keepInView(link) {
    const rail = link.closest(".sections");
    const [place, frame] = [link.getBoundingClientRect(), rail.getBoundingClientRect()];
    if (place.top < frame.top || place.bottom > frame.bottom) {
      rail.scrollTop += place.top - frame.top - frame.height / 2;
    }
  }

  document.addEventListener("DOMContentLoaded", () => {
    offerSchemes(document.querySelector("button.scheme"));
    followReader();
    const drawer = document.getElementById("book-contents");
    drawer.addEventListener("click", ({ target }) => {
      if (target.closest("a") && drawer.matches(":popover-open")) drawer.hidePopover();
    });
  });
})();
