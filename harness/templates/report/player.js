// Play, pause, scrub and keys.
/* global byId, Panel, plain, Scene, stackLanes, Stage, unpack */
/* exported Player */

class Player {
  /** @param {() => boolean} isShown Whether keys are meant for the player. */
  constructor(isShown) {
    const press = {
      first: () => this.seek(0),
      back: () => this.seek(this.at - 1),
      play: () => this.toggle(),
      forward: () => this.seek(this.at + 1),
      last: () => this.seek(Infinity),
      zoom: () => this.zoom(!byId("stage").classList.contains("zoomed")),
    };
    for (const [id, action] of Object.entries(press)) byId(id).onclick = action;
    byId("scrub").oninput = () => this.seek(byId("scrub").valueAsNumber);
    byId("runs").onchange = () => this.choose(byId("runs").selectedIndex);
    byId("log").onclick = ({ target }) => {
      const entry = target.closest("li");
      if (entry && getSelection().isCollapsed) this.seek(Number(entry.dataset.frame));
    };
    addEventListener("keydown", (event) => isShown() && this.run && this.onKey(event));
  }

  /** @param {DOMStringMap} showing Its `title`, its `clip`, and perhaps the `run` to start at. */
  async load(showing) {
    this.pause();
    this.wanted = showing;
    const recording = await unpack(showing.clip).catch(() => ({
      text: "This browser cannot unpack the replay. Please use a newer one.",
    }));
    if (this.wanted !== showing) return;
    const runs = recording.runs ?? [];
    this.recording = recording;
    this.run = null;
    byId("showing").textContent = showing.title;
    byId("result").textContent = "";
    byId("transcript").textContent = plain(recording.text ?? "");
    stackLanes(byId("transcript"));
    byId("transcript").hidden = runs.length > 0;
    byId("film").hidden = runs.length === 0;
    byId("runs").hidden = runs.length < 2;
    byId("runs").replaceChildren(...runs.map((run) => new Option(`${run.title}: ${run.result}`)));
    this.choose(Math.max(0, runs.findIndex((run) => `${run.number}` === showing.run)));
    if (this.run) this.zoom(this.views[0].isLarge);
  }

  /** @param {boolean} isFullSize */
  zoom(isFullSize) {
    byId("zoom").setAttribute("aria-pressed", byId("stage").classList.toggle("zoomed", isFullSize));
    this.show(this.at);
  }

  /** @param {number} index */
  choose(index) {
    const run = this.recording.runs?.[index];
    if (!run) return;
    this.run = run;
    const isGame = byId("film").classList.toggle("game", "seats" in this.recording);
    this.views = (isGame ? [Scene] : [Stage, Panel]).map((View) => new View(this.recording, run));
    byId("runs").selectedIndex = index;
    byId("result").textContent = byId("runs").hidden ? `${run.title}: ${run.result}` : "";
    // The optimal route goes on after the bot has died or left.
    byId("scrub").max = this.end = Math.max(run.frames.length, run.best?.length ?? 0) - 1;
    this.seek(0);
  }

  /** @param {number} at */
  seek(at) {
    this.pause();
    this.show(Math.max(0, Math.min(at, this.end)));
  }

  /** @param {number} at */
  show(at) {
    this.at = byId("scrub").value = at;
    byId("position").value = `${this.recording.unit} ${at} of ${this.end}`;
    this.views.forEach((view) => view.show(at));
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.at === this.end) this.show(0);
    byId("play").textContent = "Pause";
    const wait = () => {
      if (this.at === this.end) return this.pause();
      this.timer = setTimeout(() => {
        this.show(this.at + 1);
        wait();
      }, Number(byId("speed").value));
    };
    wait();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    byId("play").textContent = "Play";
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target, shiftKey, ctrlKey, altKey, metaKey } = event;
    // A list that has the focus keeps ↑, ↓ and Enter, and a button Enter.
    if ((key === " " && target.matches("#close")) || ctrlKey || altKey || metaKey) return;
    const stride = shiftKey ? 10 : 1;
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.at - stride),
      ArrowRight: () => this.seek(this.at + stride),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      "[": () => this.choose(byId("runs").selectedIndex - 1),
      "]": () => this.choose(byId("runs").selectedIndex + 1),
    }[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
