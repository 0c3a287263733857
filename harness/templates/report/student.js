// A student's page: the player in a dialog, which Back closes.
/* global byId, Player, stackLanes */

const cinema = byId("cinema");
const player = new Player(() => cinema.open);
for (const button of document.querySelectorAll(".watch")) {
  button.onclick = async () => {
    await player.load(button.dataset);
    history.pushState("watching", "");
    cinema.showModal();
    // Only now has the player a size to scroll within.
    if (player.run) player.seek(0);
  };
}
byId("close").onclick = () => cinema.close();
cinema.onclose = () => {
  player.pause();
  if (history.state === "watching") history.back();
};
addEventListener("popstate", () => cinema.close());

document.querySelectorAll(".evidence").forEach(stackLanes);
