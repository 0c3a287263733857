import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { Course, GREEDY, bot, scratch } from "./course.js";
import { MARKUP, checkWidths, launch, visitIn } from "./visit.js";

const course = new Course(
  "small",
  `title = '${MARKUP}'\n[grades]\nPass = 40\nFail = 0\n[[exercise]]\nname = 'greedy'\n[[exercise]]\nname = 'dealer'\nrounds = 4`,
);
let browser;

before(async () => {
  course.copy("harness/templates/maze/solution", "submissions/u0000002");
  course.write(`submissions/u0000003/${GREEDY}`, bot(`compile_error!("${MARKUP}")`));
  course.write(
    `submissions/u0000001/${GREEDY}`,
    bot(`// ${MARKUP}
        here.leave_message(b"<img src=x>");
        println!("\\x1b[31m${MARKUP}");
        if here.moves_made() == 1 { panic!("\\x1b[2J${MARKUP}") }
        Move::To(here.neighbours()[0])`),
  );
  course.write("submissions/u0000001/documentation/<img src=x>.html", `<html>${MARKUP}`);
  course.write("submissions/u0000001/documentation/a.svg", "<svg onload='alert(1)'/>");
  const roster = [`u0000001,=${MARKUP},Mon`, `u0000002,B,"Tue  ""${MARKUP}"`, "u0000003,C,Mon", "u0000004,D,Mon"];
  course.write("roster.csv", ["student_id,name,section", ...roster].join("\n"));
  course.run("grade");
  browser = await launch();
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

const visit = (...rest) => visitIn(browser, ...rest);

const ids = async (page) =>
  (await page.locator("#marks tbody tr:visible a").allTextContents()).map((id) => id.at(-1)).join("");
const sort = (page, name) => page.locator("#marks").getByRole("button", { name }).click();
const detail = (student, exercise) =>
  course.results().students[student].exercises[exercise].performance.detail;

async function watch(page, name) {
  await page.getByRole("button", { name: `Watch ${name}` }).click();
  await page.locator("dialog[open]").waitFor();
}

test("the table sorts and filters, and leads to a student", () =>
  visit(course.url("reports/index.html"), async (page) => {
    await sort(page, "Total");
    assert.equal(await ids(page), "2134");
    await sort(page, "Total");
    assert.equal(await ids(page), "1324");
    await page.locator("#status").selectOption("missing");
    assert.equal(await ids(page), "4");
    await page.locator("#status").selectOption("");
    await page.getByRole("button", { name: "panicked" }).click();
    assert.equal(await ids(page), "1");
    await page.getByRole("button", { name: "panicked" }).click();
    await page.locator("#search").fill("U0000002");
    await page.locator("#marks tbody tr:visible a").click();
    const total = course.results().students[1].total.mark;
    assert.equal(await page.locator("#mark").textContent(), total.toFixed(2));
  }));

test("the table filters by section, with the other filters, and shows grades", () =>
  visit(course.url("reports/index.html"), async (page) => {
    await page.getByLabel("Section").selectOption("Mon");
    assert.equal(await ids(page), "134");
    assert.equal(await page.locator("#shown").textContent(), "3 of 4");
    await page.locator("#status").selectOption("missing");
    assert.equal(await ids(page), "4");
    await page.locator("#status").selectOption("");
    await page.getByLabel("Section").selectOption({ index: 2 });
    assert.equal(await ids(page), "2");
    assert.equal(await page.locator("#marks tbody tr:visible .grade").textContent(), "Pass");
  }));

test("every row of a long table is reached by its button, sorting or filtering", async () => {
  const large = new Course("large", "[[exercise]]\nname = 'greedy'");
  large.write("submissions/.keep", "");
  const roster = Array.from({ length: 250 }, (_, number) => `u${1e6 + number}`);
  large.write("roster.csv", ["student_id", ...roster].join("\n"));
  large.run("grade");
  await visit(large.url("reports/index.html"), async (page) => {
    const last = page.getByRole("link", { name: roster[249] });
    await page.getByRole("button", { name: "Show all 250 rows" }).click();
    await last.waitFor();
    await page.locator("#search").fill(roster[248]);
    assert.equal(await ids(page), "8");
    await page.locator("#search").fill("");
    await sort(page, "Student");
    await sort(page, "Student");
    assert.match(await ids(page), /^987/);
  });
});

test("a generation steps to its recorded end", () =>
  visit(course.url("reports/feedback/u0000002.html"), async (page) => {
    const { moves, resources } = detail(1, 0).graphs[1].generations.at(-1);
    const position = () => page.locator("#position").textContent();
    await watch(page, "greedy on simple");
    for (let move = 0; move < moves; move++) {
      assert.equal(await position(), `move ${move} of ${moves}`);
      await page.keyboard.press("ArrowRight");
    }
    assert.equal(await page.locator("#state .level").textContent(), `${resources}`);
    assert.equal(await page.locator(".token.leaves").count(), 1);
    await page.locator("#scrub").fill("2");
    assert.equal(await position(), `move 2 of ${moves}`);
    await page.locator("#speed").selectOption("Fastest");
    await page.locator("#play").click();
    await page.getByText(`move ${moves} of ${moves}`).waitFor();
    await page.keyboard.press("Escape");
    await page.locator("dialog").waitFor({ state: "hidden" });
  }));

test("a heat ends on its recorded total", () =>
  visit(course.url("reports/students/u0000002.html"), async (page) => {
    await watch(page, "dealer");
    await page.keyboard.press("End");
    const total = await page.locator("#state .watched td").last().textContent();
    assert.equal(total, `${detail(1, 1).totals[0]}`);
    const log = await page.locator("#log").textContent();
    for (const event of ["spawns", "waits", "deal:", "countdown"]) assert.ok(log.includes(event));
    await page.locator("#log li", { hasText: "deal:" }).first().click();
    assert.ok((await page.locator("#stage .deal").count()) > 0);
  }));

test("the player by itself has every generation", async () => {
  course.run("replay", "u0000002", "--exercise", "greedy", "--case", "simple", "--out", "run.html");
  await visit(course.url("run.html"), async (page) => {
    await page.locator("#runs").selectOption({ index: 1 });
    await page.locator("#first").click();
    await page.keyboard.press("[");
    const { moves } = detail(1, 0).graphs[1].generations[0];
    assert.equal(await page.locator("#position").textContent(), `move 0 of ${moves}`);
  });
});

test("markup and escapes stay text", async () => {
  const says = async (page, selector, text = MARKUP) => {
    const said = (await page.locator(selector).allTextContents()).join("\n");
    assert.ok(said.includes(text) && !said.includes("\x1b"), `${selector}: ${said}`);
  };
  await visit(course.url("reports/index.html"), async (page) => {
    await says(page, "h1");
    await says(page, "#marks");
  });
  for (const folder of ["students", "feedback"]) {
    await visit(course.url(`reports/${folder}/u0000003.html`), (page) => says(page, ".output"));
    await visit(course.url(`reports/${folder}/u0000001.html`), async (page) => {
      for (const place of ["h1", ".case .fault", ".code .comment", ".remarked + .fault"]) {
        await says(page, place);
      }
      await watch(page, "greedy on simple");
      await says(page, "#log .printed", `\\u{1b}[31m${MARKUP}`);
      await says(page, "#log .fault");
      await says(page, "#state", "<img src=x>");
    });
  }
  for (const name of ["x>.html", "a.svg"]) {
    await visit(course.url("reports/students/u0000001.html"), async (page) => {
      await page.getByRole("link", { name }).click();
      await page.waitForURL(/documents/);
      assert.equal(await page.evaluate(() => document.contentType), "text/plain");
    });
  }
});

test("no page is wider than the window, light or dark", () =>
  checkWidths(browser, course, ["index", "students/u0000001", "feedback/u0000002"].map((name) => `reports/${name}`)));

test("a search keeps to one note, and the view outlasts a visit to a student", () =>
  visit(course.url("reports/index.html"), async (page) => {
    for (const [phrase, found] of [["greedy: not handed in", ""], ["dealer: not handed in", "13"], ["greedy: panicked", "1"]]) {
      await page.locator("#search").fill(phrase);
      assert.equal(await ids(page), found, phrase);
    }
    await page.locator("#search").fill("not handed in");
    await sort(page, "Student");
    await sort(page, "Student");
    for (const back of [() => page.goBack(), () => page.locator(".eyebrow a").click()]) {
      await page.locator("#marks tbody tr:visible a").first().click();
      await page.locator("#mark").waitFor();
      await back();
      await page.locator("#marks [aria-sort=descending]").waitFor();
      assert.equal(await ids(page), "31");
    }
    const clipped = (all) => all.filter((it) => it.scrollHeight > it.clientHeight + 1).length;
    assert.equal(await page.locator(".scroll, .faults").evaluateAll(clipped), 0);
  }));

test("the optimal route outlives the bot, keys outlive a choice, and Back closes the player", () =>
  visit(course.url("reports/feedback/u0000001.html"), async (page) => {
    await watch(page, "greedy on simple");
    await page.locator("#speed").focus();
    await page.locator("#speed").selectOption("Slow");
    await page.keyboard.press("End");
    assert.match(await page.locator("#state .node").textContent(), /^ended on move 1 /);
    assert.match(await page.locator("#state .optimal").textContent(), /^left on move/);
    await page.goBack();
    await page.locator("dialog").waitFor({ state: "hidden" });
    assert.match(page.url(), /u0000001/);
  }));

test("a page prints its closed sections, and shows no backticks", () =>
  visit(course.url("reports/feedback/u0000001.html"), async (page) => {
    const shown = async () => (await page.locator("main").innerText()).includes("absolute quality");
    assert.equal(await shown(), false);
    await page.emulateMedia({ media: "print" });
    assert.equal(await shown(), true);
    assert.doesNotMatch((await page.locator(".remark, .next").allTextContents()).join(), /`/);
  }));

test("a broker's lanes are stacked on a phone", async () => {
  const brokers = new Course("brokers", "[[exercise]]\nname = 'broker'\nschedules = 20\nrandom_schedules = 1");
  brokers.copy("harness/templates/maze/starter/code/deals", "submissions/u0000001/code/deals");
  brokers.run("grade");
  const look = async (page) => {
    assert.ok((await page.locator(".lane:visible").count()) > 0);
    const wide = (all) => all.filter((it) => it.scrollWidth > it.clientWidth).length;
    assert.equal(await page.locator(".evidence, .lanes").evaluateAll(wide), 0);
  };
  await visit(brokers.url("reports/feedback/u0000001.html"), look, { viewport: { width: 360, height: 800 } });
});

test("a pair's passages lead to their matches, stay text, and print in full", async () => {
  const copied = new Course("copied", `title = '${MARKUP}'\n[similarity]\nwith_grade = true\n[[exercise]]\nname = 'greedy'`);
  for (const id of ["u0000001", "u0000002"]) copied.copy("submissions/u6104822/code", `submissions/${id}/code`);
  copied.copy("submissions/u6157308/code", "submissions/u0000003/code");
  const padding = Array.from({ length: 200 }, (_, line) => `// ${line} ${MARKUP}\n`).join("");
  const file = `submissions/u0000002/${GREEDY}`;
  copied.write(file, padding + fs.readFileSync(`${copied.root}/${file}`, "utf8").replaceAll("//!", "//"));
  copied.write("holds.csv", "student_id\nu0000002");
  copied.run("grade");
  await visit(copied.url("reports/index.html"), async (page) => {
    assert.equal(await page.locator("#marks .badge.held").count(), 1);
    await page.locator("#similarity").getByRole("link", { name: "u0000001 and u0000002" }).click();
    assert.match(await page.locator("#why").innerText(), /100% of what is uncommon/);
    const last = await page.locator(".links a").last().innerText();
    await page.locator(`#a-${last}`).click();
    const [own, match] = await Promise.all(["a", "b"].map((side) => page.locator(`#${side}-${last}`).boundingBox()));
    assert.ok(Math.abs(own.y - match.y) < 2, `${own.y} and ${match.y}`);
    await page.emulateMedia({ media: "print" });
    const hidden = await page.locator(".code").evaluateAll((all) => all.map((it) => it.scrollHeight - it.clientHeight));
    assert.deepEqual(hidden, [0, 0]);
  });
});
