// Beside the source: the rubric, the summary, the note and the mark.
/* global byId, element, figure, numberIn, prose */
/* exported RubricPanel */

class RubricPanel {
  /** @param {{reading: Reading, rubric: Rubric, onEdit: () => void, onItem: () => void, onPoints: () => void}} work */
  constructor(work) {
    const { reading, rubric, onEdit } = work;
    this.work = work;
    this.current = Math.max(0, rubric.criteria.indexOf(rubric.lacking(reading)[0]));
    byId("whose").textContent = `${reading.student} · ${reading.exercise}`;
    byId("done").hidden = rubric.choices.length > 0;
    /** Each brings one part up to date. @type {(() => void)[]} */
    this.updates = [];
    byId("rubric").replaceChildren(...rubric.criteria.map((it, at) => this.criterion(it, at)));
    for (const [name, least] of [["feedback"], ["comment"], ["adjustment", -100], ["mark", 0]]) {
      const field = Object.assign(byId(name), { value: reading[name] ?? "", ariaInvalid: false });
      field.oninput = () => {
        reading[name] = least === undefined ? field.value : numberIn(field.value, least);
        field.ariaInvalid = reading[name] === null && field.value.trim() !== "";
        onEdit();
      };
    }
    this.show();
  }

  /** @type {(criterion: Criterion, at: number) => HTMLElement} */
  criterion(criterion, at) {
    const { reading, rubric } = this.work;
    const sum = element("span", "quiet");
    const heading = element("button", "", element("span", "", criterion.name), sum);
    heading.onclick = () => this.moveTo(at);
    const question = element("p", "quiet", ...prose(rubric.questions[at]));
    const made = element("section", "criterion", heading, question, ...criterion.items.map((_, number) => this.item(at, number)));
    this.updates.push(() => {
      const earned = rubric.lacking(reading).includes(criterion) ? "–" : figure(rubric.earned(reading, criterion));
      sum.textContent = rubric.most(criterion) > 0 ? `${earned} of ${figure(rubric.most(criterion))}` : earned;
      made.ariaCurrent = at === this.current ? "step" : null;
    });
    return made;
  }

  /** @type {(at: number, number: number) => HTMLElement} */
  item(at, number) {
    const { reading, rubric, onPoints } = this.work;
    const item = rubric.criteria[at].items[number];
    const points = element("b", "");
    const key = element("kbd", "", number < 9 ? `${number + 1}` : " ");
    const button = element("button", "", key, element("span", "", ...prose(item.text)), points);
    button.onclick = () => {
      const isOpen = this.current === at;
      const isApplied = reading.items.includes(item.id);
      this.moveTo(at);
      if (!isApplied || (isOpen && rubric.criteria[at].choose === "any")) this.choose(number);
      else if (isOpen) this.clear();
    };
    const field = Object.assign(element("input", ""), { value: rubric.points(item), ariaLabel: `Points for ${item.id}` });
    field.oninput = () => {
      const value = numberIn(field.value, -100);
      field.ariaInvalid = value === null;
      if (value === null) return;
      rubric.setPoints(item, value);
      onPoints();
    };
    this.updates.push(() => {
      button.ariaPressed = reading.items.includes(item.id);
      points.textContent = figure(rubric.points(item));
    });
    return element("div", "item", button, field);
  }

  /**
   * An item of the current criterion. Where it is the one choice, it stays even if a comment has
   * applied it already, and the next criterion is current; otherwise it goes on or off.
   * @param {number} number
   */
  choose(number) {
    const { reading, rubric, onItem } = this.work;
    const criterion = rubric.criteria[this.current];
    const id = criterion?.items[number]?.id;
    if (!id) return;
    if (criterion.choose === "any" && reading.items.includes(id)) reading.items = reading.items.filter((it) => it !== id);
    else rubric.apply(reading, id);
    onItem();
    if (criterion.choose === "one") this.moveTo(this.current + 1);
  }

  clear() {
    const { reading, rubric, onItem } = this.work;
    reading.items = reading.items.filter((id) => rubric.find(id)?.criterion !== rubric.criteria[this.current]);
    onItem();
  }

  /** @param {number} at */
  moveTo(at) {
    this.current = Math.max(0, Math.min(at, this.work.rubric.criteria.length - 1));
    this.show();
    // On a narrow screen that would scroll the source away.
    const panel = byId("panel");
    if (panel.scrollHeight > panel.clientHeight) byId("rubric").children[this.current]?.scrollIntoView({ block: "nearest" });
  }

  togglePoints() {
    const isEditing = byId("rubric").classList.toggle("editing");
    byId("points").ariaPressed = isEditing;
    if (isEditing) byId("rubric").children[this.current]?.querySelector("input").select();
  }

  show() {
    const { reading, rubric } = this.work;
    this.updates.forEach((update) => update());
    const [isMarked, left] = [rubric.isMarked(reading), rubric.lacking(reading).length];
    byId("score").value = figure(rubric.mark(reading));
    byId("score").className = isMarked ? "" : "draft";
    byId("lacking").textContent = isMarked ? "" : left ? `${left} to choose` : "not done";
    byId("done").ariaPressed = reading.done;
    byId("rubric").classList.toggle("replaced", reading.mark !== null);
  }
}
