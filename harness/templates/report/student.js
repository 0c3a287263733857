// A student's page: the player in a dialog, and coloured source.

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

const KEYWORDS =
  "as|async|await|break|const|continue|else|enum|fn|for|if|impl|in|let|loop|match|mod|move|mut|" +
  "pub|return|self|Self|static|struct|trait|type|use|where|while";
const TOKEN = new RegExp(String.raw`(//.*)|("(?:[^"\\]|\\.)*")|\b(${KEYWORDS})\b`);
const LONGEST_COLOURED = 500;

/** @param {HTMLElement} line */
function colour(line) {
  if (line.textContent.length > LONGEST_COLOURED) return;
  // Splitting gives plain text, then each of the pattern's three groups, and so on.
  const parts = line.textContent.split(TOKEN).map((part = "", index) => {
    const kind = ["", "comment", "string", "keyword"][index % 4];
    return kind && part ? element("span", kind, part) : part;
  });
  line.replaceChildren(...parts.filter(Boolean));
}

/** @param {HTMLDetailsElement} source */
function unfold(source) {
  if (!source.open || source.dataset.seen) return;
  source.dataset.seen = "yes";
  source.querySelectorAll("pre").forEach(colour);
  const code = source.querySelector(".code");
  const remark = code.querySelector(".fault") ?? code.querySelector(".remark");
  if (remark) code.scrollTop = remark.offsetTop - code.clientHeight / 2;
}

for (const source of document.querySelectorAll(".source")) {
  source.ontoggle = () => unfold(source);
  unfold(source);
}
