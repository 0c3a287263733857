// A student's page: the player in a dialog, and source that opens at its first remark.

const cinema = byId("cinema");
const player = new Player(() => cinema.open);
for (const button of document.querySelectorAll(".watch")) {
  button.onclick = async () => {
    await player.load(button.dataset);
    cinema.showModal();
    // Only now has the player a size to scroll within.
    if (player.run) player.seek(0);
  };
}
byId("close").onclick = () => cinema.close();
cinema.onclose = () => player.pause();

/** @param {HTMLDetailsElement} source */
function unfold(source) {
  if (!source.open || source.dataset.seen) return;
  source.dataset.seen = "yes";
  const code = source.querySelector(".code");
  const remark = code.querySelector(".fault") ?? code.querySelector(".remark");
  if (remark) code.scrollTop = remark.offsetTop - code.clientHeight / 2;
}

for (const source of document.querySelectorAll(".source")) {
  source.ontoggle = () => unfold(source);
  unfold(source);
}
