// What every page has: small DOM builders, and tables that sort.
/* exported byId, prose, stackLanes, unpack */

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
 * @param {string} packed JSON, gzipped, in base64.
 * @returns {Promise<any>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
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
 * A text as nodes, with what stands between two backticks set as code.
 * @type {(text: string) => (Node|string)[]}
 */
const prose = (text) =>
  text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : part));

/**
 * Follows a text that is drawn in lanes with the same steps one below another, which a narrow
 * screen shows instead.
 * @param {HTMLElement} drawing
 */
function stackLanes(drawing) {
  if (drawing.nextElementSibling?.matches(".lanes")) drawing.nextElementSibling.remove();
  const lines = drawing.textContent.trimEnd().split("\n");
  const rule = lines.findIndex((line) => /^(-+\+)+-?$/.test(line));
  if (rule < 1) return;
  const count = lines[rule].split("+").length - 1;
  const names = lines[rule - 1].split("|").map((name) => name.trim());
  const step = (line) => {
    const cells = line.split("|");
    const lane = cells.findIndex((cell) => cell.trim());
    if (cells.length <= count || lane < 0 || lane >= count) return element("p", "", line);
    const aside = element("span", "quiet", cells.slice(count).join("|").trim());
    const made = element("p", "lane", element("b", "", names[lane]), ` ${cells[lane].trim()}`, aside);
    made.style.setProperty("--lane", lane);
    made.style.setProperty("--tint", `var(--${["accent", "good", "best", "warn"][lane % 4]})`);
    return made;
  };
  const heading = lines.slice(0, rule - 1).map((line) => element("p", "", line));
  const stacked = element("div", "lanes", ...heading);
  lines.slice(rule + 1).forEach((line) => stacked.append(step(line)));
  drawing.after(stacked);
}

/**
 * Laying out thousands of rows takes seconds, so a table shows its first few, and offers the rest.
 * @param {HTMLTableElement} table
 */
function reveal(table) {
  const count = Number(table.dataset.first ?? Infinity);
  const rows = [...table.tBodies[0].rows].filter((row) => !row.hidden);
  rows.forEach((row, index) => row.classList.toggle("later", index >= count));
  const box = table.parentElement;
  box.querySelector(".more")?.remove();
  if (rows.length <= count) return;
  const more = box.appendChild(element("button", "more", `Show all ${rows.length} rows`));
  more.onclick = () => {
    delete table.dataset.first;
    reveal(table);
  };
}

/**
 * Figures start with the highest, and text from A. Empty cells always come last.
 * @param {HTMLTableCellElement} heading
 * @param {string} [order] "ascending" or "descending"; by default, the reverse of what it was.
 */
function sortBy(heading, order) {
  const table = heading.closest("table");
  const body = table.tBodies[0];
  const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  const isFigures = rows.every(({ key }) => typeof key !== "string");
  const before = heading.getAttribute("aria-sort");
  const byDefault = before ? before === "ascending" : isFigures;
  const descending = order ? order === "descending" : byDefault;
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
  reveal(table);
}

// A box that can scroll sideways would keep its table's heading from sticking to the window.
const fitting = new ResizeObserver((changes) => {
  for (const { target: box } of changes) {
    box.classList.toggle("fits", box.firstElementChild.offsetWidth <= box.offsetWidth);
  }
});
for (const table of document.querySelectorAll("[data-sortable]")) {
  reveal(table);
  fitting.observe(table.parentElement);
}
for (const heading of document.querySelectorAll("[data-sortable] thead th")) {
  const button = element("button", "", heading.textContent);
  button.onclick = () => sortBy(heading);
  heading.replaceChildren(button);
}
