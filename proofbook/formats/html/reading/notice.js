// A reader who arrives in mid-page has not seen the notice under the title.
function repeatNotice(notice) {
  const close = make("button", { type: "button", textContent: "×" });
  close.setAttribute("aria-label", _("Close"));
  const note = make("div", { className: "arrival-notice no-search" });
  note.setAttribute("role", "status");
  main.append(note);
  note.append(make("span", { textContent: (notice.querySelector("p") ?? notice).textContent }), close);
  const start = proofbookPlace.here().passage;
  const leave = () => Math.abs(start.getBoundingClientRect().top) > innerHeight && note.remove();
  close.addEventListener("click", () => note.remove());
  addEventListener("keydown", ({ key }) => key === "Escape" && note.remove());
  if (start) addEventListener("scroll", leave, { passive: true });
}

function look(target) {
  const notice = main.querySelector(".notice-partial");
  if (!notice || notice.getBoundingClientRect().top > proofbookPlace.edge()) return;
  const top = Math.max(0, target.getBoundingClientRect().top);
  const isThere = (text) => {
    const box = text.getBoundingClientRect();
    return box.bottom > top && box.top < top + innerHeight / 3 && proofbookPlace.isShown(text);
  };
  if ([...main.querySelectorAll(".untranslated")].some(isThere)) repeatNotice(notice);
}

document.addEventListener("proofbook:arrival", ({ detail: target }) => {
  if (!target) return;
  // A theme may glide to the fragment.
  const inView = new IntersectionObserver((entries) => {
    if (!entries.some((each) => each.isIntersecting)) return;
    inView.disconnect();
    look(target);
  });
  addEventListener("load", () => inView.observe(target), { once: true });
});
