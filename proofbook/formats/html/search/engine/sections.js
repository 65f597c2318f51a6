// A page's text as a reader sees it, in sections, and in blocks that each say their kind.
// rank.js gives each kind its weight. The last two repeat words that stand in another block.
const [PROSE, CODE, OUTPUT, FOLDED, SCRIPT, ASIDE, IMAGE, STRESSED, LABEL] = "pcofsaiel";
const BLOCKS = new Set(
  "h1 h2 h3 h4 h5 h6 p div pre li dd dt tr summary caption section figcaption blockquote details".split(" "),
);
const ASIDES =
  ".toctree-wrapper, .contents, .depth-meter, .citation, .notice, .proof-head, .proof-label, .proof-machine";
const oneLine = (text) => text.replace(/\s+/g, " ").trim();

function kindOf(element, outer) {
  const tag = element.localName;
  if (outer === ASIDE || (/^(div|nav|p|summary)$/.test(tag) && element.matches(ASIDES))) return ASIDE;
  if (tag === "pre") return { [PROSE]: CODE, [FOLDED]: SCRIPT }[outer] ?? outer;
  if (outer !== PROSE) return outer;
  if (element.matches(".proof-output, .cell_output")) return OUTPUT;
  return tag === "details" && !element.open ? FOLDED : outer;
}

// Each has its anchor, headings and blocks. A glossary entry has the anchors of its later names too.
function sectionsOf(html) {
  const template = document.createElement("template"); // in which nothing runs or is loaded
  template.innerHTML = html;
  const sections = [];
  let [text, term] = ["", null]; // the term is the one that the next <dd> belongs to

  function begin(anchor, isEntry) {
    sections.push({ anchor, headings: [], blocks: [], images: [], others: isEntry ? [] : null });
    return sections[sections.length - 1];
  }

  // A term of a glossary, or an object of an API, is found by itself.
  function sectionAt({ localName: tag, id }, outer) {
    const own = term;
    if (own && tag === "dd") {
      term = null;
      return own;
    }
    if (own && tag === "dt" && (outer.inGlossary || !id)) {
      if (id) own.others?.push(id);
      return own;
    }
    if (!id || (tag !== "section" && tag !== "dt")) return outer.section;
    const section = begin(id, tag === "dt" && outer.inGlossary);
    term = tag === "dt" ? section : null;
    return section;
  }

  function endBlock({ section, kind, isHeading }) {
    const source = oneLine(text);
    text = "";
    if (source && isHeading) section.headings.push(source);
    else if (source) section.blocks.push({ kind, source });
  }

  function readImage(image, { images }) {
    const source = oneLine(image.alt);
    // Where the author gave none, docutils puts the file's name.
    const isName = image.getAttribute("src")?.endsWith(source.split("/").pop());
    if (source && !isName) images.push({ kind: IMAGE, source });
  }

  function readElement(element, outer) {
    const tag = element.localName;
    if (tag === "br" || tag === "td" || tag === "th") text += " ";
    if (tag === "img") return readImage(element, outer.section);
    const kind = kindOf(element, outer.kind);
    const isBlock = BLOCKS.has(tag) || kind !== outer.kind;
    if (isBlock) endBlock(outer);
    const section = sectionAt(element, outer);
    const isFirst = /^h\d$/.test(tag) && section.anchor && !section.headings.length;
    const isHeading = outer.isHeading || isFirst || (tag === "dt" && section === term);
    const inGlossary = tag === "dl" ? element.matches(".glossary") : outer.inGlossary;
    const inner = { section, kind, isHeading, inGlossary };
    const start = text.length;
    readChildren(element, inner);
    const isStressed = kind === PROSE && element.matches("dfn, strong, .std-term");
    const source = (isStressed || element.matches(".caption-number")) && oneLine(text.slice(start));
    if (source) section.blocks.push({ kind: isStressed ? STRESSED : LABEL, source });
    if (isBlock) endBlock(inner);
    if (tag === "dl") term = null;
  }

  function readChildren(parent, state) {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) text += node.data;
      else if (node.nodeType === Node.ELEMENT_NODE) readElement(node, state);
    }
  }

  for (const element of template.content.querySelectorAll(UNSEEN)) element.remove();
  const top = { section: begin(""), kind: PROSE };
  readChildren(template.content, top);
  endBlock(top);
  // Images come last, so as to part no run of the text.
  for (const section of sections) section.blocks.push(...section.images);
  return sections.filter(({ headings, blocks }) => headings.length || blocks.length);
}
