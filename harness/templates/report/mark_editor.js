// Writing one comment, with earlier ones on offer.
/* global element, figure */
/* exported Editor */

const MOST_OFFERED = 5;

class Editor {
  /**
   * @param {LineComment} comment Already among the reading's, and changed at each keystroke.
   * @param {{reading: Reading, rubric: Rubric, readings: Reading[], onEdit: () => void}} work
   * @param {() => void} onClose
   */
  constructor(comment, work, onClose) {
    this.comment = comment;
    this.work = work;
    this.itemsBefore = work.reading.items;
    this.earlier = this.commonest(work.readings);

    this.text = Object.assign(element("textarea", ""), { value: comment.text, ariaLabel: "Comment" });
    this.text.oninput = () => this.change({ text: this.text.value });
    this.list = Object.assign(element("ul", ""), { role: "listbox", ariaLabel: "Earlier comments" });
    const option = (criterion, item) =>
      new Option(`${criterion.name}: ${item.text} (${figure(work.rubric.points(item))})`, item.id);
    const options = work.rubric.criteria.flatMap((it) => it.items.map((item) => option(it, item)));
    this.item = element("select", "", new Option("No rubric item", ""), ...options);
    this.item.ariaLabel = "Rubric item";
    this.item.onchange = () => this.change({ item: this.item.value || null });
    this.staff = Object.assign(element("input", ""), { type: "checkbox" });
    this.staff.onchange = () => this.change({ for_staff: this.staff.checked });
    const [remove, done] = ["Remove", "Done"].map((label) => element("button", "", label));
    remove.onclick = () => {
      this.change({ text: "", item: null });
      onClose();
    };
    done.onclick = onClose;

    const tools = element("p", "tools", this.item, element("label", "", this.staff, " For staff"), remove, done);
    this.root = element("div", "editor", this.text, this.list, tools);
    this.root.onkeydown = (event) => this.onKey(event, onClose);
    this.show();
  }

  /** @type {(readings: Reading[]) => LineComment[]} */
  commonest(readings) {
    const counts = new Map();
    for (const comment of readings.flatMap((reading) => reading.line_comments)) {
      const text = comment.text.trim();
      if (!text || comment === this.comment) continue;
      const key = `${comment.for_staff} ${text}`;
      counts.set(key, { comment: { ...comment, text }, uses: (counts.get(key)?.uses ?? 0) + 1 });
    }
    return [...counts.values()].sort((a, b) => b.uses - a.uses).map(({ comment }) => comment);
  }

  /** @param {Partial<LineComment>} fields */
  change(fields) {
    const { reading, rubric, onEdit } = this.work;
    Object.assign(this.comment, fields);
    if ("item" in fields) {
      // Arrow keys pass through the list's items, none of which must stay applied.
      reading.items = this.itemsBefore;
      if (fields.item) rubric.apply(reading, fields.item);
    }
    onEdit();
    this.show();
  }

  /** @param {LineComment} earlier */
  take({ text, item, for_staff }) {
    // What was begun for staff must not reach the student by a choice of words.
    const audience = { for_staff: for_staff || this.comment.for_staff };
    this.text.value = text;
    this.change({ text, ...audience, ...(this.work.rubric.find(item) && { item }) });
    this.text.focus();
  }

  show() {
    const { text, item, for_staff } = this.comment;
    this.item.value = this.work.reading.items.includes(item) ? item : "";
    this.staff.checked = for_staff;
    this.text.placeholder = for_staff ? "For staff only" : "For the student";
    const words = text.toLowerCase().split(/\s+/);
    const fits = (other) => other.text !== text && words.every((word) => other.text.toLowerCase().includes(word));
    this.offered = this.earlier.filter(fits).slice(0, MOST_OFFERED);
    const row = (other) => {
      const made = element("li", "", `${other.for_staff ? "For staff: " : ""}${other.text}`);
      return Object.assign(made, { role: "option", onclick: () => this.take(other) });
    };
    this.list.replaceChildren(...this.offered.map(row));
    this.chosen = -1;
  }

  /** @type {(event: KeyboardEvent, close: () => void) => void} */
  onKey(event, close) {
    const { key, target, shiftKey, isComposing } = event;
    const step = { ArrowDown: 1, ArrowUp: this.chosen >= 0 ? -1 : 0 }[key];
    const isAtEnd = target === this.text && target.selectionStart === target.value.length;
    if (isComposing) return;
    if (step && isAtEnd && this.offered.length) {
      this.chosen = Math.min(this.chosen + step, this.offered.length - 1);
      [...this.list.children].forEach((row, at) => (row.ariaSelected = at === this.chosen));
    } else if (key === "Enter" && !shiftKey && !target.matches("button")) {
      if (this.chosen >= 0) this.take(this.offered[this.chosen]);
      else close();
    } else if (key === "Escape") close();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
