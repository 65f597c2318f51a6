// What a preview holds. The build marks the links to other pages that have one.
const loaded = new Map();
const setups = JSON.parse(document.getElementById("proofbook-setups")?.textContent ?? "null");

function element(tag, className, ...children) {
  const made = make(tag, { className });
  made.append(...children);
  return made;
}

function targetHere(link) {
  if (link.pathname !== location.pathname || link.host !== location.host) return null;
  try {
    return document.getElementById(decodeURIComponent(link.hash.slice(1)));
  } catch {
    return null;
  }
}

// The elements that make up a target, which may be an empty anchor at their start.
function partsOf(target) {
  if (target.matches(".proof[data-proof]")) return [target];
  if (target.matches("dl.glossary > dt, dt[id^=term-]")) {
    const parts = [target];
    while (parts[0].previousElementSibling?.matches("dt")) parts.unshift(parts[0].previousElementSibling);
    for (let next = target.nextElementSibling; next; next = next.nextElementSibling) {
      parts.push(next);
      if (next.matches("dd")) break;
    }
    return parts;
  }
  if (target.id.startsWith("reference-") && target.closest("ol.references > li")) {
    return [...target.closest("ol.references > li").children];
  }
  const kinds = "figure, table, .footnote, .citation";
  const anchor = target.matches("span:empty") && target.parentElement.matches(kinds) ? target.parentElement : target;
  const table = target.matches("span:empty") && target.nextElementSibling?.matches("table") && target.nextElementSibling;
  return table ? [table] : anchor.matches(kinds) ? [anchor] : [];
}

function has(link) {
  if (link.matches(".headerlink, [download]") || link.closest(".preview, nav, .proof-head")) return false;
  if (link.dataset.preview) return true;
  const target = link.hash && targetHere(link);
  if (!target || target.contains(link)) return Boolean(target) && link.matches(".measured-link");
  return partsOf(target).length > 0 && target.matches(".proof") === link.matches(".measured-link");
}

// A script, because a page on file:// may not fetch.
function load(page) {
  if (!loaded.has(page)) {
    const path = page.split("/").map(encodeURIComponent).join("/");
    const script = make("script", { src: new URL(`_previews/${path}.js`, proofbookPlace.edition) });
    const previews = new Promise((resolve) => {
      script.onload = () => resolve(script.previews ?? []);
      script.onerror = () => loaded.delete(page) && resolve([]); // the next try may find the network
    });
    loaded.set(page, previews);
    document.head.append(script);
  }
  return loaded.get(page);
}

async function partsElsewhere(link) {
  const id = decodeURIComponent(link.hash.slice(1));
  const found = (await load(link.dataset.preview)).find(([ids]) => ids.includes(id));
  const parts = make("template", { innerHTML: found?.[1] ?? "" }).content;
  for (const name of ["href", "src", "data", "poster"]) {
    for (const each of parts.querySelectorAll(`[${name}]`)) {
      try {
        each.setAttribute(name, new URL(each.getAttribute(name), link.href.replace(/[?#].*/, "")));
      } catch {} // an author's own HTML
    }
  }
  return [...parts.children];
}

// A copy must not be taken for the original, by a link or by a script.
function tidy(content) {
  const unwanted = ".headerlink, .backrefs, script, iframe, button, .drawing-tools, .source-text";
  for (const each of content.querySelectorAll(unwanted)) each.remove();
  for (const each of content.querySelectorAll("*")) {
    if (!each.closest("svg")) each.removeAttribute("id");
    for (const name of ["data-passage", "data-measured", "data-more", "tabindex"]) each.removeAttribute(name);
    each.classList.remove("arrived", "enlarged", "with-source", "at-handle");
    if (each.matches("a, summary")) each.tabIndex = -1;
    if (each.matches("[role^=doc-]")) each.removeAttribute("role");
    if (each.matches("aside")) each.setAttribute("role", "none");
  }
  return content;
}

// These come from strangers, and are only ever text.
function setupRow({ setup, value, machine, state, note }) {
  const name = Object.assign(element("th", "", element("bdi", "", setup)), { scope: "row" });
  if (machine) name.append(element("small", "", element("bdi", "", machine)));
  if (note) name.append(element("small", `setup-${state}`, note));
  return element("tr", "", name, element("td", "", element("bdi", "", value)));
}

// The lines that hold the value, under the first, which often names the columns.
function outputLines(proof, item) {
  const { markOutput, outputsOf } = proofbookQuoted;
  const outputs = outputsOf(proof);
  const output = outputs.find((each) => !each.closest("details")) ?? outputs[0];
  if (!output || !item.dataset.spots) return [];
  const [lines, spots] = [output.textContent.split("\n"), JSON.parse(item.dataset.spots)];
  const isTable = !/\d/.test(lines[0]) && /\S {2,}\S/.test(lines[0]);
  const kept = [...new Set([...(isTable ? [0] : []), ...spots.map(([line]) => line)])].slice(0, 4);
  const pre = element("pre", "preview-output", kept.map((line) => lines[line]).join("\n"));
  const moved = spots.map(([line, ...rest]) => [kept.indexOf(line), ...rest]);
  markOutput(pre, { dataset: { spots: JSON.stringify(moved) } });
  return [pre];
}

function ofValue(link, proof) {
  const number = link.querySelector("[data-measured]");
  const item = proofbookQuoted.itemOf(proof, number?.dataset.measured);
  const copies = (selector) => [...(proof?.querySelectorAll(selector) ?? [])].slice(0, 1).map((each) => each.cloneNode(true));
  const others = setups?.values[number?.dataset.measured];
  const rows = Array.isArray(others) ? [{ setup: setups.book, value: number.textContent }, ...others] : [];
  const name = item ? [item.querySelector("code").cloneNode(true), " ", element("bdi", "", number.textContent)] : [];
  return [
    ...(item ? [element("p", "preview-value", ...name)] : []),
    ...copies(".proof-caption p"),
    ...(item ? outputLines(proof, item) : []),
    ...(rows.length ? [element("table", "preview-setups", ...rows.map(setupRow))] : copies(".proof-machine")),
  ];
}

// Null if there is nothing to show after all.
async function contentOf(link) {
  const target = targetHere(link);
  const parts = target ? partsOf(target) : await partsElsewhere(link);
  const content = element("div", "preview-body");
  if (link.matches(".measured-link")) {
    content.append(...ofValue(link, parts[0]));
  } else {
    const copies = parts.map((each) => each.cloneNode(true));
    content.append(...(parts[0]?.matches("dt") ? [element("dl", "preview-term", ...copies)] : copies));
  }
  return content.firstChild ? tidy(content) : null;
}

window.proofbookPreviews = { contentOf, has };
