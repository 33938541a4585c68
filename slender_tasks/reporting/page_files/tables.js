// Sorting. A view holds `sort0=2.down` for the board's first table, by its third column.
const firstOrder = new WeakMap();

// Unknown figures stay last, and times sort only among those of one backend and hardware.
function sortedRows(heading, rising) {
  const body = heading.closest("table").tBodies[0];
  return firstOrder.get(body).toSorted((rowA, rowB) => {
    const [a, b] = [rowA, rowB].map((row) => row.cells[heading.cellIndex].dataset);
    if (a.order === undefined || b.order === undefined) return (a.order === undefined) - (b.order === undefined);
    const order = heading.classList.contains("name") ? a.order.localeCompare(b.order) : a.order - b.order;
    return (a.group ?? "").localeCompare(b.group ?? "") || (rising ? order : -order);
  });
}

function drawTables(board, view) {
  board.querySelectorAll(".sortable").forEach((table, number) => {
    const [column, way] = (view[`sort${number}`] ?? (table.matches(".leaderboard") ? "0.up" : "")).split(".");
    const heading = table.tHead.rows[0].cells[column];
    const rows = heading ? sortedRows(heading, way === "up") : firstOrder.get(table.tBodies[0]);
    for (const other of table.querySelectorAll("[aria-sort]")) other.removeAttribute("aria-sort");
    heading?.setAttribute("aria-sort", way === "up" ? "ascending" : "descending");
    table.tBodies[0].append(...rows);
  });
}

function wireTables(board) {
  board.querySelectorAll(".sortable").forEach((table, number) => {
    firstOrder.set(table.tBodies[0], [...table.tBodies[0].rows]);
    table.tHead.addEventListener("click", ({ target }) => {
      const heading = target.closest("th");
      if (!heading) return;
      const rising = heading.ariaSort ? heading.ariaSort === "descending" : "rising" in heading.dataset;
      changeView({ [`sort${number}`]: `${heading.cellIndex}.${rising ? "up" : "down"}` });
    });
  });
  // A browser does not scroll to what a sticky column merely covers.
  for (const table of board.querySelectorAll(".map")) {
    table.addEventListener("focusin", ({ target }) => {
      const covered = table.querySelector(".name").getBoundingClientRect().right - target.closest("th").getBoundingClientRect().left;
      if (covered > 0 && !target.closest(".name")) table.parentElement.scrollLeft -= covered;
    });
  }
}
