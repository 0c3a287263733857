// Beside the maze: the state in figures, a chart, and the log.
/* global byId, element, Log, messagesAt, shape */
/* exported Panel */

/**
 * A message's size and start: as text if it is text, or else in hex.
 * @param {Message|undefined} message
 * @returns {string}
 */
function describe(message) {
  if (!message?.bytes) return "none";
  const { bytes, start } = message;
  const shown = start.every((byte) => byte >= 32 && byte < 127)
    ? `“${String.fromCharCode(...start)}”`
    : start.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
  return `${bytes} B: ${shown}${bytes > start.length ? " …" : ""}`;
}

class Panel {
  /**
   * @param {Recording} recording
   * @param {Run} run
   */
  constructor(recording, run) {
    this.recording = recording;
    this.run = run;
    this.watched = recording.families.findIndex(({ role }) => role === "watched");
    this.isSolo = this.watched < 0;
    this.log = new Log(run, (frame) => (this.isSolo ? this.whereabouts(frame) : []));
    this.drawChart();
  }

  /** @type {(frame: Frame) => string[]} */
  whereabouts(frame) {
    const wrote = frame.wrote ? `, wrote ${frame.wrote.bytes} B` : "";
    return frame.bots.map(([, , node, level]) => `${this.recording.nodes[node]}, level ${level}${wrote}`);
  }

  drawChart() {
    const { frames, best } = this.run;
    const values = frames.map((frame) =>
      this.isSolo ? (frame.bots[0]?.[3] ?? 0) : frame.totals[this.watched],
    );
    const top = values.reduce((a, b) => Math.max(a, b), 100);
    this.across = 100 / Math.max(1, frames.length - 1, best.length - 1);
    const line = (className, series) => {
      const points = series.map((value, at) => [at * this.across, 100 - (100 * value) / top]);
      return shape("polyline", { class: className, points: points.join(" ") });
    };
    this.cursor = shape("path", { class: "cursor" });
    const optimal = best.map(([, level]) => level);
    byId("chart").replaceChildren(line("", values), line("best", optimal), this.cursor);
    byId("charted").textContent = this.isSolo
      ? "Level by move, 0 to 100. Dotted: the optimal route."
      : `This family's total by tick, 0 to ${top}.`;
  }

  /** @param {number} at */
  show(at) {
    byId("state").replaceChildren(...(this.isSolo ? this.bot(at) : this.heat(at)));
    this.cursor.setAttribute("d", `M${at * this.across} -4V104`);
    this.log.show(at);
  }

  /** @type {(at: number) => HTMLElement[]} */
  bot(at) {
    const { nodes, ids } = this.recording;
    const { frames, best } = this.run;
    const own = Math.min(at, frames.length - 1);
    if (!frames[own].bots.length) return [element("p", "", "The bot never entered the maze.")];
    const [, , node, level, deed] = frames[own].bots[0];
    const fate = own < at ? `${deed === "leaves" ? "left" : "ended"} on move ${own} at ` : "";
    const [bestNode, bestLevel] = best[Math.min(at, best.length - 1)];
    const done = at >= best.length - 1 ? `left on move ${best.length - 1} from ` : "";
    const facts = {
      Node: `${fate}${nodes[node]}, which the bot knows as ${ids[node]}`,
      Level: `${level}`,
      Optimal: `${done}${nodes[bestNode]}, level ${bestLevel}`,
      Message: describe(messagesAt(this.run, own).get(node)),
      Wrote: frames[own].wrote ? describe(frames[own].wrote) : "nothing",
    };
    const pair = ([name, value]) => [
      element("dt", "", name),
      Object.assign(element("dd", name.toLowerCase(), value), { title: value }),
    ];
    return [element("dl", "", ...Object.entries(facts).flatMap(pair))];
  }

  /** @type {(at: number) => HTMLElement[]} */
  heat(at) {
    const { bots, totals, countdown } = this.run.frames[at];
    const cells = (tag, [first, ...figures]) => [
      element(tag, "", first),
      ...figures.map((figure) => element(tag, "number", `${figure}`)),
    ];
    const rows = this.recording.families.map(({ name, role }, family) => {
      const inside = bots.filter((bot) => bot[1] === family && !/leaves|dies/.test(bot[4]));
      const waiting = inside.filter((bot) => bot[4] === "waits");
      const figures = [inside.length, waiting.length, totals[family]];
      const number = name === `family ${family}` ? "" : ` (${family})`;
      const label = { watched: `● ${name}`, house: `${name} (house, ${family})` }[role] ?? name + number;
      return element("tr", role, ...cells("td", [label, ...figures]));
    });
    const shown = rows.filter((row) => row.className !== "withheld");
    const head = element("tr", "", ...cells("th", ["Family", "Inside", "Waiting", "Total"]));
    return [
      countdown === undefined
        ? element("p", "countdown", "Dealing; the countdown has not begun")
        : element("p", "countdown running", `Countdown: ${countdown} left`),
      element("table", "", element("thead", "", head), element("tbody", "", ...shown)),
      shown.length < rows.length ? element("p", "quiet small", "Classmates' bots are not shown.") : "",
    ];
  }
}
