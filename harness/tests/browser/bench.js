// Times the class page with 2,000 marked students.
// Usage: BOTMARK=PATH/TO/botmark CHROMIUM=$(command -v chromium) node bench.js

import fs from "node:fs";
import { chromium } from "playwright-core";
import { Course, scratch } from "./course.js";

const STUDENTS = 2000;
const WORKS = ["harness/templates/maze/solution", "submissions/u6820716", "submissions/u6894052"];
const exercises = ["greedy", "quick", "dealer"].map((name) => `[[exercise]]\nname = '${name}'`);
const course = new Course("large", `${exercises.join("\n")}\nrounds = 4`);
const roster = ["student_id,name"];
for (let number = 0; number < STUDENTS; number++) {
  course.copy(`${WORKS[number % WORKS.length]}/code/bots`, `submissions/u${1e6 + number}/code/bots`);
  roster.push(`u${1e6 + number},Student ${number}`);
}
course.write("roster.csv", roster.join("\n"));
course.run("grade");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
for (let attempt = 0; attempt < 5; attempt++) {
  const page = await browser.newPage();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(course.url("reports/index.html"));
  const times = await page.evaluate(async () => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    const open = performance.now();
    document.querySelectorAll("#marks thead button")[1].click();
    await painted();
    return { open, sort: performance.now() - open, rows: document.querySelectorAll("tbody tr").length };
  });
  const { metrics } = await devtools.send("Performance.getMetrics");
  const cpu = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
  const [open, sort, both] = [times.open, times.sort, cpu].map(Math.round);
  console.log(`${times.rows} rows: open ${open} ms, sort ${sort} ms; ${both} ms of CPU for both`);
  await page.close();
}
await browser.close();
fs.rmSync(scratch, { recursive: true });
