
// The error browser. Corpus text and answers reach the page only as text nodes and attribute values.
const ROWS_PER_PAGE = 15;
const NONE = -1;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A sentence reads in the direction of most of its letters, even if it starts with a Latin name.
function direction(text) {
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return 2 * count(/[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/gu) > count(/\p{L}/gu) ? "rtl" : "ltr";
}

// Names may nest or cross, so the text is cut at every edge. Offsets count code points, as Python does.
function highlighted(text, marks) {
  const characters = Array.from(text);
  const spans = marks.flatMap(({ name: [, tag, places], fault }) => places.map(([start, end]) => ({ start, end, tag, fault })));
  const edges = [...new Set([0, characters.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  const paragraph = element("p", { dir: direction(text) });
  edges.slice(1).forEach((end, index) => {
    const piece = characters.slice(edges[index], end).join("");
    const over = spans.filter((span) => span.start < end && span.end >= end);
    if (!over.length) return paragraph.append(piece);
    const mark = element("mark", { className: over.find((span) => span.fault)?.fault || "" }, piece);
    const tags = over.filter((span) => span.end === end).map((span) => span.tag);
    if (tags.length) mark.dataset.tags = tags.join(" ");
    paragraph.append(mark);
  });
  return paragraph;
}

function chip(kind, names) {
  const parts = names.map(([text, tag]) => {
    const part = element("span", {}, element("bdi", {}, text));
    part.dataset.tags = tag;
    return part;
  });
  if (parts.length > 1) parts.splice(1, 0, " → ");
  return element("li", {}, element("i", { className: `dot ${kind}` }), element("b", {}, kind.replaceAll("_", " ")), ...parts);
}

function card({ corpus, row, all, shown }, kinds) {
  const lost = new Set(all.map((mistake) => mistake.gold));
  const mark = (number, fault) => ({ name: corpus.names[number], fault });
  const gold = corpus.gold[row].map((number) => mark(number, lost.has(number) && "lost"));
  const wrong = all.filter((mistake) => mistake.predicted !== NONE).map((mistake) => mark(mistake.predicted, "wrong"));
  return element(
    "div",
    { className: "row" },
    element("div", {}, element("h4", {}, `Gold · ${corpus.name}, row ${row + 1}`), highlighted(corpus.texts[row], gold)),
    element("div", {}, element("h4", {}, "Predicted"), highlighted(corpus.texts[row], [...gold.filter((one) => !one.fault), ...wrong])),
    element("ul", {}, ...shown.map((mistake) => chip(kinds[mistake.kind], mistake.names))),
  );
}

function rowsWithMistakes(mistakes, corpora) {
  const rows = [];
  for (const [digest, own] of mistakes) {
    const corpus = corpora[digest];
    for (const [row, kind, gold, predicted] of own) {
      if (rows.at(-1)?.corpus !== corpus || rows.at(-1).row !== row) rows.push({ corpus, row, all: [] });
      const names = [gold, predicted].filter((number) => number !== NONE).map((number) => corpus.names[number]);
      rows.at(-1).all.push({ kind, gold, predicted, names });
    }
  }
  return rows;
}

function browse(inspector, systems, { corpora, kinds }) {
  const [system, type, kind, previous, next] = ["system", "type", "kind", "previous", "next"].map((name) =>
    inspector.querySelector(`[name=${name}]`),
  );
  let rows, found, first;

  function turnTo(start) {
    first = start;
    const page = found.slice(first, first + ROWS_PER_PAGE);
    const errors = found.reduce((sum, row) => sum + row.shown.length, 0);
    inspector.querySelector(".rows").replaceChildren(...page.map((row) => card(row, kinds)));
    inspector.querySelector("output").textContent = errors
      ? `Errors: ${errors.toLocaleString("en")} · rows ${first + 1}–${first + page.length} of ${found.length.toLocaleString("en")}`
      : "No such errors";
    previous.disabled = first === 0;
    next.disabled = first + ROWS_PER_PAGE >= found.length;
  }

  function filter() {
    const wanted = (mistake) =>
      (!kind.value || mistake.kind === Number(kind.value)) && (!type.value || mistake.names.some(([, tag]) => tag === type.value));
    found = rows.map((row) => ({ ...row, shown: row.all.filter(wanted) })).filter((row) => row.shown.length);
    turnTo(0);
  }

  function load() {
    rows = rowsWithMistakes(systems[system.selectedIndex], corpora);
    const chosen = type.value;
    const tags = new Set([chosen, ...rows.flatMap((row) => row.all.flatMap((mistake) => mistake.names.map(([, tag]) => tag)))]);
    type.replaceChildren(new Option("all", ""), ...[...tags].filter(Boolean).sort().map((tag) => new Option(tag, tag)));
    type.value = chosen;
    filter();
  }

  system.addEventListener("change", load);
  [type, kind].forEach((select) => select.addEventListener("change", filter));
  previous.addEventListener("click", () => turnTo(first - ROWS_PER_PAGE));
  next.addEventListener("click", () => turnTo(first + ROWS_PER_PAGE));
  load();
}

const errors = JSON.parse(document.getElementById("errors")?.textContent ?? "null");
if (errors) document.querySelectorAll(".inspector").forEach((inspector, index) => browse(inspector, errors.mistakes[index], errors));
