// What every part of reading.js may use. The script is deferred, so the page has been parsed.
const settings = JSON.parse(document.getElementById("proofbook-settings")?.textContent ?? "{}");
const main = document.querySelector("[role=main], main") ?? document.body;
const _ = (phrase) => phrases[phrase];
const ready = (part) => document.addEventListener("DOMContentLoaded", part);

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

// A place is a message's `data-passage`, and after a dot which of its uses, from the second on.
// It means the same in every language, and a page goes to the one that `?at=` gives.
function passageAt(place) {
  const [name, use = 1] = place.split(".");
  return document.querySelectorAll(`[data-passage="${CSS.escape(name)}"]`)[use - 1] ?? null;
}

function placeOf(element) {
  const name = element.dataset.passage;
  const before = [...document.querySelectorAll(`[data-passage="${name}"]`)].indexOf(element);
  return before > 0 ? `${name}.${before + 1}` : name;
}
