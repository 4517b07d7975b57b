// What a reader needs is on a phone's screen, with no scrolling sideways.

import assert from "node:assert/strict";
import { before, test } from "node:test";
import { testfest } from "./support.js";
import { cell, scratch, visit } from "./visit.js";

const PHONE = { viewport: { width: 360, height: 740 } };

before(() => testfest(["fest", "suites/example-class", "--out", scratch("out")]));

/** Runs in the page. */
const isWhole = (element) =>
  element.getBoundingClientRect().right <= innerWidth && element.scrollWidth <= element.clientWidth;

test("the ranking's notes stand under the teams' names", () =>
  visit(
    "out/index.html",
    async (page) => {
      const name = page.locator("#teams [data-note]", { hasText: "foxtrot" });
      assert.match(
        await name.evaluate((own) => getComputedStyle(own, "::after").content),
        /needs attention/,
      );
      assert(await name.evaluate(isWhole));
    },
    PHONE,
  ));

test("both boards are whole, and on a wide screen side by side", async () => {
  const check = (isPhone) => async (page) => {
    if (page.url().endsWith("index.html")) await cell(page, "bravo", "alpha").click();
    const [expected, actual] = await page.locator("pre.beside").all();
    assert((await expected.evaluate(isWhole)) && (await actual.evaluate(isWhole)));
    assert.equal((await actual.boundingBox()).y > (await expected.boundingBox()).y, isPhone);
  };
  for (const file of ["out/index.html", "out/teams/bravo/feedback.html"]) {
    await visit(file, check(true), PHONE);
    await visit(file, check(false));
  }
});

test("a team's reasons have the whole width", () =>
  visit(
    "out/teams/bravo/feedback.html",
    async (page) => {
      assert((await page.locator("#earnings td:last-child").first().boundingBox()).width > 300);
    },
    PHONE,
  ));
