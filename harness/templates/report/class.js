// Filters the class's table by text, status, section and fault.

const rows = [...byId("marks").tBodies[0].rows].map((row) => ({
  row,
  text: `${row.cells[0].textContent} ${row.lastElementChild.textContent}`.toLowerCase(),
}));
const slipButtons = [...document.querySelectorAll("[data-slip]")];
let slip = "";

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const status = byId("status").value;
  const section = byId("section")?.value;
  let shown = 0;
  for (const { row, text } of rows) {
    const matches =
      words.every((word) => text.includes(word)) &&
      (!status || row.dataset.status === status) &&
      (!section || row.dataset.section === section) &&
      (!slip || row.dataset.slips.split(" ").includes(slip));
    row.hidden = !matches;
    shown += Number(matches);
  }
  reveal(byId("marks"));
  const fault = slip && `, with ${slip.replace(/(.*?)\/(.*)/, "$2 in $1")}`;
  byId("shown").value = `${shown} of ${rows.length}${fault}`;
  for (const button of slipButtons) {
    button.setAttribute("aria-pressed", button.dataset.slip === slip);
  }
}

for (const button of slipButtons) {
  button.onclick = () => {
    slip = slip === button.dataset.slip ? "" : button.dataset.slip;
    filter();
  };
}
document.querySelector(".filters").oninput = filter;
// The browser restores the filters' values on the way back from a student's page.
addEventListener("pageshow", () => setTimeout(filter));
filter();
