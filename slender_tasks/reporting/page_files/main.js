const boards = [...document.querySelectorAll(".board")];
const tabs = [...document.querySelectorAll("nav button")];

function draw() {
  const view = currentView();
  const shown = boards[Number(view.board)] ? Number(view.board) : 0;
  boards.forEach((board, number) => (board.hidden = number !== shown));
  tabs.forEach((tab, number) => tab.setAttribute("aria-current", number === shown));
  drawTables(boards[shown], view);
  drawInspector(boards[shown].querySelector(".inspector"), shown, view);
}

for (const board of boards) {
  const inspector = board.querySelector(".inspector");
  wireTables(board);
  wireInspector(inspector);
  board.querySelector(".why")?.addEventListener("click", () => {
    const [first, second] = inspector.querySelector("[name=system]").options;
    if (!currentView().versus) changeView({ system: first.value, versus: second.value, show: "one", page: "" });
    inspector.querySelector("[name=versus]").focus({ preventScroll: true });
    inspector.scrollIntoView();
  });
}
// Another board has other systems and types, so nothing of the view carries over.
tabs.forEach((tab, number) =>
  tab.addEventListener("click", () => changeView({ ...Object.fromEntries(Object.keys(currentView()).map((key) => [key, ""])), board: number })),
);
addEventListener("hashchange", draw);
addEventListener("pageshow", ({ persisted }) => persisted && draw());
draw();
performance.mark("drawn");
if (currentView().system && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  document.querySelector(".board:not([hidden]) .inspector").scrollIntoView();
}
