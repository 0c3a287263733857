// Beside the picture: what happened in each frame, and what the bot printed.
/* global byId, element, prose */
/* exported Log */

/**
 * Spells out control and direction characters, as the terminal output does.
 * @type {(text: string) => string}
 */
const plain = (text) =>
  text.replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );

class Log {
  /**
   * @param {Run|GameRun} run
   * @param {(frame: Frame) => string[]} summarise What to say of a frame before its own lines.
   */
  constructor(run, summarise) {
    this.entries = run.frames.map((frame, at) => {
      const entry = element("li", "", ...summarise(frame).map((text) => element("div", "", text)));
      entry.dataset.frame = at;
      for (const [kind, text] of (frame.lines ?? []).flatMap(Object.entries)) {
        entry.append(element("div", kind, ...(kind === "printed" ? [plain(text)] : prose(plain(text)))));
      }
      return entry;
    });
    this.entries.at(-1).append(element("div", "end", run.result));
    byId("log").replaceChildren();
    this.entries.forEach((entry) => byId("log").append(entry));
  }

  /** @param {number} at */
  show(at) {
    const [log, entry] = [byId("log"), this.entries[at] ?? this.entries.at(-1)];
    log.querySelector("[aria-current]")?.removeAttribute("aria-current");
    entry.setAttribute("aria-current", "step");
    const spare = log.clientHeight - entry.offsetHeight;
    const isLast = at >= this.entries.length - 1;
    log.scrollTop = isLast ? log.scrollHeight : entry.offsetTop - Math.max(0, spare / 2);
  }
}
