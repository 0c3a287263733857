// A course's own game in the player.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { Course, scratch } from "./course.js";
import { MARKUP, checkWidths, launch, visitIn } from "./visit.js";

const course = new Course(
  "game",
  "[[exercise]]\nname = 'four'\nkind = 'game'\nladder = ['random']\ngames = 2\nrounds = 6\nsettings = { opening = 0 }",
);
let browser;

/** @type {(file: string, old: string, added: string) => void} */
function prefix(file, old, added) {
  course.write(file, fs.readFileSync(path.join(course.root, file), "utf8").replace(old, added + old));
}

before(async () => {
  for (const part of ["game", "starter", "submissions/u1000001", "submissions/u1000003"]) {
    course.copy(`harness/templates/game/${part}`, part);
  }
  const drawn = `picture.text(1.0, 1.0, -0.2, Colour::Red, "${MARKUP}"); picture.rect(1.0, 1.0, -0.1, -0.1, Colour::Red);`;
  prefix("game/private/lib.rs", "picture.caption(", `${drawn} picture.caption("\\x1b${MARKUP}");`);
  prefix("submissions/u1000001/bot.rs", "let open", `println!("${MARKUP}");`);
  course.run("grade");
  browser = await launch();
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

test("a game is drawn turn by turn, and what its referee draws and its bot prints stays text", async () => {
  await visitIn(browser, course.url("reports/feedback/u1000001.html"), async (page) => {
    await page.getByRole("button", { name: "Watch four on random" }).click();
    await page.locator("#stage .scene").waitFor();
    const empty = page.locator("#stage circle[fill='#ffffff']");
    assert.equal(await empty.count(), 42);
    for (let turn = 0; turn < 3; turn++) await page.keyboard.press("ArrowRight");
    assert.equal(await empty.count(), 39);
    assert.equal(await page.locator("#stage text").last().textContent(), MARKUP);
    assert.equal(await page.locator("#state .caption").first().textContent(), `\\u{1b}${MARKUP}`);
    assert.equal(await page.locator("#log .printed").first().textContent(), MARKUP);
    await page.keyboard.press("End");
    assert.match(await page.locator("#log [aria-current] .end").textContent(), /^you (won|lost|drew)/);
  });
});

test("only staff are told who a classmate is", async () => {
  const seats = async (page) => {
    await page.locator("#stage .scene").waitFor();
    seen.push(...(await page.locator("#state dd").allTextContents()));
  };
  let seen = [];
  for (const run of ["0", "2", "4", "6", "8", "10"]) {
    course.run("replay", "u1000001", "--exercise", "four", "--case", "tournament", "--run", run, "--out", "one.html");
    await visitIn(browser, course.url("one.html"), seats);
  }
  assert.deepEqual(new Set(seen), new Set(["you", "u1000003", "random (house)"]));
  seen = [];
  await visitIn(browser, course.url("reports/feedback/u1000001.html"), async (page) => {
    await page.getByRole("button", { name: "Watch four on tournament" }).click();
    await seats(page);
  });
  assert.ok(seen.includes("you") && !seen.includes("u1000003"));
});

test("the standings and head-to-head results fit the window", () =>
  checkWidths(browser, course, ["reports/index", "reports/students/u1000001"]));
