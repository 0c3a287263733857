// The maze, with one frame of a run drawn on it. The types are those of exercise/recording.rs.
/* global byId */
/* exported Stage */

/**
 * @typedef {[bot: number, family: number, node: number, level: number, deed: string]} Token
 * @typedef {{node: number, bytes: number, start: number[]}} Message
 * @typedef {{bots: Token[], totals?: number[], deals?: number[][], countdown?: number,
 *   wrote?: Message, lines?: Record<string, string>[]}} Frame
 * @typedef {{number: number, title: string, result: string, best: [number, number][],
 *   messages: Message[], frames: Frame[]}} Run
 * @typedef {{picture: string, nodes: string[], ids: number[], unit: string, runs: Run[],
 *   families: {name: string, role: string}[]}} Recording
 */

const TRAIL = 6;
/** A picture wider or taller than this is too small to read when it is fitted. */
const FITS = [1100, 850];
const DEEDS = { born: "✱", cooperates: "C", defects: "D", leaves: "✓", dies: "✕" };

/**
 * @param {string} tag
 * @param {Record<string, string|number>} attributes
 * @param {...(Node|string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * The messages at the nodes as the bot arrives in frame `at`.
 * @param {Run} run
 * @param {number} at
 * @returns {Map<number, Message>}
 */
function messagesAt(run, at) {
  const written = run.frames.slice(0, at).flatMap((frame) => frame.wrote ?? []);
  return new Map([...run.messages, ...written].map((message) => [message.node, message]));
}

class Stage {
  /**
   * @param {Recording} recording
   * @param {Run} run
   */
  constructor(recording, run) {
    this.run = run;
    this.families = recording.families;
    // The picture is botmark's own; no student's text is in it.
    const svg = new DOMParser().parseFromString(recording.picture, "image/svg+xml").documentElement;
    byId("stage").replaceChildren(svg);
    this.isLarge = svg.getAttribute("width") > FITS[0] || svg.getAttribute("height") > FITS[1];
    const nodes = [...svg.querySelectorAll("[data-node]")];
    this.points = nodes.map((node) => node.getAttribute("transform").match(/[-\d.]+/g).map(Number));
    this.trail = shape("polyline", { class: "trail" });
    nodes[0].before(this.trail, shape("path", { class: "route", d: this.route() }));
    this.marks = svg.appendChild(shape("g", {}));
    this.crowd = svg.appendChild(shape("g", {}));
    /** @type {Map<number, SVGElement>} */
    this.tokens = new Map();
    const key = this.families.length
      ? "Filled: this family, with levels. Hollow: other families, by number. Square: waiting. " +
        "A line joins the two sides of a deal. C cooperated, D defected, ✱ spawned, ✓ left, ✕ died or lost."
      : "Ring and coin: the bot and its level. Dotted line and ★: the optimal route. " +
        "Envelope: a message.";
    const legend = svg.querySelector(".legend");
    byId("key").textContent = `${legend.textContent} ${key}`;
    legend.remove();
  }

  /** Each edge once, or the dots of a cycle would merge. @returns {string} */
  route() {
    const nodes = this.run.best.map(([node]) => node);
    const edges = nodes.slice(1).map((to, index) => [nodes[index], to].sort((a, b) => a - b));
    return [...new Set(edges.map(([a, b]) => `M${this.points[a]}L${this.points[b]}`))].join("");
  }

