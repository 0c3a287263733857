// Pages opened in Chromium, under watch.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

export const MARKUP = "</script></pre><img src=x onerror=alert(1)>";
export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM });

/** Fails on any console error, exception, alert or request that leaves the disk. */
export async function visitIn(browser, url, use, options = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) =>
    dialog.type() === "beforeunload" ? dialog.accept() : problems.push(dialog.message()) && dialog.dismiss(),
  );
  page.on("request", (sent) => /^(file|data|blob):/.test(sent.url()) || problems.push(sent.url()));
  try {
    await page.goto(url);
    await use(page);
    assert.equal(await page.locator("img[src=x]").count(), 0);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** Each page must fit the window, wide and light, and narrow and dark. */
export async function checkWidths(browser, course, names) {
  for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
    for (const name of names) {
      const look = async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
        const path = `${process.env.SCREENSHOTS}/${name.replaceAll("/", "-")}-${colorScheme}.png`;
        if (process.env.SCREENSHOTS) await page.screenshot({ path, fullPage: true });
      };
      const viewport = { width, height: 800 };
      await visitIn(browser, course.url(`${name}.html`), look, { colorScheme, viewport });
    }
  }
}
