// Light or dark, the drawer, and the reader's place in the contents. It runs before the first paint.
(() => {
  "use strict";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme === "auto" ? system.matches : root.dataset.theme === "dark");
  root.classList.add("scripted");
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
        if (isHere) {
          link.setAttribute("aria-current", "location");
          keepInView(link, link.closest(".sections"));
        } else link.removeAttribute("aria-current");
      }
    });
  }

  function keepInView(link, rail) {
    const [place, frame] = [link.getBoundingClientRect(), rail.getBoundingClientRect()];
    if (place.top < frame.top || place.bottom > frame.bottom) {
      rail.scrollTop += place.top - frame.top - frame.height / 2;
    }
  }

  // Its controls are links, which work without this, by the address's fragment.
  function runDrawer(drawer) {
    const [opener, closer, backdrop] = [".open-contents", ".close-contents", ".backdrop"].map((each) =>
      document.querySelector(each),
    );
    const isOpen = () => root.classList.contains("drawer-open");
    const stops = () => [...drawer.querySelectorAll("a[href], button")].filter((each) => each.offsetParent);
    const behind = document.querySelectorAll(".masthead, .leaf");

    function show(isWanted) {
      root.classList.toggle("drawer-open", isWanted);
      opener.setAttribute("aria-expanded", isWanted);
      if ("inert" in drawer) for (const each of behind) each.inert = isWanted;
    }
    function open() {
      show(true);
      const here = drawer.querySelector("[aria-current=page]");
      (here ?? closer).focus({ preventScroll: true });
      if (here) keepInView(here, drawer);
    }
    function close() {
      show(false);
      opener.focus({ preventScroll: true });
    }

    for (const [control, act] of [[opener, open], [closer, close], [backdrop, close]]) {
      const instead = (event) => {
        event.preventDefault();
        act();
      };
      control.addEventListener("click", instead);
      control.addEventListener("keydown", (event) => event.key === " " && instead(event));
    }
    drawer.addEventListener("click", ({ target }) => isOpen() && target.closest("a") && show(false));
    addEventListener("keydown", (event) => {
      if (!isOpen()) return;
      if (event.key === "Escape") close();
      if (event.key !== "Tab") return;
      event.preventDefault(); // and not only at the ends, since Safari's Tab passes over links
      const all = stops();
      const next = all.indexOf(document.activeElement) + (event.shiftKey ? -1 : 1);
      (all[next] ?? all[event.shiftKey ? all.length - 1 : 0]).focus();
    });
    addEventListener("resize", () => isOpen() && !opener.offsetParent && show(false));
    opener.setAttribute("aria-controls", drawer.id);
    show(false);
  }

  document.addEventListener("DOMContentLoaded", () => {
    offerSchemes(document.querySelector("button.scheme"));
    followReader();
    const drawer = document.getElementById("book-contents");
    runDrawer(drawer);
    const here = drawer.querySelector("[aria-current=page]");
    if (here) keepInView(here, drawer);
  });
})();
