// The player by itself, with a choice of case.
/* global byId, Player */

const player = new Player(() => true);
const showChosen = () => player.load(byId("case").selectedOptions[0].dataset);
byId("case").onchange = showChosen;
showChosen();
