// A reading, and what the rubric makes of it. The types are those of moderation/saved_marks.rs.
/* exported figure, numberIn, Rubric */

/**
 * @typedef {{file: string, line: number, text: string, item: ?string, for_staff: boolean}} LineComment
 * @typedef {{student: string, exercise: string, source_hash: string, edited: number, saved?: number,
 *   done: boolean, mark: ?number, items: string[], adjustment: ?number, feedback: string,
 *   comment: string, line_comments: LineComment[]}} Reading
 * @typedef {{id: string, points: number, text: string}} Item
 * @typedef {{name: string, choose: "one"|"any", start: number, items: Item[]}} Criterion
 * @typedef {{edited: number, saved?: number, changes: Record<string, {from: number[], to: number}>}} Points
 */

/** @type {(value: number) => string} */
const figure = (value) => `${Math.round(value * 100 + 1e-7) / 100}`;

/**
 * @param {string} text With a decimal point or comma.
 * @param {number} least
 * @returns {?number} null if it is no number from `least` to 100.
 */
function numberIn(text, least) {
  const value = /^\s*[+-]?(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN;
  return value >= least && value <= 100 ? value : null;
}

/** One exercise's. */
class Rubric {
  /**
   * @param {{criteria: Criterion[], questions: string[]}} given
   * @param {Points} points The marker's changes, which all exercises share.
   */
  constructor({ criteria, questions }, points) {
    this.criteria = criteria;
    this.questions = questions;
    this.edits = points;
    this.choices = criteria.filter(({ choose }) => choose === "one");
  }

  /** A change is void once the course's rubric has moved on. @type {(item: Item) => number} */
  points({ id, points }) {
    const change = Object.hasOwn(this.edits.changes, id) && this.edits.changes[id];
    return change && change.from.includes(points) ? change.to : points;
  }

  /** @type {(item: Item, to: number) => void} */
  setPoints(item, to) {
    const earlier = this.points(item) === item.points ? [] : this.edits.changes[item.id].from;
    this.edits.changes[item.id] = { from: [...new Set([item.points, ...earlier])], to };
  }

  /** @type {(id: ?string) => ({criterion: Criterion, item: Item}|undefined)} */
  find(id) {
    const all = this.criteria.flatMap((criterion) => criterion.items.map((item) => ({ criterion, item })));
    return all.find(({ item }) => item.id === id);
  }

  /** @type {(reading: Reading, criterion: Criterion) => Item[]} */
  applied(reading, criterion) {
    return criterion.items.filter(({ id }) => reading.items.includes(id));
  }

  /** @type {(reading: Reading, id: string) => void} */
  apply(reading, id) {
    const { criterion } = this.find(id);
    const rivals = criterion.choose === "one" ? criterion.items.map((item) => item.id) : [id];
    reading.items = [...reading.items.filter((other) => !rivals.includes(other)), id];
  }

  /** @type {(reading: Reading, criterion: Criterion) => number} */
  earned(reading, criterion) {
    return this.applied(reading, criterion).reduce((sum, item) => sum + this.points(item), criterion.start);
  }

  /** @type {(criterion: Criterion) => number} */
  most({ choose, start, items }) {
    const all = items.map((item) => this.points(item));
    return start + (choose === "one" ? Math.max(...all) : all.reduce((sum, it) => sum + Math.max(it, 0), 0));
  }

  /** The criteria that still need their one item. @type {(reading: Reading) => Criterion[]} */
  lacking(reading) {
    return this.choices.filter((criterion) => this.applied(reading, criterion).length !== 1);
  }

  /** @type {(reading: Reading) => boolean} */
  isMarked(reading) {
    return reading.mark !== null || (this.choices.length ? !this.lacking(reading).length : reading.done);
  }

  /** @type {(reading: Reading) => number} */
  mark(reading) {
    const sum = this.criteria.reduce((sum, it) => sum + this.earned(reading, it), reading.adjustment ?? 0);
    return reading.mark ?? Math.min(100, Math.max(0, sum));
  }

  /** As it is saved, with no item that does not apply. @type {(reading: Reading) => Reading} */
  tidied(reading) {
    const items = reading.items.filter((id) => this.find(id));
    const comments = reading.line_comments.map((it) => ({ ...it, item: items.includes(it.item) ? it.item : null }));
    const line_comments = comments.filter(({ text, item }) => text.trim() || item);
    return { ...reading, saved: undefined, done: this.isMarked(reading), items, line_comments };
  }
}
