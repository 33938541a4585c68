// One row: its gold, and beside it each chosen system's names, mistakes, raw answer and prompt.
const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]\p{M}*|[\p{L}\p{N}\p{M}]+|\S/gu;

function chip({ kind, gold, predicted }) {
  const parts = [gold, predicted].filter(Boolean).map(([text, tag]) => {
    const part = element("span", {}, element("bdi", {}, text));
    part.dataset.tags = tag;
    return part;
  });
  if (parts.length > 1) parts.splice(1, 0, " → ");
  return element("li", { dir: "ltr" }, element("i", { className: `dot ${kind}` }), element("b", {}, kind.replaceAll("_", " ")), ...parts);
}

// The saved prompt has TEXT where the row goes, or ["TEXT"] where its tokens do.
function promptFor(text, { prompt, whole }, corpus) {
  if (!prompt) return "The prompt is not known: these answers came in a file.";
  const tokens = corpus.tokenised ? text.split(" ") : (text.match(TOKEN) ?? []);
  const listed = `[${tokens.map((token) => JSON.stringify(token)).join(", ")}]`;
  const filled = prompt.replace(/\["TEXT"\]|\bTEXT\b/g, (found) => (found === "TEXT" ? text : listed));
  return whole ? filled : `(Its examples are not shown.)\n\n${filled}`;
}

function folded(title, text) {
  const details = element("details", { dir: "ltr" }, element("summary", {}, title));
  details.addEventListener("toggle", () => loaded.then(() => details.append(element("pre", { dir: "auto" }, text()))), { once: true });
  return details;
}

function card({ corpus, member, row, mistakes }, systems, isWanted, isFiltered) {
  const text = corpus.texts[row];
  const gold = corpus.gold[row].map((number) => corpus.names[number]);
  const calm = isFiltered ? "quiet" : "";
  const lookOf = (mistake, side) => (mistake && isWanted(mistake) ? `${side} ${mistake.kind}` : calm);
  const column = (title, marks, ...more) =>
    element("div", { dir: direction(text) }, element("h4", {}, element("bdi", {}, title)), highlighted(text, marks, corpus), ...more);

  const goldMarks = gold.map((name) => ({ name, look: lookOf(mistakes.flat().find((one) => one.gold === name && isWanted(one)), "lost") }));
  const columns = systems.map((system, side) => {
    const own = mistakes[side];
    const right = gold.filter((name) => !own.some((mistake) => mistake.gold === name)).map((name) => ({ name, look: calm }));
    const wrong = own
      .filter((mistake) => mistake.predicted && mistake.kind !== "not_in_input")
      .map((mistake) => ({ name: mistake.predicted, look: lookOf(mistake, "wrong") }));
    const answers = `answers-${system.board}-${system.number}-${member}`;
    const raw = [folded("Raw answer", () => block(answers).answers[row]), folded("Prompt", () => promptFor(text, block(answers), corpus))];
    const chips = element("ul", {}, ...own.filter(isWanted).map(chip));
    const title = systems.length > 1 ? `${system.name}${own.length ? "" : " ✓"}` : "Predicted";
    return column(title, [...right, ...wrong], chips, ...(block("boards").answers.includes(answers) ? raw : []));
  });
  return element("div", { className: "row" }, column(`Gold · ${corpus.name}, row ${row + 1}`, goldMarks), ...columns);
}