  /** @param {number} at */
  show(at) {
    const { bots, deals = [] } = this.run.frames[at] ?? this.run.frames.at(-1);
    const present = new Set(bots.map(([bot]) => bot));
    for (const [bot, token] of this.tokens) {
      if (present.has(bot)) continue;
      token.remove();
      this.tokens.delete(bot);
    }
    const taken = this.points.map(() => 0);
    const place = (token) => ({ point: this.place(token, taken[token[2]]++), deed: token[4] });
    const placed = new Map(bots.map((token) => [token[0], place(token)]));
    const join = (pair) => {
      const [a, b] = pair.map((bot) => placed.get(bot));
      const outcome = a.deed === "defects" || b.deed === "defects" ? "broken" : "kept";
      // Bowed, or neighbours' coins would hide it.
      const [across, down] = [0, 1].map((axis) => b.point[axis] - a.point[axis]);
      const bow = 30 / (Math.hypot(across, down) || 1);
      const bend = [across / 2 + down * bow, down / 2 - across * bow];
      return shape("path", { class: `deal ${outcome}`, d: `M${a.point}q${bend} ${across},${down}` });
    };
    if (this.families.length) this.marks.replaceChildren(...deals.map(join));
    else this.annotate(at);
  }

  /**
   * Bots stand around their node, in as many rings as they need.
   * @param {Token} token
   * @param {number} slot
   * @returns {number[]} where it stands
   */
  place([bot, family, node, level, deed], slot) {
    const solo = !this.families.length;
    const own = solo || this.families[family].role === "watched";
    const ring = Math.floor(slot / 11);
    const angle = ((slot + ring / 2) * 2 * Math.PI) / 11 - Math.PI / 4;
    const [x, y] = this.points[node];
    const reach = 39 + 19 * ring;
    const size = solo ? 17 : own ? 11 : 8;
    if (!this.tokens.has(bot)) this.tokens.set(bot, this.crowd.appendChild(shape("g", {})));
    const token = this.tokens.get(bot);
    token.setAttribute("class", `token ${deed}${own ? " own" : ""}${solo ? " solo" : ""}`);
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    const point = [x + reach * across, y + reach * down];
    token.style.transform = `translate(${point[0]}px, ${point[1]}px)`;
    const box = { x: -size, y: -size, width: 2 * size, height: 2 * size };
    const badge = { class: "deed", x: (size + 6) * across, y: (size + 6) * down + 4 };
    token.replaceChildren(
      shape("title", {}, `bot ${bot}, level ${level}: ${deed}`),
      shape("rect", { class: "coin", ...box, rx: deed === "waits" ? 2 : size }),
      shape("text", { y: solo ? 5 : 3 }, `${own ? level : family}`),
      shape("text", badge, DEEDS[deed] ?? ""),
    );
    return point;
  }

  /** What only a lone bot has: its trail, the optimal bot, and messages. @param {number} at */
  annotate(at) {
    const { frames, best } = this.run;
    const own = Math.min(at, frames.length - 1);
    const visited = frames.slice(Math.max(0, own - TRAIL), own + 1).flatMap((frame) => frame.bots);
    this.trail.setAttribute("points", visited.map(([, , node]) => this.points[node]).join(" "));
    const letters = [...messagesAt(this.run, at + 1).values()].filter(({ bytes }) => bytes);
    const envelope = ({ node }) =>
      shape("path", { class: "letter", d: `M${this.points[node]}m15 16h16v11h-16zl8 6l8-6` });
    const [optimal] = best[Math.min(at, best.length - 1)];
    const [x, y] = this.points[optimal];
    const halo = ([, , node]) =>
      shape("circle", { class: "halo", cx: this.points[node][0], cy: this.points[node][1], r: 34 });
    this.marks.replaceChildren(
      ...frames[own].bots.map(halo),
      ...letters.map(envelope),
      shape("text", { class: "star", x: x - 28, y: y - 18 }, "★"),
    );
    this.follow(frames[at]?.bots[0]?.[2] ?? optimal);
  }

  /** At full size, scrolls so that `node` stays well inside the view. @param {number} node */
  follow(node) {
    const box = byId("stage");
    const [x, y] = this.points[node];
    const [left, top] = [x - box.clientWidth / 2, y - box.clientHeight / 2];
    if (Math.abs(left - box.scrollLeft) > box.clientWidth / 3) box.scrollLeft = left;
    if (Math.abs(top - box.scrollTop) > box.clientHeight / 3) box.scrollTop = top;
  }
}
