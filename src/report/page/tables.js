// Sorts a table by a heading, moves through it with the arrow keys, and fits it to a phone or to paper.

const collator = new Intl.Collator(undefined, { numeric: true });

// Cells with an empty key, such as the score of a submission that has no mark, come last in either order.
function sortRows(table, { column, descending }) {
  const heading = table.tHead.rows[0].cells[column];
  if (!heading) return;
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");

  const isBlank = (cell) => cell.dataset.key === "";
  const compare = (a, b) => ("key" in a.dataset ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent));
  const cells = [...table.tBodies[0].rows].map((row) => row.cells[column]);
  const sign = descending ? -1 : 1;
  cells.sort((a, b) => isBlank(a) - isBlank(b) || sign * compare(a, b) || a.parentNode.place - b.parentNode.place);
  for (const cell of cells) table.tBodies[0].append(cell.parentNode);
}

function sortBy(table, heading) {
  const order = heading.getAttribute("aria-sort");
  const descending = order ? order === "ascending" : heading.firstChild.hasAttribute("data-descending");
  choices.sort[table.id] = { column: heading.cellIndex, descending };
  remember();
  sortRows(table, choices.sort[table.id]);
}

// The link or button that a key leads to from `cell`.
function neighbour(table, cell, key) {
  const row = [...cell.parentNode.cells];
  const column = [...table.rows].filter((each) => !each.hidden).map((each) => each.cells[cell.cellIndex]);
  const after = (cells) => cells.slice(cells.indexOf(cell) + 1);
  const cells = {
    ArrowRight: after(row),
    ArrowLeft: after(row.toReversed()),
    ArrowDown: after(column),
    ArrowUp: after(column.toReversed()),
    Home: column.slice(1),
    End: column.toReversed(),
  };
  return cells[key]?.map((each) => each.querySelector("a, button")).find(Boolean);
}

// The Tab key stops only once in a table; the arrow keys move within it.
function setTabStop(table, stop) {
  table.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
  stop.tabIndex = 0;
}

const firstControl = (table) => table.querySelector("tbody tr:not([hidden]) a") ?? table.querySelector("button");

const phone = matchMedia("screen and (max-width: 40rem)");
// The most columns that fit across a sheet of paper.
const MAX_PRINTED_COLUMNS = 13;

// Where a table's columns would not fit, each row is wrapped over several lines. Its cells then need labels.
function fitTables(view, isPrinting = false) {
  for (const table of view.querySelectorAll(".scroll table")) {
    const headings = [...table.tHead.rows[0].cells];
    const isWide = headings.length > MAX_PRINTED_COLUMNS;
    table.classList.toggle("wrapped", isPrinting ? isWide : phone.matches);
    if (!table.matches(".wrapped")) continue;
    for (const heading of headings.filter((each) => "labels" in each.dataset)) {
      for (const row of table.tBodies[0].rows) row.cells[heading.cellIndex].dataset.label = heading.firstChild.textContent;
    }
  }
}

phone.addEventListener("change", () => fitTables(document, matchMedia("print").matches));
addEventListener("beforeprint", () => fitTables(document, true));
addEventListener("afterprint", () => fitTables(document));

function setUpTable(table) {
  // Ties keep their original order, so that a reload gives the same order.
  [...table.tBodies[0].rows].forEach((row, place) => (row.place = place));
  if (choices.sort[table.id]) sortRows(table, choices.sort[table.id]);
  for (const control of table.querySelectorAll("a, button")) control.tabIndex = -1;
  setTabStop(table, firstControl(table));

  table.tHead.addEventListener("click", (event) => event.target.matches("button") && sortBy(table, event.target.parentNode));
  table.addEventListener("focusin", (event) => setTabStop(table, event.target));
  table.addEventListener("keydown", (event) => {
    const next = neighbour(table, event.target.closest("td, th"), event.key);
    if (!next || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveFocus(next);
  });
}
