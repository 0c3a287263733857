// Times a marker's page with 300 students' work on five exercises.
// Usage: BOTMARK=PATH/TO/botmark CHROMIUM=$(command -v chromium) node bench-marking.js

import fs from "node:fs";
import { Course, scratch } from "./course.js";
import { launch } from "./visit.js";

const [STUDENTS, MOVES] = [300, 50];
const exercises = ["greedy", "quick", "model", "broker", "dealer"].map((name) => `[[exercise]]\nname = '${name}'`);
const course = new Course("marking", `${exercises.join("\n")}\nrounds = 4`);
for (let number = 0; number < STUDENTS; number++) {
  course.copy("harness/templates/maze/solution", `submissions/u${1e6 + number}`);
}
course.run("grade");
course.run("inspect");
const file = "worksheets/all/mark.html";
console.log(`${(fs.statSync(`${course.root}/${file}`).size / 2 ** 20).toFixed(1)} MiB`);

const browser = await launch();
for (let attempt = 0; attempt < 5; attempt++) {
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  };
  await page.goto(course.url(file));
  await page.locator("#whose:visible").waitFor();
  const [open, openCpu] = [await page.evaluate(() => performance.now()), await cpu()];
  const times = await page.evaluate(async (moves) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const whose = () => document.getElementById("whose").textContent;
    const next = [];
    while (next.length < moves) {
      const [before, start] = [whose(), performance.now()];
      document.querySelector("[data-key=n]").click();
      while (whose() === before) await new Promise((done) => setTimeout(done));
      await painted();
      next.push(performance.now() - start);
      // A marker reads for longer than this.
      await new Promise((done) => setTimeout(done, 100));
    }
    return { next: next.sort((a, b) => a - b), pieces: document.getElementById("works").length };
  }, MOVES);
  const ms = (time) => `${Math.round(time)} ms`;
  console.log(
    `${times.pieces} pieces: open ${ms(open)} (CPU ${ms(openCpu)}); next ${ms(times.next[MOVES / 2])}, ` +
      `at worst ${ms(times.next.at(-1))} (CPU ${ms(((await cpu()) - openCpu) / MOVES)})`,
  );
  await page.close();
}
await browser.close();
fs.rmSync(scratch, { recursive: true });
