// The search page: every result, as links.
function runSearchPage(page) {
  const BATCH = 30;
  const input = page.querySelector("input");
  const list = page.querySelector("ul.search");
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  function item({ address, heading, page: title, context }) {
    const link = make("a", { href: page.dataset.root + address });
    const paragraph = make("p", { className: "context", dir: "auto" });
    const element = make("li");
    link.append(heading);
    paragraph.append(context);
    element.append(link, " ", make("small", { textContent: title }), paragraph);
    return element;
  }

  let showMore = () => {};
  const nearEnd = new IntersectionObserver(([last]) => last.isIntersecting && showMore(), {
    rootMargin: "100%",
  });

  const asked = new URLSearchParams(location.search);
  let [waiting, places] = [0, []];
  function show() {
    clearTimeout(waiting);
    waiting = 0;
    const found = find(input.value, input.value === asked.get("q") ? asked.getAll("found") : []);
    const { summary, results } = found;
    places = found.places;
    page.querySelector(".search-summary").textContent = summary;
    showMore = () => {
      nearEnd.disconnect();
      list.append(...results.splice(0, BATCH).map((result) => item(result())));
      if (results.length) nearEnd.observe(list.lastChild);
    };
    list.textContent = "";
    showMore();
  }

  function showAndRemember(event) {
    if (window.proofbookText.isUnconverted(event)) return;
    clearTimeout(waiting);
    if (pause()) waiting = setTimeout(show, pause());
    else show();
    try {
      history.replaceState(history.state, "", `?${new URLSearchParams({ q: input.value })}`);
    } catch {} // Safari allows only so many in a minute
  }

  input.addEventListener("input", showAndRemember);
  input.addEventListener("compositionend", showAndRemember);
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (waiting) show();
    if (isTouch)
      input.blur(); // the keyboard hides the results
    else list.querySelector("a")?.click();
  });
  page.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229 || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && waiting) show(); // later, it would replace the link that has the focus
    const stops = [input, ...list.querySelectorAll("a")];
    const next =
      event.key === "Escape" && event.target !== input ? input : stops[stops.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  // The picker has just given its links the query, which another language may not understand.
  function carry({ target }) {
    const link = target.closest?.(".language-picker a");
    if (!link) return;
    const query = new URLSearchParams(link.search);
    query.delete("found");
    for (const place of places) query.append("found", place);
    link.search = query;
  }

  for (const name of ["pointerdown", "focusin", "click"]) document.addEventListener(name, carry);
  prepare();
  input.value = asked.get("q") ?? input.value;
  if (!input.value || !isTouch) input.focus({ preventScroll: true });
  show();
}

if (document.getElementById("search-page")) runSearchPage(document.getElementById("search-page"));
