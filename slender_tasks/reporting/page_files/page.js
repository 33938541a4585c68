"use strict";

// Unknown and published figures stay last, and times sort only among those of one backend and hardware.
function sortBy(heading) {
  const table = heading.closest("table");
  const rising = heading.ariaSort ? heading.ariaSort === "descending" : "rising" in heading.dataset;
  table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
  const compare = (rowA, rowB) => {
    const [a, b] = [rowA, rowB].map((row) => row.cells[heading.cellIndex].dataset);
    if (a.order === undefined || b.order === undefined) return (a.order === undefined) - (b.order === undefined);
    const order = heading.classList.contains("name") ? a.order.localeCompare(b.order) : a.order - b.order;
    return (a.group ?? "").localeCompare(b.group ?? "") || (rising ? order : -order);
  };
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(compare));
}

function showOnly(elements, shown) {
  elements.forEach((element, index) => (element.hidden = index !== shown));
}

function showBoard(shown) {
  showOnly(document.querySelectorAll(".board"), shown);
  document.querySelectorAll("nav button").forEach((tab, index) => tab.setAttribute("aria-current", index === shown));
}

document.querySelectorAll(".sortable th").forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
document.querySelectorAll("nav button").forEach((tab, index) => tab.addEventListener("click", () => showBoard(index)));
document.querySelectorAll(".inspector").forEach((inspector) => {
  const system = inspector.querySelector("[name=system]");
  const update = () => showOnly(inspector.querySelectorAll(".details"), system.selectedIndex);
  system.addEventListener("change", update);
  update();
});
showBoard(0);
