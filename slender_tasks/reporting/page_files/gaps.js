// Where two systems part: their errors by kind and by type, the largest gap first. Each line is also a filter.
const GAPS_SHOWN = 8;

function countErrors(system, members, keyOf) {
  const counts = new Map();
  for (const member of members) {
    for (const own of system.mistakes[member].values()) {
      for (const mistake of own) counts.set(keyOf(mistake), (counts.get(keyOf(mistake)) ?? 0) + 1);
    }
  }
  return counts;
}

function gapTable(filter, systems, members, keyOf) {
  const counts = systems.map((system) => countErrors(system, members, keyOf));
  const lines = [...new Set(counts.flatMap((own) => [...own.keys()]))].map((key) => [key, ...counts.map((own) => own.get(key) ?? 0)]);
  lines.sort((a, b) => Math.abs(b[1] - b[2]) - Math.abs(a[1] - a[2]));
  const headings = [`errors by ${filter}`, ...systems.map((system) => system.name), "first less second"];
  const rows = lines.slice(0, GAPS_SHOWN).map(([key, first, second]) => {
    const label = element("bdi", {}, filter === "kind" ? key.replaceAll("_", " ") : key);
    const onclick = () => changeView({ kind: "", type: "", [filter]: key, show: "one", page: "" });
    const figures = [grouped(first), grouped(second), (first - second).toLocaleString("en", { signDisplay: "exceptZero" })];
    const name = element("td", { className: "name" }, element("button", { type: "button", onclick }, label));
    return element("tr", {}, name, ...figures.map((figure) => element("td", {}, figure)));
  });
  const head = element("tr", {}, ...headings.map((title, column) => element("th", { className: column ? "" : "name" }, title)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows));
}

function gapTables(systems, members) {
  if (systems.length < 2) return [];
  const typeOf = (mistake) => (mistake.gold ?? mistake.predicted)[1];
  return [gapTable("kind", systems, members, (mistake) => mistake.kind), gapTable("type", systems, members, typeOf)];
}
