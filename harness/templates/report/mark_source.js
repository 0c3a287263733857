// One piece of work: its files, a cursor on a line, and the comments and findings on the lines.
/* global byId, Editor, element, figure, prose */
/* exported Source */

/**
 * @typedef {{name: string, link: string, is_prose: boolean, is_documentation: boolean}} About
 * @typedef {{about: About, lines?: string[], is_cut?: boolean}} ShownFile
 * @typedef {{metric: string, file: string, line: number, message: string, hint: string}} Finding
 * @typedef {{files: ShownFile[], quality: ?{metrics: {name: string, score: number}[], findings: Finding[]}}} Contents
 */

/** Lines are laid out in stretches of this many, and only near the window. */
const STRETCH = 100;

class Source {
  /**
   * @param {Contents} contents
   * @param {{reading: Reading, rubric: Rubric, readings: Reading[], isAnonymous: boolean, onEdit: () => void}} work
   */
  constructor({ files, quality }, work) {
    this.work = work;
    this.root = byId("source");
    /** Each file's lines, by its name. @type {Map<string, HTMLElement[]>} */
    this.files = new Map();
    // For what belongs to no line that is shown.
    this.top = element("div", "");
    this.root.replaceChildren(this.top, ...files.flatMap((file) => this.listing(file)));
    this.lines = [...this.files.values()].flat();
    this.showFindings(quality);
    this.showComments();
    this.at = 0;
    this.lines[0]?.setAttribute("aria-current", "location");
    this.root.onclick = ({ target, clientX }) => {
      const line = target.closest("pre");
      if (!line) return;
      this.moveTo(this.lines.indexOf(line));
      const isOnNumber = clientX - line.getBoundingClientRect().left < 56;
      if (isOnNumber) this.addComment(false);
    };
  }

  /** @type {(file: ShownFile) => HTMLElement[]} */
  listing({ about, lines, is_cut }) {
    const href = about.link.split("/").map(encodeURIComponent).join("/");
    const link = Object.assign(element("a", "", about.name), { href, target: "_blank" });
    const heading = element("h2", "", link, about.is_documentation ? element("span", "quiet", " documentation") : "");
    if (!lines) {
      const caution = this.work.isAnonymous ? [element("p", "quiet", "Names in this file are not blanked out.")] : [];
      const isShown = !about.is_documentation && /\.(pdf|png|jpe?g)$/i.test(href);
      const frame = isShown ? [Object.assign(element("iframe", ""), { src: `${href}#navpanes=0&view=FitH`, title: about.name })] : [];
      return [heading, ...caution, ...frame];
    }
    const code = element("div", about.is_prose ? "code writing" : "code");
    // botmark has escaped each line, and added only its colours.
    const rows = lines.map((html, at) => `<pre data-line="${at + 1}">${html}</pre>`);
    let html = "";
    for (let at = 0; at < rows.length; at += STRETCH) {
      const isFull = at + STRETCH <= rows.length;
      html += `<div class="${isFull ? "stretch" : ""}">${rows.slice(at, at + STRETCH).join("")}</div>`;
    }
    code.innerHTML = html;
    code.dataset.file = about.name;
    this.files.set(about.name, [...code.querySelectorAll("pre")]);
    return [heading, code, ...(is_cut ? [element("p", "quiet", "The rest is too long to show; open the file by its name.")] : [])];
  }

  /** Puts `note` under its line, after any that are there. @type {(place: {file: string, line: number}, note: HTMLElement) => void} */
  put({ file, line }, note) {
    let last = this.files.get(file)?.[line - 1];
    if (!last) {
      this.top.append(note);
      return;
    }
    while (last.nextElementSibling?.matches(":not(pre)")) last = last.nextElementSibling;
    last.after(note);
  }

  /** @param {Contents["quality"]} quality */
  showFindings(quality) {
    const scores = quality?.metrics.map(({ name, score }) => `${name} ${figure(score)}`).join(", ");
    this.top.append(element("p", "remark finding", scores ? `Automatic quality: ${scores}` : "This has no automatic findings."));
    for (const finding of quality?.findings ?? []) {
      const hint = element("span", "hint", ...prose(finding.hint));
      this.put(finding, element("p", "remark finding", element("b", "", finding.metric), ": ", ...prose(finding.message), hint));
    }
  }

  showComments() {
    const { reading, rubric } = this.work;
    this.root.querySelectorAll(".said").forEach((note) => note.remove());
    for (const comment of reading.line_comments) {
      if (comment === this.editor?.comment) continue;
      const found = reading.items.includes(comment.item) && rubric.find(comment.item);
      if (!found && !comment.text.trim()) continue;
      const edit = Object.assign(element("button", "", "Edit"), { onclick: () => this.edit(comment) });
      const label = element("b", "", comment.for_staff ? "For staff: " : "");
      const item = element("span", "hint", found ? `${found.criterion.name}: ${found.item.text}` : "");
      const className = comment.for_staff ? "remark said staff" : "remark said";
      this.put(comment, element("p", className, edit, label, ...prose(comment.text), item));
    }
  }

  /** @param {number} at Among the lines of all the files. */
  moveTo(at) {
    if (!this.lines.length) return;
    this.lines[this.at].removeAttribute("aria-current");
    this.at = Math.max(0, Math.min(at, this.lines.length - 1));
    this.lines[this.at].setAttribute("aria-current", "location");
    this.lines[this.at].scrollIntoView({ block: "nearest" });
  }

  nextFile() {
    const next = this.lines.findIndex((line, at) => at > this.at && line.dataset.line === "1");
    this.moveTo(Math.max(next, 0));
    this.lines[this.at]?.scrollIntoView({ block: "start" });
  }

  /** @returns {{file: string, line: number}|undefined} */
  place() {
    const line = this.lines[this.at];
    return line && { file: line.closest(".code").dataset.file, line: Number(line.dataset.line) };
  }

  /** Work with no lines, such as a PDF, has only its summary and note. @param {boolean} forStaff */
  addComment(forStaff) {
    if (!this.place()) {
      byId(forStaff ? "comment" : "feedback").focus();
      return;
    }
    this.closeEditor();
    const comment = { ...this.place(), text: "", item: null, for_staff: forStaff };
    this.work.reading.line_comments.push(comment);
    this.edit(comment);
  }

  /** Each call takes the next of the line's comments. */
  editComment() {
    const place = this.place();
    const here = this.work.reading.line_comments.filter((it) => it.file === place?.file && it.line === place.line);
    if (here.length) this.edit(here[(here.indexOf(this.lastEdited) + 1) % here.length]);
  }

  /** @param {LineComment} comment */
  edit(comment) {
    this.closeEditor();
    this.lastEdited = comment;
    this.editor = new Editor(comment, this.work, () => this.closeEditor());
    this.showComments();
    this.put(comment, this.editor.root);
    this.editor.text.focus();
    this.editor.root.scrollIntoView({ block: "nearest" });
  }

  closeEditor() {
    if (!this.editor) return;
    const { reading } = this.work;
    reading.line_comments = reading.line_comments.filter(({ text, item }) => text.trim() || item);
    this.editor.root.remove();
    this.editor = null;
    this.showComments();
    this.root.focus({ preventScroll: true });
  }
}
