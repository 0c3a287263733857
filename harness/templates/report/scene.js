// A course's own game: its referee's picture of one turn. The types are those of exercise/scenes.rs.
/* global byId, element, Log, plain, shape */
/* exported Scene */

/**
 * @typedef {[element: string, colour: number, numbers: number[], text: string]} Drawn
 * @typedef {{size: [number, number], shapes: Drawn[], captions: string[]}} Drawing
 * @typedef {{number: number, title: string, result: string,
 *   frames: {picture: Drawing|null, lines: Record<string, string>[]}[]}} GameRun
 * @typedef {{seats: string[], key: string, unit: string, runs: GameRun[]}} GameRecording
 */

/** In the order of the SDK's `Colour`. */
const COLOURS = ["#1b1e23", "#ffffff", "#9aa1ab", "#d92d2d", "#f08018", "#f7cf2e", "#2c9a4b", "#2563d0", "#8a4bc8"];
/** A picture's longer side, in pixels, at full size. Browsers will not set very small letters. */
const SIDE = 1000;

/**
 * @param {Drawn} drawn
 * @param {number} scale
 * @returns {SVGElement}
 */
function paint([kind, colour, numbers, text], scale) {
  const [x, y, a, b] = numbers.map((number) => number * scale);
  const fill = COLOURS[colour];
  if (kind === "line") return shape("line", { x1: x, y1: y, x2: a, y2: b, stroke: fill });
  if (kind === "circle") return shape("circle", { cx: x, cy: y, r: Math.abs(a), fill });
  if (kind === "text") return shape("text", { x, y, "font-size": Math.abs(a), fill }, plain(text));
  const corner = { x: Math.min(x, x + a), y: Math.min(y, y + b) };
  return shape("rect", { ...corner, width: Math.abs(a), height: Math.abs(b), fill });
}

class Scene {
  /**
   * @param {GameRecording} recording
   * @param {GameRun} run
   */
  constructor({ seats, key }, run) {
    this.run = run;
    this.isLarge = false;
    this.log = new Log(run, () => []);
    const seat = (name, number) => [element("dt", "", `Seat ${number}`), element("dd", "", plain(name))];
    this.seats = element("dl", "", ...seats.flatMap(seat));
    byId("key").textContent = key;
  }

  /** @param {number} at */
  show(at) {
    const { picture } = this.run.frames[at];
    const captions = picture?.captions ?? ["This game is too long for every turn to be drawn. The last is."];
    byId("state").replaceChildren(this.seats, ...captions.map((text) => element("p", "caption", plain(text))));
    byId("stage").replaceChildren(...(picture ? [this.draw(picture)] : []));
    this.log.show(at);
  }

  /** @type {(picture: Drawing) => SVGElement} */
  draw({ size, shapes, captions }) {
    const scale = SIDE / Math.max(...size);
    const [width, height] = size.map((length) => length * scale);
    const label = plain(captions.join(" ")) || "The game";
    const frame = { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label };
    const svg = shape("svg", { class: "scene", ...frame }, shape("rect", { width, height, fill: "#ffffff" }));
    shapes.forEach((drawn) => svg.append(paint(drawn, scale)));
    return svg;
  }
}
