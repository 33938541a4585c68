// The error browser: which rows a view shows, and the controls that change the view.
const ROWS_PER_PAGE = 15;
// By whether the first and the second system have a mistake that the filter lets through.
const SHOWN = {
  "": (first, second) => first || second,
  one: (first, second) => first !== second,
  first: (first, second) => !first && second,
  second: (first, second) => first && !second,
  neither: (first, second) => first && second,
  all: () => true,
};

// A link may name what this page does not have.
function choose(inspector, name, value) {
  const select = inspector.querySelector(`[name=${name}]`);
  if (!select) return "";
  select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === value && !option.disabled));
  return select.value;
}

function typesOf(system) {
  return once(`types-${system.board}-${system.number}`, () => {
    const types = new Set();
    for (const rows of system.mistakes) {
      for (const own of rows.values()) for (const { gold, predicted } of own) types.add(gold?.[1]).add(predicted?.[1]);
    }
    return [...types].filter(Boolean);
  });
}

function findRows(corpora, members, systems, { show, search }, isWanted) {
  const found = [];
  for (const member of members) {
    const corpus = corpora[member];
    for (let row = 0; row < corpus.texts.length; row++) {
      const mistakes = systems.map((system) => system.mistakes[member].get(row) ?? []);
      const [first, second = false] = mistakes.map((own) => own.some(isWanted));
      if (SHOWN[show](first, second) && (!search || plainTexts(corpus)[row].includes(search))) found.push({ corpus, member, row, mistakes });
    }
  }
  return found;
}

function drawPagers(inspector, page, pages) {
  for (const pager of inspector.querySelectorAll(".pager")) {
    const [previous, next] = pager.querySelectorAll("button");
    const input = Object.assign(pager.querySelector("input"), { value: page, max: pages });
    const focused = document.activeElement;
    pager.querySelector("span").textContent = grouped(pages);
    [previous.disabled, next.disabled] = [page === 1, page === pages];
    if (pager.contains(focused) && focused.disabled) input.focus({ preventScroll: true });
  }
}

function drawInspector(inspector, board, view) {
  const names = [...inspector.querySelector("[name=system]").options].map((option) => option.value);
  const chosen = [...new Set([choose(inspector, "system", view.system), choose(inspector, "versus", view.versus)])].filter(Boolean);
  inspector.querySelectorAll(".details").forEach((details, number) => (details.hidden = !chosen.includes(names[number])));
  if (!block("boards")) return;

  const corpora = corporaOf(board);
  const systems = chosen.map((name) => ({ name, board, number: names.indexOf(name), mistakes: mistakesOf(board, names.indexOf(name)) }));
  const types = [...new Set([...systems.flatMap(typesOf), view.type].filter(Boolean))].sort();
  inspector.querySelector("[name=type]").replaceChildren(new Option("all", ""), ...types.map((type) => new Option(type, type)));
  for (const option of inspector.querySelectorAll("[data-pair]")) option.disabled = systems.length < 2;
  const [show, type, kind, only] = ["show", "type", "kind", "member"].map((name) => choose(inspector, name, view[name]));
  const search = inspector.querySelector("[name=search]");
  if (search.value !== (view.search ?? "")) search.value = view.search ?? "";

  const isWanted = (mistake) => (!kind || mistake.kind === kind) && (!type || mistake.gold?.[1] === type || mistake.predicted?.[1] === type);
  const members = [...corpora.keys()].filter((member) => !only || corpora[member].name === only);
  const found = findRows(corpora, members, systems, { show, search: plainly(search.value.trim()) }, isWanted);
  const pages = Math.max(1, Math.ceil(found.length / ROWS_PER_PAGE));
  const page = Math.min(pages, Math.max(1, parseInt(view.page) || 1));
  const first = (page - 1) * ROWS_PER_PAGE;
  const shown = found.slice(first, first + ROWS_PER_PAGE);
  const errors = systems.map((_, side) => grouped(found.reduce((sum, row) => sum + row.mistakes[side].filter(isWanted).length, 0)));

  const gaps = inspector.querySelector(".gaps");
  // Drawn anew, its buttons would lose the keyboard's focus.
  if (gaps.dataset.of !== JSON.stringify([chosen, only])) gaps.replaceChildren(...gapTables(systems, members));
  gaps.dataset.of = JSON.stringify([chosen, only]);
  inspector.querySelector(".rows").replaceChildren(...shown.map((row) => card(row, systems, isWanted, Boolean(type || kind))));
  inspector.querySelector("output").textContent = found.length
    ? `Errors: ${errors.join(" against ")} · rows ${grouped(first + 1)}–${grouped(first + shown.length)} of ${grouped(found.length)}`
    : "No such errors";
  drawPagers(inspector, page, pages);
}

function wireInspector(inspector) {
  for (const select of inspector.querySelectorAll("select")) {
    select.addEventListener("change", () => changeView({ [select.name]: select.value, page: "" }));
  }
  inspector.querySelector("[name=search]")?.addEventListener("input", ({ target }) => {
    changeView({ search: target.value, page: "" }, { replace: Boolean(currentView().search) });
  });
  const pagers = inspector.querySelectorAll(".pager");
  for (const pager of pagers) {
    const input = pager.querySelector("input");
    // From the foot of one page, a reader goes on at the head of the next.
    const turnTo = (page, control) => {
      if (pager !== pagers[0]) {
        pagers[0].querySelector(`[name=${control}]`).disabled = false;
        pagers[0].querySelector(`[name=${control}]`).focus({ preventScroll: true });
        pagers[0].scrollIntoView();
      }
      changeView({ page });
    };
    input.addEventListener("change", () => turnTo(input.value, "page"));
    pager.querySelector("[name=previous]").addEventListener("click", () => turnTo(input.valueAsNumber - 1, "previous"));
    pager.querySelector("[name=next]").addEventListener("click", () => turnTo(input.valueAsNumber + 1, "next"));
  }
}
