// Finding one's way about a large class.

import assert from "node:assert/strict";
import fs from "node:fs";
import { before, test } from "node:test";
import { enlarge, testfest } from "./support.js";
import { column, dialogText, scratch, texts, visit } from "./visit.js";

before(() => {
  testfest(["fest", "suites/example-class", "--out", scratch("example")]);
  const report = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
  fs.writeFileSync(scratch("big.json"), JSON.stringify(enlarge(report, 60, 3)));
  testfest(["merge", scratch("big.json"), "--html", scratch("big.html")]);
});

test("words narrow one another, and Enter opens a lone match", () =>
  visit("big.html", async (page) => {
    const filter = page.getByLabel("Filter");
    await filter.fill("team4 input3");
    await filter.press("Enter");
    assert.match(await dialogText(page), /^class\/team4\/\S+input3\.json/);
    await page.keyboard.press("Escape");
    await filter.fill("team42");
    await filter.press("Enter");
    assert.match(await dialogText(page), /^team42\n/);
  }));

test("a verdict finds the failures that have it", () =>
  visit("example/index.html", async (page) => {
    const { results } = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
    const crashed = results
      .filter(({ verdict }) => verdict === "crash")
      .map((result) => result.case);
    await page.getByLabel("Filter").fill("crash");
    assert.deepEqual((await column(page, "cases", 1)).sort(), crashed.sort());
    assert.deepEqual(await texts(page, "#heat th[scope=row]"), ["echo"]);
    assert.deepEqual(await column(page, "teams", 2), ["echo"]);
  }));

/** Runs in the page. */
function isFocusInView() {
  const { left, right, top, bottom } = document.activeElement.getBoundingClientRect();
  const corners = [
    [left + 2, top + 2],
    [right - 2, bottom - 2],
  ];
  return corners.every(([x, y]) => document.elementFromPoint(x, y) === document.activeElement);
}

for (const width of [360, 1000]) {
  test(`the focused cell of the heat map stays in view at ${width} pixels`, () =>
    visit(
      "big.html",
      async (page) => {
        await page.locator("#heat td").first().focus();
        const times = (number, key) => Array(number).fill(key);
        const keys = [
          "End",
          "Home",
          "End",
          ...times(45, "ArrowLeft"),
          ...times(40, "ArrowDown"),
          ...times(40, "ArrowUp"),
          ...times(7, "PageDown"),
          "PageUp",
        ];
        for (const key of keys) {
          await page.keyboard.press(key);
          // The browser's own scrolling by pages takes a moment.
          if (key.startsWith("Page")) await page.waitForTimeout(200);
          assert(await page.evaluate(isFocusInView), `after ${key}`);
        }
      },
      { viewport: { width, height: 600 } },
    ));
}

test("a standing finds the cases that have it", () =>
  visit("example/index.html", async (page) => {
    const { cases } = JSON.parse(fs.readFileSync(scratch("example/report.json"), "utf8"));
    const invalid = cases.filter(({ standing }) => standing === "invalid");
    assert(invalid.length > 1);
    await page.getByLabel("Filter").fill("invalid");
    assert.match(await page.locator("#found").innerText(), RegExp(`finds ${invalid.length} cases`));
  }));

test("Back after a link to a section stays in the report", () =>
  visit("example/index.html", async (page) => {
    await page.getByRole("navigation").getByText("Ranking").click();
    await page.goBack();
    assert.match(page.url(), /index\.html/);
  }));
