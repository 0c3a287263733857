// What every page has: small DOM builders, and tables that sort.

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/**
 * Children that are strings become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * A cell's figure, or else its text; null where it has neither.
 * @param {HTMLTableCellElement} cell
 * @returns {number|string|null}
 */
function sortKey(cell) {
  const text = cell.textContent.trim();
  const figure = /^[(±\s]*(-?\d+(?:\.\d+)?)(?:[)%]| of \d+)?$/.exec(text);
  if (figure) return Number(figure[1]);
  return text === "" || text === "–" ? null : text;
}

/**
 * Laying out thousands of rows takes seconds, so a table shows its first few until it is scrolled.
 * @param {HTMLTableElement} table
 * @param {number} count
 */
function reveal(table, count = 100) {
  const rows = [...table.tBodies[0].rows].filter((row) => !row.hidden);
  rows.forEach((row, index) => row.classList.toggle("later", index >= count));
  const box = table.parentElement;
  box.onscroll = () => {
    const isNearEnd = box.scrollTop + 2 * box.clientHeight > box.scrollHeight;
    if (isNearEnd && count < rows.length) reveal(table, count * 3);
  };
}

/**
 * Figures start with the highest, and text from A. Empty cells always come last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const body = table.tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  const isFigures = rows.every(({ key }) => typeof key !== "string");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : isFigures;
  const { compare } = new Intl.Collator("en", { numeric: true });
  rows.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (isFigures ? a - b : compare(a, b)) * (descending ? -1 : 1);
  });
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  // Emptied first: taking rows one by one from a live table is slow.
  body.replaceChildren();
  body.append(...rows.map(({ row }) => row));
  table.parentElement.scrollTop = 0;
  reveal(table);
}

for (const table of document.querySelectorAll("[data-sortable]")) reveal(table);
for (const heading of document.querySelectorAll("[data-sortable] thead th")) {
  const button = element("button", "", heading.textContent);
  button.onclick = () => sortBy(heading.closest("table"), heading);
  heading.replaceChildren(button);
}
