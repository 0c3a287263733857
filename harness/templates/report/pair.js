// A pair's page: choosing a passage brings its match level with it.

/**
 * @param {HTMLElement} pane the side that was chosen
 * @param {string} number the passage's
 */
function showMatch(pane, number) {
  const [own, other] = [`a-${number}`, `b-${number}`]
    .map((id) => document.getElementById(id))
    .sort((link) => (pane.contains(link) ? -1 : 1));
  if (!own || !other) return;
  for (const line of document.querySelectorAll("[data-passage]")) {
    line.classList.toggle("chosen", line.dataset.passage === number);
  }
  const across = other.closest(".code");
  across.scrollTop = other.offsetTop - Math.max(0, own.offsetTop - pane.scrollTop);
}

for (const pane of document.querySelectorAll(".code")) {
  pane.onclick = (event) => {
    const link = event.target.closest("a");
    const number = link?.textContent ?? event.target.closest("[data-passage]")?.dataset.passage;
    event.preventDefault();
    if (number) showMatch(pane, number);
  };
}
